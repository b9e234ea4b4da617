// Rewrites a wide display as one column of lines, which MathJax can break further at = and +.
// Left to itself it would squeeze a derivation's formulas and reasons into columns side by side.
"use strict";

{
  const TOKEN = /\\(?:begin|end)\{[^{}]*\}|\\\\(?:\[[^\]]*\])?|\\[a-zA-Z]+|\\.|./gs;
  const OPENS = /^(\{|\\begin\{|\\left$)/;
  const CLOSES = /^(\}|\\end\{|\\right$)/;
  const TABLE = /^\\begin\{(aligned|gathered|split|align\*?)\}(.*)\\end\{\1\}$/s;
  const RELATION = /^(=|<|>|\\(le|ge|leq|geq|approx)\b)/;

  /** Each token, and how many braces, brackets and environments are open after it. */
  function* tokens(tex) {
    let depth = 0;
    for (const [token] of tex.matchAll(TOKEN)) {
      depth += OPENS.test(token) - CLOSES.test(token);
      yield [token, depth];
    }
  }

  /** The pieces between outermost separators, each as [the separator before it, its text]. */
  function split(tex, separator) {
    const pieces = [["", ""]];
    for (const [token, depth] of tokens(tex)) {
      if (depth === 0 && separator.test(token)) pieces.push([token, ""]);
      else pieces.at(-1)[1] += token;
    }
    return pieces.map(([before, text]) => [before, text.replace(/^\s+|(?<!\\)\s+$/g, "")]);
  }

  /** The body, if the whole text is one table of rows. */
  function inside(tex) {
    const body = TABLE.exec(tex.trim())?.[2];
    return body !== undefined && [...tokens(body)].every(([, depth]) => depth >= 0) ? body : null;
  }

  /** The lines of a display, as { skip, tex }, where `skip` is the extra space above. */
  function lines(tex, skip = "") {
    const body = inside(tex);
    if (body === null) return linesOfRow(tex, skip);
    return split(body, /^\\\\/).flatMap(([before, row]) =>
      lines(row, before ? before.slice(2) : skip),
    );
  }

  /** A row's cells pair up around their relations. A note in the margin is a pair as well. */
  function linesOfRow(row, skip) {
    const cells = split(row, /^&/).map(([, cell]) => cell);
    const found = [];
    for (let i = 0; i < cells.length; i += 2) {
      const [left, right = ""] = cells.slice(i, i + 2);
      const pair = `${left} ${right}`;
      if (!left && inside(right) !== null) found.push(...lines(right));
      else if (!left && right) found.push({ skip: "", tex: continuation(right) });
      else if (left) found.push(...statements(pair));
    }
    if (found.length) found[0].skip = skip;
    return found;
  }

  const continuation = (tex) => `\\quad ${tex.replace(/^(\\q?quad\b\s*)+/, "")}`;

  /** Statements that stand side by side, after a comma or a wide space, get a line each. */
  function statements(tex) {
    const pieces = split(tex, /^\\qquad$/).map(([, piece]) => piece);
    const found = [];
    for (const piece of pieces.filter(Boolean)) {
      const joins = RELATION.test(piece) || /^\\text\{[^{}]*\}$/.test(found.at(-1)?.tex);
      if (joins && found.length) found.at(-1).tex += ` \\quad ${piece}`;
      else found.push({ skip: found.length ? "[0.5ex]" : "", tex: piece });
    }
    return found;
  }

  Book.stacked = (tex) => {
    // A negative space lets a wide row run into the margin, which is gone here.
    const narrow = tex.replaceAll(/\\hspace\{-[\d.]+em\}/g, "");
    // A list of declarations breaks after a comma, and never between a name and its set.
    const all = lines(narrow.replaceAll(/\\in\b/g, "\\nobreak\\in"));
    if (all.length === 1) return all[0].tex;
    const rows = all.map(({ skip, tex }, i) => `${i ? `\\\\${skip}` : ""} & ${tex}`);
    return `\\begin{aligned}${rows.join("\n")}\\end{aligned}`;
  };
}
