"""Every page, as a reader's browser shows it. `visit` itself watches for errors and requests."""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.book.pages import CHAPTERS, PAGES
from tests.browser.accessibility import serious_findings
from tests.browser.reader import LAPTOP, PHONE, Reader, fold_all, show

ALL_PAGES = [*PAGES, "search"]
ARTICLE = "#main-content .bd-article-container"
# MathJax does not call an unknown command an error: it sets the command's name in red.
TEX_ERRORS = """() => [...document.querySelectorAll("article .math")]
    .filter(math => !math.querySelector("mjx-container")
        || math.querySelector("mjx-merror, mjx-mtext[style*='color: red']"))
    .map(math => math.textContent)"""
CUT_OFF = """() => [...document.querySelectorAll("article mjx-container[display]")]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""


@pytest.fixture(scope="module", params=ALL_PAGES)
def loaded(request, browser, site):
    """Loading is slow, so each page is loaded once, and each check sets it up as it needs."""
    with Reader(browser, site) as reader:
        yield reader.visit(request.param)


def test_mathematics_is_typeset(loaded):
    assert not loaded.evaluate(TEX_ERRORS)


def test_solutions_unfold(loaded):
    fold_all(loaded)
    solutions = loaded.locator("div.solution").all()
    assert solutions or not any(chapter in loaded.url for chapter in CHAPTERS)
    for solution in solutions:
        content = solution.locator("> section")
        expect(content).to_have_css("height", "0px")
        solution.locator("> .admonition-title").dispatch_event("click")
        expect(content).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", LAPTOP), ("dark", PHONE)])
def test_page_is_accessible_and_fits(loaded, scheme, width):
    show(loaded, width=width, scheme=scheme)
    assert loaded.locator("html").get_attribute("data-theme") == scheme
    assert not serious_findings(loaded, within=ARTICLE)
    assert loaded.evaluate("document.documentElement.scrollWidth") <= width


def test_no_equation_is_cut_off_on_a_laptop(loaded):
    show(loaded, width=LAPTOP)
    assert not loaded.evaluate(CUT_OFF)


def test_on_a_phone_an_equation_fits_or_plainly_scrolls(loaded):
    show(loaded, width=PHONE)
    assert not loaded.evaluate(CUT_OFF.replace("[display]", "[display]:not(.more-right)"))


def test_no_equation_is_cut_off_on_paper(loaded):
    show(loaded, width=PHONE, scheme="dark")
    loaded.evaluate("dispatchEvent(new Event('beforeprint'))")
    cut_off, theme = loaded.evaluate(CUT_OFF), loaded.locator("html").get_attribute("data-theme")
    loaded.evaluate("dispatchEvent(new Event('afterprint'))")
    assert (cut_off, theme) == ([], "light")


def test_whatever_a_link_may_lead_to_can_be_seen(loaded, site):
    show(loaded, width=LAPTOP)
    wanted = {url.fragment for url in all_links(site) if url.path == urlsplit(loaded.url).path}
    hidden = """(ids) => ids.filter((id) => !document.getElementById(id).parentElement
        .checkVisibility() || document.getElementById(id).closest("[hidden], .toggle-hidden"))"""
    assert not loaded.evaluate(hidden, sorted(map(unquote, wanted - {""})))


@pytest.mark.parametrize("tex", [r"\frac{a}", r"\nosuchcommand x", r"\left( x"])
def test_bad_tex_would_be_noticed(visit, tex):
    page = visit("notation")
    page.locator("article .math").first.evaluate(
        "(math, tex) => { math.textContent = tex; return MathJax.typesetPromise([math]); }",
        rf"\({tex}\)",
    )
    assert len(page.evaluate(TEX_ERRORS)) == 1


@cache
def parsed(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(file):
    return {element["id"] for element in parsed(file).select("[id]")}


def leads_somewhere(url):
    file = Path(url2pathname(url.path))
    return file.is_file() and (not url.fragment or unquote(url.fragment) in anchors(file))


@cache
def all_links(site):
    files = (site / f"{name}.html" for name in ALL_PAGES)
    tags = ((file, tag) for file in files for tag in parsed(file).select("[href], [src]"))
    urls = {urlsplit(urljoin(file.as_uri(), tag.get("href", tag.get("src")))) for file, tag in tags}
    return [url for url in urls if url.scheme == "file"]


def test_internal_links_lead_somewhere(site):
    assert not [url.geturl() for url in all_links(site) if not leads_somewhere(url)]


def test_search_finds_softmax(visit):
    page = visit("index")
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("softmax")
    page.keyboard.press("Enter")
    expect(page.locator("#search-sections a[href*='06-softmax']").first).to_be_visible()


def test_the_phone_menu_opens(visit):
    page = visit("index", width=PHONE)
    link = page.locator(".bd-sidebar-primary a[href='notation.html']")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    link.click()
    expect(page.locator("article h1")).to_contain_text("Notation")


def test_no_line_starts_with_the_comma_after_a_formula(visit):
    page = visit("lecture/07-convexity", width=PHONE)
    parted = """() => [...document.querySelectorAll("article p span.math")].filter((formula) => {
        const next = formula.nextSibling, sign = new Range();
        if (!/^[.,]/.test(next?.data ?? "") || !formula.checkVisibility()) return false;
        sign.setStart(next, 0);
        sign.setEnd(next, 1);
        return sign.getBoundingClientRect().top >= formula.getBoundingClientRect().bottom - 2;
    }).map((formula) => formula.textContent)"""
    assert not page.evaluate(parted)


def test_a_keyboard_does_not_stop_at_each_formula(visit):
    formulas = visit("notation").locator("article span.math mjx-container")
    assert set(formulas.evaluate_all("(all) => all.map((each) => each.tabIndex)")) == {-1}
