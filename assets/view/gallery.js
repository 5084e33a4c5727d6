// The images, in a column for each cluster or class. Only those in sight are drawn.
import { Listing } from "./listing.js";
import { store } from "./store.js";
import { element } from "./text.js";
import { drawImage, showTip } from "./tooltip.js";

const [HEAD, GAP] = [26, 8];

export class Gallery extends Listing {
  constructor(host) {
    super(host, "gallery");
    this.canvas = element("canvas", this.root, { role: "img", ariaLabel: "Images by group" });
    this.scroller = element("div", this.root, { className: "scroller", onscroll: () => this.paint() });
    this.filler = element("div", this.scroller, { style: "cursor: pointer" });
    this.filler.onpointermove = (event) => showTip(event, this.rowAt(...this.at(event)));
    this.filler.onclick = (event) => {
      const [x, y] = this.at(event);
      const group = this.groups[Math.floor((x + this.scroller.scrollLeft - GAP) / this.column)] ?? [];
      this.choose(y < HEAD ? group : [this.rowAt(x, y)].filter((row) => row >= 0), event);
    };
  }

  arrange() {
    this.stale = true;
    this.paint();
  }

  // Selected images come first in their column. The others go by score, or are mixed so that the top rows are a fair sample.
  lay() {
    const { values, names } = this.content;
    const { width, height } = store.rows.sheet;
    const scores = store.points?.columns.find(({ name }) => name === "score")?.values;
    const scattered = (row) => (scores ? -scores[row] : names.length > 1 ? (row * 0.6180339887) % 1 : row);
    this.groups = names.map(() => []);
    values.forEach((group, row) => this.groups[group].push(row));
    for (const rows of this.groups) rows.sort((a, b) => (store.mask ? store.mask[b] - store.mask[a] : 0) || scattered(a) - scattered(b));
    const wanted = (this.height > 400 ? 56 : this.height > 250 ? 42 : 32) * Math.sqrt(width / height);
    this.column = Math.max((this.width - GAP - 30) / names.length, wanted * 1.6 + GAP);
    const across = Math.round((this.column - GAP) / wanted);
    this.tile = [1, height / width].map((ratio) => ((this.column - GAP) / across) * ratio);
    this.from = this.laid === this.dataset ? this.to : null;
    this.to = [0, 1].map(() => new Float32Array(values.length));
    this.groups.forEach((rows, group) =>
      rows.forEach((row, i) => {
        this.to[0][row] = GAP + group * this.column + (i % across) * this.tile[0];
        this.to[1][row] = HEAD + Math.floor(i / across) * this.tile[1];
      }),
    );
    const lines = Math.ceil(Math.max(...this.groups.map((rows) => rows.length)) / across);
    Object.assign(this.filler.style, { width: `${names.length * this.column}px`, height: `${HEAD + lines * this.tile[1] + GAP}px` });
    [this.stale, this.laid] = [false, this.dataset];
    if (this.from) this.startGlide();
  }

  rowAt(x, y) {
    if (!this.to || y < HEAD) return -1;
    const spot = [x + this.scroller.scrollLeft, y + this.scroller.scrollTop];
    const covers = (a, row) => this.to[a][row] <= spot[a] && spot[a] < this.to[a][row] + this.tile[a];
    return this.to[0].findIndex((_, row) => covers(0, row) && covers(1, row));
  }

  draw() {
    if (!store.rows?.sheet) return;
    if (this.stale || this.points !== store.points) this.lay();
    this.points = store.points;
    const pen = Object.assign(this.pen(), { strokeStyle: "#ff4d2e", lineWidth: 2 });
    const { scrollLeft, scrollTop } = this.scroller;
    const [share, from, [width, height]] = [this.glide(), this.from ?? this.to, this.tile];
    for (let row = 0; row < this.to[0].length; row++) {
      const x = from[0][row] * (1 - share) + this.to[0][row] * share - scrollLeft;
      const y = from[1][row] * (1 - share) + this.to[1][row] * share - scrollTop;
      if (y < -height || y > this.height || x < -width || x > this.width) continue;
      pen.globalAlpha = store.mask && !store.mask[row] ? 0.25 : 1;
      drawImage(pen, row, x, y, width - 1, height - 1);
      if (store.points?.wrong?.[row]) pen.strokeRect(x + 1, y + 1, width - 3, height - 3);
    }
    pen.globalAlpha = 1;
    pen.clearRect(0, 0, this.width, HEAD);
    this.content.names.forEach((name, group) => {
      const x = GAP + group * this.column - scrollLeft;
      const size = this.groups[group].length;
      Object.assign(pen, { fillStyle: this.content.colors[group] }).fillRect(x, HEAD - 6, this.column - GAP - 1, 4);
      Object.assign(pen, { fillStyle: this.theme.text }).fillText(`${name.slice(0, 20)} (${size})`, x, 11, this.column - GAP);
    });
  }
}
