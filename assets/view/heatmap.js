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
      const inside = this.box && x > this.box.left - 12 && x < this.box.left + this.box.side && y < this.box.top + this.box.side;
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
        const [first, last] = this.band.map((y) => Math.min(Math.max(this.placeAt(y), this.window[1]), this.window[1] + this.window[2] - 1));
        this.band = null;
        this.choose(Array.from(this.order.subarray(first, last + 1)), event);
      },
    });
    this.whole = this.tool("reset", "Show the whole matrix", () => this.zoom(0));
    this.canvas.onwheel = (event) => {
      if (this.whole.hidden || !this.box) return;
      event.preventDefault();
      const [x, y] = this.at(event);
      this.zoom(Math.exp(-event.deltaY / 300), (x - this.box.left) / this.box.side, (y - this.box.top) / this.box.side);
    };
  }

  get order() {
    return this.content.layout.meta.order;
  }

  // The first column, the first row, and how many of each are in sight.
  get window() {
    return this.asked ?? this.content.layout.meta.window ?? [0, 0, this.order.length];
  }

  show(content) {
    if (!this.timer) this.asked = null;
    this.whole.hidden = !content.layout.meta.window;
    super.show(content);
  }

  // The old cells are stretched at once, and Python is asked for finer ones when the wheel rests.
  zoom(factor, x = 0, y = 0) {
    const [[left, top, span], count] = [this.window, this.order.length];
    const wanted = Math.round(Math.min(Math.max(span / factor, Math.min(count, 16)), count));
    const shift = (start, share) => Math.round(Math.min(Math.max(start + (span - wanted) * share, 0), count - wanted));
    const [a, b] = (this.asked = [shift(left, x), shift(top, y), wanted]);
    this.plotly.relayout(this.plot, { "xaxis.range": [a, a + wanted], "yaxis.range": [b + wanted, b] });
    this.paint();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = 0;
      this.component.setTriggerValue("zoomed", this.asked);
    }, 150);
  }

  placeAt(y) {
    const [, top, span] = this.window;
    const share = (y - this.box?.top) / this.box?.side;
    return share < 0 ? -1 : Math.floor(top + share * span);
  }

  draw() {
    const pen = this.pen();
    const [area, frame] = [this.plot.querySelector(".nsewdrag"), this.canvas].map((part) => part.getBoundingClientRect());
    const { left, top, side } = (this.box = { left: area.left - frame.left, top: area.top - frame.top, side: area.height });
    const [across, down] = this.window.slice(0, 2).map((start) => this.order.subarray(start, start + this.window[2]));
    const step = side / down.length;
    const coloring = this.content.groups ?? store.points?.coloring;
    const lines = Math.ceil(side);
    const [litAcross, lit] = [across, down].map((rows) => {
      const marks = new Uint8Array(lines);
      if (store.mask) rows.forEach((row, place) => store.mask[row] && marks.fill(1, place * step, Math.ceil((place + 1) * step)));
      return marks;
    });
    for (let line = 0; line < lines; line++) {
      const [x, y] = [Math.round(left), Math.round(top)];
      for (const [rows, marks, ...box] of [[down, lit, x - 9, y + line, 6, 1], [across, litAcross, x + line, y - 9, 1, 6]]) {
        const row = rows[Math.min(Math.floor((line + 0.5) / step), rows.length - 1)];
        pen.globalAlpha = store.mask && !marks[line] ? 0.25 : 1;
        pen.fillStyle = coloring?.colors[coloring.values[row]] ?? "#8b929c";
        pen.fillRect(...box);
      }
      if (!store.mask) continue;
      [pen.globalAlpha, pen.fillStyle] = lit[line] ? [store.selected.length > 3 ? 0.14 : 0.7, "#ee7733"] : [0.65, this.theme.background];
      pen.fillRect(x, y + line, side, 1);
    }
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#2b8bcb40", strokeStyle: this.theme.text });
    for (const { row } of store.links()) {
      const [x, y] = [across.indexOf(row), down.indexOf(store.selected[0])].map((place) => (place + 0.5) * step);
      if (x > 0 && y > 0) pen.strokeRect(left + x - 2.5, top + y - 2.5, 5, 5);
    }
    if (this.band) pen.fillRect(left, this.band[0], side, this.band[1] - this.band[0]);
  }
}
