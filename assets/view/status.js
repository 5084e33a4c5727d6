// The line that says what is selected. It also takes each result's columns in, and sends the selection out.
import { store } from "./store.js";
import { element, number } from "./text.js";

export class Status {
  constructor(host) {
    this.root = element("div", host, { className: "view-status", role: "status" });
    this.line = element("span", this.root);
    this.clear = element("button", this.root, { textContent: "Clear", onclick: () => store.select([]) });
  }

  show(content) {
    store.points = content;
    const [token, rows] = content.restored ?? [];
    if (token && token !== store.restored) {
      store.restored = token;
      const restore = () => (store.rows ? store.select([...rows]) : requestAnimationFrame(restore));
      restore();
    }
    store.tell("paint");
  }

  paint() {
    const { selected, rows } = store;
    const links = store.links().map(({ row, weight }) => `${rows.numbers[row]} (${number(weight, 2)})`);
    let line = "Click or lasso points to follow them through every view.";
    if (selected.length > 1) line = `${selected.length.toLocaleString("en")} rows selected.`;
    if (selected.length === 1) line = `Row ${rows.numbers[selected[0]]} ${links.length ? `links most to ${links.join(", ")}` : "selected"}.`;
    this.line.textContent = this.line.title = line;
    this.clear.hidden = !selected.length;
  }

  selected() {
    this.paint();
    // The rerun that this causes should not compete with the highlight.
    clearTimeout(this.timer);
    const selection = { dataset: store.dataset, rows: store.selected };
    this.timer = setTimeout(() => this.component.setTriggerValue("selection", selection), 120);
  }
}
