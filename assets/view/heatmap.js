// A matrix over the rows. Plotly draws it; a canvas on top picks rows and shows the selection.
import { Chart } from "./chart.js";
import { store } from "./store.js";
import { element } from "./text.js";
import { showTip } from "./tooltip.js";

export class Heatmap extends Chart {
  constructor(host) {
    super(host, "heatmap");
    this.canvas = element("canvas", this.root, { style: "cursor: crosshair", role: "img", ariaLabel: "Heatmap" });
    const rowAt = (x, y) => {
      const inside = this.box && x > this.box.left - 12 && x < this.box.left + this.box.side;
      return (inside ? this.order[this.placeAt(y)] : undefined) ?? -1;
    };
    this.follow({
      hover: (event, x, y) => showTip(event, rowAt(x, y)),
      click: (event, x, y) => this.choose([rowAt(x, y)].filter((row) => row >= 0), event),
      drag: (event, path) => {
        this.band = [path[0][1], path.at(-1)[1]].sort((a, b) => a - b);
        this.paint();
      },
      drop: (event) => {
        const [first, last] = this.band.map((y) => Math.max(this.placeAt(y), 0));
        this.band = null;
        this.choose(Array.from(this.order.subarray(first, last + 1)), event);
      },
    });
  }

  get order() {
    return this.content.layout.meta.order;
  }

  placeAt(y) {
    return Math.floor(((y - this.box?.top) / this.box?.side) * this.order.length);
  }

  draw() {
    const pen = this.pen();
    const [area, frame] = [this.plot.querySelector(".nsewdrag"), this.canvas].map((part) => part.getBoundingClientRect());
    const { left, top, side } = (this.box = { left: area.left - frame.left, top: area.top - frame.top, side: area.height });
    const { order } = this;
    const step = side / order.length;
    const coloring = this.content.groups ?? store.points?.coloring;
    const lines = Math.ceil(side);
    const lit = new Uint8Array(lines);
    if (store.mask) order.forEach((row, place) => store.mask[row] && lit.fill(1, place * step, Math.ceil((place + 1) * step)));
    for (let line = 0; line < lines; line++) {
      const row = order[Math.min(Math.floor((line + 0.5) / step), order.length - 1)];
      const [x, y] = [Math.round(left), Math.round(top)];
      pen.globalAlpha = store.mask && !lit[line] ? 0.25 : 1;
      pen.fillStyle = coloring?.colors[coloring.values[row]] ?? "#8b929c";
      pen.fillRect(x - 9, y + line, 6, 1);
      pen.fillRect(x + line, y - 9, 1, 6);
      if (!store.mask) continue;
      [pen.globalAlpha, pen.fillStyle] = lit[line] ? [store.selected.length > 3 ? 0.14 : 0.7, "#ee7733"] : [0.65, this.theme.background];
      pen.fillRect(x, y + line, side, 1);
    }
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#2b8bcb40", strokeStyle: this.theme.text });
    for (const { row } of store.links()) {
      const [x, y] = [row, store.selected[0]].map((end) => (order.indexOf(end) + 0.5) * step);
      pen.strokeRect(left + x - 2.5, top + y - 2.5, 5, 5);
    }
    if (this.band) pen.fillRect(left, this.band[0], side, this.band[1] - this.band[0]);
  }
}
