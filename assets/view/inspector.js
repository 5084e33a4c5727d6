// The points that rebuild the selected one, beside its nearest neighbours: a bar for each, over its image or name.
import { store } from "./store.js";
import { element, number } from "./text.js";
import { drawImage, showTip } from "./tooltip.js";
import { View } from "./view.js";

export class Inspector extends View {
  constructor(host) {
    super(host, "inspector", false);
    this.body = element("div", this.root, { className: "scroller" });
  }

  arrange() {
    this.paint();
  }

  draw() {
    const company = store.company();
    if (!company || !store.rows) return;
    this.body.replaceChildren();
    const own = element("section", this.body, { className: "own" });
    element("b", own, { textContent: `Row ${store.rows.numbers[company.row]}` });
    this.face(own, company.row, 64);
    const { title, names, values } = this.content;
    if (title) element("span", own, { textContent: `${title} ${names[values[company.row]]}` });
    for (const part of [company.links, company.nearest]) this.bars(part, company.row);
  }

  face(parent, row, size) {
    const { sheet } = store.rows;
    if (!sheet) return store.nameOf(row) && element("span", parent, { textContent: store.nameOf(row), title: store.nameOf(row) });
    const scale = (size * devicePixelRatio) / Math.max(sheet.width, sheet.height);
    const canvas = element("canvas", parent, { width: sheet.width * scale, height: sheet.height * scale });
    drawImage(canvas.getContext("2d"), row, 0, 0, canvas.width, canvas.height);
  }

  bars({ title, rows, values }, chosen) {
    const { values: groups, colors, title: noun } = this.content;
    const section = element("section", this.body);
    const strangers = rows.filter((row) => groups[row] !== groups[chosen]).length;
    const head = element("b", section, { textContent: title, title });
    if (strangers) element("em", head, { textContent: ` ✕ ${strangers} of another ${noun}` });
    const list = element("div", section, { className: "bars" });
    const [high, low] = [Math.max(0, ...values), Math.min(0, ...values)];
    rows.forEach((row, i) => {
      const isStranger = groups[row] !== groups[chosen];
      const item = element("button", list, { className: isStranger ? "stranger" : "", ariaLabel: `Row ${store.rows.numbers[row]}` });
      Object.assign(item, { onclick: (event) => this.choose([row], event), onpointermove: (event) => showTip(event, row) });
      element("span", item, { textContent: number(values[i], 2).replace("-", "−") });
      const [top, height] = [high - Math.max(values[i], 0), Math.abs(values[i])].map((part) => `${(100 * part) / (high - low || 1)}%`);
      Object.assign(element("i", element("div", item)).style, { top, height, background: colors[groups[row]] });
      if (store.rows.sheet) this.face(item, row, 64);
      element("span", item, { textContent: (isStranger ? "✕" : "") + (store.nameOf(row) || store.rows.numbers[row]) });
    });
  }
}
