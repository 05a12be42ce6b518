// CodeMirror for `.ak` text: its colours, and problems shown in place.

import * as cm from "../lib/codemirror/index.js";
import { h } from "./dom.js";

// No word is reserved, so a word is coloured by where it stands.
const TOKENS = {
  comment: /#.*/,
  string: /"[^"]*"?/,
  name: /`[^`]*`/,
  number:
    /(?<![\p{L}\d_])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?: ?(?:%|(?:db|st|cents|k?hz|m?s|m|deg|bpm|bars?|beats?)\b))?/,
  call: /[\p{L}_][\p{L}\d_]*(?=\()/,
  property: /(?<=(?:^|[{,])\s*)[\p{L}_][\p{L}\d_]*(?=\s*=| by .*\{\s*(?:[-\d]|$)| over )/,
  keyword:
    /(?<=(?:^|[{,:])\s*)[a-z_]+(?= +[\p{L}_"`{])|\b(?:by|is|or|when|else|any|nothing|forever|true|false)\b/,
  word: /[\p{L}_][\p{L}\d_]*/,
};

const tokens = new cm.MatchDecorator({
  regexp: new RegExp(
    Object.entries(TOKENS)
      .map(([name, { source }]) => `(?<${name}>${source})`)
      .join("|"),
    "giu",
  ),
  decoration({ groups }) {
    const name = Object.keys(groups).find((each) => groups[each] !== undefined);
    return name === "word" ? null : cm.Decoration.mark({ class: `ak-${name}` });
  },
});

const colours = cm.ViewPlugin.define(
  (view) => ({
    marks: tokens.createDeco(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.marks = tokens.createDeco(update.view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

class Message extends cm.WidgetType {
  constructor(problem) {
    super();
    this.problem = problem;
  }

  toDOM() {
    return h(`div.ak-message.${this.problem.severity}`, this.problem.message);
  }
}

const setMarks = cm.StateEffect.define();
const problemMarks = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((each) => each.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => cm.EditorView.decorations.from(field),
});

export function newState(text, ...extensions) {
  return cm.EditorState.create({
    doc: text,
    extensions: [
      cm.basicSetup,
      cm.keymap.of([cm.indentWithTab]),
      cm.indentUnit.of("    "),
      cm.EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      cm.EditorView.cspNonce.of(document.querySelector("meta[name=style-nonce]").content),
      cm.EditorView.darkTheme.of(true),
      colours,
      problemMarks,
      extensions,
    ],
  });
}

/** The position of a line and column of the server's, which count composed characters from 1. */
export function positionOf(doc, { line = 1, column = 1 }) {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  const count = (end) => [...text.slice(0, end).normalize()].length;
  // Text that has been typed or pasted may still have an accent apart from its letter.
  let end = [...text].slice(0, column - 1).join("").length;
  while (end < text.length && count(end + 1) < column) end++;
  return from + end;
}

export function showProblems(view, problems) {
  const { doc } = view.state;
  const marks = problems.flatMap((problem) => {
    const from = positionOf(doc, problem);
    const end = doc.lineAt(from).to;
    const token = doc.sliceString(from, end).match(/^("[^"]*"|`[^`]*`|[-.\p{L}\d_]+|.?)/u)[0];
    const underline = cm.Decoration.mark({ class: `ak-${problem.severity}` });
    const message = cm.Decoration.widget({ widget: new Message(problem), block: true, side: 1 });
    return token ? [underline.range(from, from + token.length), message.range(end)] : [message.range(end)];
  });
  view.dispatch({ effects: setMarks.of(cm.Decoration.set(marks, true)) });
}

/** The one change that makes `doc` into `text`, so that the cursor and the scroll stay where they can. */
export function changeTo(doc, text) {
  const old = doc.toString();
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (tail < most - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}
