import { panel } from "../../ui/dom.js";

export function mount(root) {
  root.append(panel("Project"));
}
