// The rows as a table, selected ones first, and by score if there is one. Only those in sight exist in the page.
import { Listing } from "./listing.js";
import { store } from "./store.js";
import { cell, element } from "./text.js";
import { hideTip, showTip } from "./tooltip.js";

const LINE = 24; // px, as in the style sheet

export class Table extends Listing {
  constructor(host) {
    super(host, "table", false);
    this.scroller = element("div", this.root, { className: "scroller", tabIndex: 0, onscroll: () => this.paint() });
    this.filler = element("div", this.scroller);
    this.table = element("table", this.filler);
  }

  arrange() {
    this.order = null;
    this.paint();
  }

  draw() {
    if (!store.rows) return;
    const { numbers, meta, features, hidden, sheet } = store.rows;
    if (this.ordered !== store.points) [this.order, this.ordered] = [null, store.points];
    const ranked = store.points?.ranking ?? numbers.keys();
    this.order ??= [...ranked].sort((a, b) => (store.mask ? store.mask[b] - store.mask[a] : 0));
    const found = [...(store.points?.columns ?? []), ...(store.points?.axes ?? [])];
    const columns = [{ name: "row", values: numbers }, ...(store.points?.ranking ? [...found, ...meta] : [...meta, ...found]), ...features];
    if (hidden) columns.push({ name: `${hidden.toLocaleString("en")} more columns`, values: [], names: [] });
    const shown = Math.floor(this.scroller.clientHeight / LINE) - 1;
    const height = Math.min((numbers.length + 2) * LINE, 8e6); // browsers cap an element's height
    this.filler.style.height = `${height}px`;
    const first = Math.round((this.scroller.scrollTop / Math.max(height - this.scroller.clientHeight, 1)) * Math.max(numbers.length - shown, 0));
    this.table.replaceChildren();
    const head = this.table.createTHead().insertRow();
    for (const { name } of columns) element("th", head, { textContent: name });
    const body = this.table.createTBody();
    for (const row of this.order.slice(first, first + shown)) {
      const entry = element("tr", body, { className: store.mask?.[row] ? "selected" : "" });
      entry.onclick = (event) => this.choose([row], event);
      entry.onpointermove = (event) => (sheet ? showTip(event, row) : hideTip());
      for (const column of columns) element("td", entry, { textContent: cell(column, row) });
    }
  }
}
