// The answer boxes: their controls, their feedback, and the answers that the browser keeps.
// Whatever the reader types is only ever shown as text.
"use strict";

const MlnotesAnswers = {};

{
  const VERSION = 1; // of a saved answer: { version, text, passed }
  const HEADINGS = {
    correct: "Correct.",
    incorrect: "Incorrect.",
    "could not be read": "Could not be read.",
    "could not be judged": "Could not be judged.",
  };

  function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  const button = (text, onclick) => element("button", { type: "button", onclick }, text);

  /** An element that shows this LaTeX, which must be the package's own. */
  function typeset(latex, { inline = false } = {}) {
    const node = element(inline ? "span" : "div", { className: "mlnotes-math math" });
    node.textContent = inline ? `\\(${latex}\\)` : `\\(\\displaystyle ${latex}\\)`;
    if (!inline) node.tabIndex = 0; // it may scroll
    // By then it is on the page. Without MathJax, its source is still better than nothing.
    setTimeout(() => window.MathJax?.typesetPromise?.([node]));
    return node;
  }

  /** A browser may forbid storage, or have no room left. The box then only forgets. */
  function withStorage(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  }

  let count = 0;

  class Box {
    constructor(root, onChange = () => {}) {
      Object.assign(this, { root, onChange, id: `mlnotes-box-${++count}`, passed: false, turn: 0 });
      this.key = `mlnotes-answer:${root.dataset.name}`;
      this.question = JSON.parse(root.dataset.question);
      this.options = [...root.querySelectorAll(".mlnotes-option")];
      this.hints = [...root.querySelectorAll(".mlnotes-hint")];
      this.status = element("div", { className: "mlnotes-result mathjax_ignore" });
      this.status.setAttribute("role", "status");
      const prompt = Object.assign(root.querySelector(".mlnotes-prompt"), { id: `${this.id}-prompt` });
      const field = this.options.length ? this.choices() : this.textarea();
      field.setAttribute("aria-labelledby", prompt.id);
      this.hintButton = button("Hint", () => this.showHint());
      this.hintButton.hidden = this.hints.length === 0;
      const hints = element("div", { ariaLive: "polite" }, ...this.hints);
      for (const hint of this.hints) hint.hidden = true;
      const buttons = [button("Check", () => this.check()), this.hintButton];
      root.append(field, element("div", { className: "mlnotes-buttons" }, ...buttons), this.status, hints);
      this.restore();
      root.hidden = false;
    }

    textarea() {
      const rows = this.question.kind === "number" ? 1 : 2;
      this.input = element("textarea", { rows, spellcheck: false, autocapitalize: "off" });
      this.input.setAttribute("autocomplete", "off"); // or Back would bring an older text
      this.input.setAttribute("autocorrect", "off");
      this.input.addEventListener("focus", () => MlnotesRuntime.warm());
      this.input.addEventListener("input", () => this.edited());
      this.input.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || rows === 1)) return;
        event.preventDefault();
        this.check();
      });
      return this.input;
    }

    choices() {
      this.radios = this.options.map((option, i) => {
        const radio = element("input", { type: "radio", name: this.id, onchange: () => this.edited() });
        const words = option.querySelector("p");
        if (words.querySelector(".math")) {
          // Not every screen reader finds a name in typeset mathematics.
          radio.setAttribute("aria-label", this.question.options[i][0].replaceAll("$", ""));
        }
        option.querySelector(".mlnotes-reason").hidden = true;
        words.replaceWith(element("label", {}, radio, element("span", {}, ...words.childNodes)));
        return radio;
      });
      const group = element("div", {}, ...this.options);
      group.setAttribute("role", "radiogroup");
      return group;
    }

    /** A choice is kept by its words, so that it outlasts a change in the options' order. */
    get text() {
      return this.input?.value ?? this.question.options[this.chosen]?.[0] ?? "";
    }

    set text(text) {
      if (this.input) this.input.value = text;
      this.radios?.forEach((radio, i) => (radio.checked = this.question.options[i][0] === text));
      this.grow();
    }

    get chosen() {
      return this.radios.findIndex((radio) => radio.checked);
    }

    grow() {
      if (this.input?.rows > 1) this.input.rows = Math.min(this.text.split("\n").length + 1, 14);
    }

    /** A verdict is about the text that was checked, so it goes when that is changed. */
    edited() {
      this.turn++;
      this.grow();
      this.root.classList.add("mlnotes-stale");
      if (this.passed || this.busy) this.show("");
      this.save(false);
    }

    restore() {
      const saved = withStorage((storage) => JSON.parse(storage.getItem(this.key)));
      const isKnown = saved?.version === VERSION && typeof saved.text === "string";
      this.text = isKnown ? saved.text : "";
      this.passed = isKnown && saved.passed === this.root.dataset.stamp;
      this.show(this.passed ? "correct" : "");
    }

    save(passed) {
      this.passed = passed;
      const saved = { version: VERSION, text: this.text, passed: passed && this.root.dataset.stamp };
      withStorage((storage) => storage.setItem(this.key, JSON.stringify(saved)));
      this.onChange();
    }

    clear() {
      this.turn++;
      withStorage((storage) => storage.removeItem(this.key));
      this.restore();
    }

    show(outcome, ...details) {
      this.busy = false;
      this.root.dataset.outcome = outcome;
      this.root.classList.remove("mlnotes-stale");
      const heading = outcome ? [element("strong", {}, HEADINGS[outcome])] : [];
      this.status.replaceChildren(...heading, ...details);
    }

    async check() {
      if (!this.text.trim()) {
        return this.show("", this.input ? "Type an answer first." : "Choose an option first.");
      }
      if (!this.input) return this.checkChoice();
      const turn = ++this.turn;
      const onNews = (news) => turn === this.turn && (this.show("", news), (this.busy = true));
      onNews("Starting the checker…");
      const { result } = await MlnotesRuntime.ask("check", { question: this.question, text: this.text }, onNews)
        .then(({ result, refusal }) => (result ? { result } : Promise.reject(new Error(refusal))))
        .catch(({ message }) => ({ result: { outcome: "could not be judged", paragraphs: [message] } }));
      if (turn !== this.turn) return;
      this.show(result.outcome, ...details(result));
      this.save(result.outcome === "correct");
    }

    checkChoice() {
      const isRight = this.chosen === this.question.right;
      const reason = this.options[this.chosen].querySelector(".mlnotes-reason").cloneNode(true);
      this.show(isRight ? "correct" : "incorrect", ...reason.children);
      this.save(isRight);
    }

    showHint() {
      const [next, ...others] = this.hints.filter((hint) => hint.hidden);
      if (!next) return;
      Object.assign(next, { hidden: false, tabIndex: 0 });
      this.hintButton.textContent = others.length ? "Another hint" : "No more hints";
      this.hintButton.ariaDisabled = others.length === 0;
    }
  }

  function details({ paragraphs, reading, example }) {
    // A message of several lines points at a place in a quoted line, so its columns matter.
    const parts = paragraphs.flatMap((text) => {
      const [first, ...quoted] = text.split("\n");
      return [element("p", {}, ...withCode(first)), ...(quoted.length ? [quotation(quoted.join("\n"))] : [])];
    });
    if (reading) parts.push(element("p", { className: "mlnotes-aside" }, "Read as"), typeset(reading));
    if (example) {
      parts.push(element("details", {}, element("summary", {}, "Counterexample"), quotation(example)));
    }
    return parts;
  }

  /** A message puts backticks round what it quotes. */
  const withCode = (text) =>
    text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));

  const quotation = (text) => element("pre", { tabIndex: 0 }, text);

  /** How many of the page's boxes are done. It stands before the first exercise. */
  function progress(boxes) {
    const words = element("span");
    const clear = button("Clear my answers", () => {
      if (!confirm("Clear all your answers on this page?")) return;
      for (const box of boxes) box.clear();
      update();
    });
    function update() {
      const done = boxes.filter((box) => box.passed).length;
      words.textContent = `${done} of ${boxes.length} answered correctly.`;
      clear.hidden = !boxes.some((box) => box.text);
    }
    for (const box of boxes) box.onChange = update;
    update();
    const first = boxes[0].root.closest(".admonition") ?? boxes[0].root;
    first.before(element("div", { className: "mlnotes-progress mlnotes-buttons" }, words, clear));
  }

  const boxes = [...document.querySelectorAll(".mlnotes-answer[data-question]")].map((root) => new Box(root));
  if (boxes.length) progress(boxes);

  Object.assign(MlnotesAnswers, { Box, element, button, typeset });
}
