// A sweep: a strip of small pictures, the one in hand drawn large, and the curves of quality. All values are here
// already, so scrubbing needs no round trip.
import { line } from "./axes.js";
import { extent } from "./marks.js";
import { element, number } from "./text.js";
import { View } from "./view.js";

const CURVES = ["#2b8bcb", "#ee7733", "#009988", "#cc79a7"];

function context(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

export class Sweep extends View {
  constructor(host) {
    super(host, "sweep", false);
    this.strip = element("div", this.root, { className: "strip", role: "listbox", tabIndex: 0, ariaLabel: "The swept values" });
    const [left, right] = [0, 1].map(() => element("section", this.root));
    [this.caption, this.large] = [element("div", left, { role: "status" }), element("canvas", left)];
    [this.key, this.curves] = [element("div", right), element("canvas", right, { style: "cursor: pointer" })];
    this.curves.onpointermove = (event) => this.hold(this.placeOnCurves(event));
    this.curves.onclick = (event) => this.adopt(this.placeOnCurves(event));
    this.strip.onkeydown = (event) => {
      const across = this.content.across.length;
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
      if (step) this.hold(this.place + step), event.preventDefault();
      if (event.key === "Enter") this.adopt(this.place);
    };
  }

  get place() {
    const { cells, suggested } = this.content;
    return cells[this.held] ? this.held : (suggested ?? cells.findIndex(Boolean));
  }

  hold(place) {
    if (!this.content.cells[place] || place === this.place) return;
    this.held = place;
    this.paint();
  }

  adopt(place) {
    if (this.content.cells[place]?.picture) this.component.setTriggerValue("adopted", { place });
  }

  placeOnCurves(event) {
    const count = this.content.across.length;
    const column = Math.min(Math.max(Math.floor(((event.offsetX - 36) / (this.curves.clientWidth - 44)) * count), 0), count - 1);
    return this.place - (this.place % count) + column;
  }

  arrange() {
    const { cells, across, down, suggested } = this.content;
    const isGrid = down.length > 1;
    this.root.classList.toggle("grid", isGrid);
    this.strip.style.gridTemplateColumns = `repeat(${isGrid || across.length <= 10 ? across.length : Math.ceil(across.length / 2)}, minmax(0, 1fr))`;
    this.strip.replaceChildren();
    this.tiles = cells.map((cell, place) => {
      const tile = element("div", this.strip, { role: "option", className: place === suggested ? "suggested" : "", title: cell?.problem || "Click to adopt" });
      Object.assign(tile, { onpointermove: () => this.hold(place), onclick: () => this.adopt(place) });
      const label = [down[Math.floor(place / across.length)], across[place % across.length]].filter(Boolean).join(", ");
      element("canvas", tile);
      element("span", tile, { textContent: (place === suggested ? "★ " : "") + label });
      return tile;
    });
    cells.forEach((cell, place) => this.drawPicture(this.tiles[place].firstChild, cell));
    this.paint();
  }

  drawPicture(canvas, cell) {
    const { pen, width, height } = context(canvas);
    if (!cell?.picture) {
      return Object.assign(pen, { fillStyle: "#8b929c", textAlign: "center", font: `20px ${this.theme.fontFamily}` }).fillText(cell ? "✕" : "…", width / 2, height / 2);
    }
    const { blocks, colors, places = this.content.places, groups = this.content.groups } = cell.picture;
    if (blocks) {
      const image = new ImageData(blocks.length, blocks.length);
      const ink = this.theme.dark ? [140, 210, 245] : [10, 70, 140];
      blocks.forEach((shades, y) => shades.forEach((shade, x) => image.data.set([...ink, shade], 4 * (y * blocks.length + x))));
      const cells = new OffscreenCanvas(image.width, image.height);
      cells.getContext("2d").putImageData(image, 0, 0);
      const side = Math.min(width, height) - 6;
      const left = (width - side) / 2;
      pen.imageSmoothingEnabled = side < 2 * blocks.length;
      pen.drawImage(cells, left, 5, side, side);
      const sorted = groups.toSorted();
      for (let x = 0; x < side; x++) Object.assign(pen, { fillStyle: colors[sorted[Math.floor((x / side) * sorted.length)]] }).fillRect(left + x, 0, 1.5, 4);
      return;
    }
    const [[x0, x1], [y0, y1]] = places.map(extent);
    const scale = Math.min((width - 12) / (x1 - x0 || 1e-30), (height - 12) / (y1 - y0 || 1e-30));
    const size = Math.max((Math.sqrt(Math.min(width, height)) * 1.3) / groups.length ** 0.27, 1.3);
    pen.globalAlpha = 0.85;
    for (let i = 0; i < groups.length; i++) {
      const row = (i * 1000003) % groups.length;
      const [x, y] = [width / 2 + (places[0][row] - (x0 + x1) / 2) * scale, height / 2 - (places[1][row] - (y0 + y1) / 2) * scale];
      pen.fillStyle = colors[groups[row]];
      if (size < 3) pen.fillRect(x - size / 2, y - size / 2, size, size);
      else pen.beginPath(), pen.arc(x, y, 0.6 * size, 0, 7), pen.fill();
    }
  }

  draw() {
    const { place } = this;
    const cell = this.content.cells[place];
    if (!cell) return;
    this.tiles.forEach((tile, each) => (tile.ariaSelected = each === place));
    this.caption.replaceChildren();
    element("b", this.caption, { textContent: cell.title + (place === this.content.suggested ? " ★ suggested" : "") });
    element("span", this.caption, { textContent: cell.problem || cell.measures });
    this.key.replaceChildren();
    this.content.curves.forEach(({ name, values }, c) => {
      element("span", this.key, { textContent: `● ${name} ${number(values[place], 3)}`, style: `color: ${CURVES[c]}` });
    });
    this.drawPicture(this.large, cell);
    this.drawCurves();
  }

  // With two parameters, the line of the grid that is in hand is drawn in full colour.
  drawCurves() {
    const { pen, width, height } = context(this.curves);
    const { across, down, curves, suggested, name } = this.content;
    const count = across.length;
    const lowest = Math.min(0.95, ...curves.flatMap(({ values }) => [...values].filter(Number.isFinite)));
    const step = [0.02, 0.05, 0.1, 0.2, 0.5].find((each) => 1 - lowest <= 5 * each);
    const steps = Math.ceil((1 - lowest) / step);
    const floor = 1 - steps * step;
    const at = (place, value) => [36 + (((place % count) + 0.5) / count) * (width - 44), 10 + ((1 - value) / (1 - floor)) * (height - 52)];
    Object.assign(pen, { font: `${this.theme.size * 0.85}px ${this.theme.fontFamily}`, textBaseline: "middle", textAlign: "right", fillStyle: this.theme.text, strokeStyle: this.theme.grid });
    for (const level of Array.from({ length: steps + 1 }, (_, i) => Number((1 - i * step).toFixed(2)))) {
      const y = at(0, level)[1];
      line(pen, [36, y], [width - 8, y]);
      pen.fillText(level, 32, y);
    }
    pen.textAlign = "center";
    const every = Math.ceil((count * (Math.max(...across.map((label) => pen.measureText(label).width)) + 8)) / (width - 44));
    across.forEach((label, place) => place % every || pen.fillText(label, at(place, 0)[0], height - 29));
    pen.fillText(name, width / 2, height - 10);
    Object.assign(pen, { strokeStyle: "#8b929c70", lineWidth: 2 });
    line(pen, at(this.place, floor), at(this.place, 1));
    curves.forEach(({ values }, c) => {
      Object.assign(pen, { strokeStyle: CURVES[c], fillStyle: CURVES[c] });
      down.forEach((_, row) => {
        pen.globalAlpha = row === Math.floor(this.place / count) ? 1 : 0.18;
        for (let place = row * count; place < (row + 1) * count; place++) {
          if (place % count) line(pen, at(place - 1, values[place - 1]), at(place, values[place]));
          pen.beginPath(), pen.arc(...at(place, values[place]), 3, 0, 7), pen.fill();
        }
      });
    });
    if (suggested === null) return;
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#e6a100", font: "24px sans-serif" }).fillText("★", ...at(suggested, curves[0].values[suggested]));
  }
}
