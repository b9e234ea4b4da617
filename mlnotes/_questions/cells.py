"""A question as a notebook's cell. It calls only what is public, so it will go on working."""

from __future__ import annotations

from string import ascii_lowercase

from .._language.text import to_text
from .question import Question


def cell_source(question: Question) -> str:
    if question.kind == "choice":
        return _choice(question)
    if question.kind == "number":
        close = f"np.allclose(answer, {question.value!r}, rtol=1e-9, atol={question.tolerance!r})"
        shape = f"np.shape(answer) == np.shape({question.value!r})"
        return (
            "import numpy as np\n\nanswer = None  # a number, or a list of them\n\n"
            f"if answer is not None:\n    is_right = {shape} and {close}\n"
            '    print("Correct." if is_right else "Incorrect.")'
        )
    return f'import mlnotes\n\nanswer = r""\n\nif answer:\n    print({_call(question)})'


def _choice(question: Question) -> str:
    lines = ['answer = ""  # the letter of your choice', "", "verdicts = {"]
    for k, (_, reason) in enumerate(question.options):
        verdict = "Correct. " if k == question.right else "Incorrect. "
        lines.append(f"    {ascii_lowercase[k]!r}: {verdict + reason!r},")
    shown = 'print(verdicts.get(answer.strip().lower(), "That is not one of the letters."))'
    return "\n".join([*lines, "}", "if answer:", f"    {shown}"])


def _call(question: Question) -> str:
    model = _macros(question) + question.model
    if question.kind == "formula":
        asked = to_text(question.asked, question.read.names)
        return f"mlnotes.check_claim({model!r}, answer + {' = ' + asked!r})"
    options = {
        "of": question.of,
        "order": question.order if question.order > 1 else None,
        "upstream": question.upstream,
    }
    more = "".join(f", {name}={value!r}" for name, value in options.items() if value)
    answers = f"{{{question.name!r}: answer}}"
    return f"mlnotes.check_formula({model!r}, {answers}, given={list(question.given)!r}{more})"


def _macros(question: Question) -> str:
    """A model with no LaTeX in it needs none, and would be read as LaTeX if it had them."""
    lines = (
        rf"\newcommand{{{name}}}[{count}]{'' if default is None else f'[{default}]'}{{{body}}}"
        for name, (body, count, default) in question.macros.items()
    )
    return "".join(f"{line}\n" for line in lines) if "\\" in question.model else ""
