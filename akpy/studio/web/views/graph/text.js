// The text of the open graph, which follows each edit.

import { showView } from "../../frame/views.js";
import { fill, h } from "../../ui/dom.js";

/** The selection is marked in it, and a click selects a node. */
export function textOf(session) {
  const [text, place] = [h("pre.scrolling.text"), h("a")];
  session.on("selection", () => {
    const { picture, selection } = session;
    const letters = [...(picture?.text ?? "")]; // as Python counts them
    let done = 0;
    const parts = selection
      .map((node) => node.span)
      .sort((a, b) => a[0] - b[0] || b[1] - a[1])
      .map(([start, end]) => {
        if (start < done) return [];
        const before = letters.slice(done, start).join("");
        return [before, h("mark", letters.slice(start, (done = end)).join(""))];
      });
    fill(text, parts, letters.slice(done).join(""));
    text.querySelector("mark")?.scrollIntoView({ block: "nearest" });
    place.textContent = picture ? `${picture.path}:${picture.line}` : "";
    place.onclick = () => showView("project", { path: picture.path, line: picture.line, column: 1 });
  });
  session.on("picture", ({ isNew }) => isNew && text.scrollTo(0, 0));
  text.onclick = () => {
    const caret = getSelection();
    if (!caret.isCollapsed || !text.contains(caret.anchorNode)) return;
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(caret.anchorNode, caret.anchorOffset);
    const offset = [...before.toString()].length;
    const around = [...session.nodes.values()].filter(({ span }) => span[0] <= offset && offset <= span[1]);
    const size = ({ span }) => span[1] - span[0];
    session.select(
      around
        .sort((a, b) => size(a) - size(b))
        .slice(0, 1)
        .map((node) => node.id),
    );
  };
  return { element: text, tools: place };
}
