// A table of runs, with their measures and a few buttons each.
import { element } from "./text.js";
import { View } from "./view.js";

export class Runs extends View {
  constructor(host) {
    super(host, "runs", false);
    this.table = element("table", element("div", this.root, { className: "scroller", tabIndex: 0 }));
  }

  arrange() {
    this.table.replaceChildren();
    const head = this.table.createTHead().insertRow();
    for (const { name, help } of [{ name: "Run" }, ...this.content.columns, { name: "" }]) element("th", head, { textContent: name, title: help ?? "" });
    const body = this.table.createTBody();
    this.content.rows.forEach(({ id, title, current, actions }, place) => {
      const line = element("tr", body, { className: current ? "selected" : "" });
      element("td", line, { textContent: title, title });
      for (const { cells, best } of this.content.columns) element("td", line, { textContent: cells[place], className: best?.[place] ? "best" : "" });
      const buttons = element("td", line);
      for (const [action, textContent] of Object.entries(actions)) {
        element("button", buttons, { textContent, onclick: () => this.component.setTriggerValue("pressed", { id, action }) });
      }
    });
    this.paint();
  }

  draw() {}
}
