// What every panel has: a frame, a theme, tools, and repainting.
import { offerFormats } from "./save.js";
import { store } from "./store.js";
import { hideTip } from "./tooltip.js";
import { element } from "./text.js";

const ICONS = {
  lasso: "M5 13C1 10 3 3 10 3s9 8 2 10c-3 1-5 1-7 0m0 0c-2 2 2 2 0 5",
  move: "M10 2v16M2 10h16M8 4l2-2 2 2M8 16l2 2 2-2M4 8l-2 2 2 2M16 8l2 2-2 2",
  reset: "M3 10a7 7 0 1 0 2.5-5.4M3 2v4h4",
  save: "M10 3v10M6 9l4 4 4-4M4 17h12",
  full: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
};
const GLIDE = 350; // ms

export class View {
  constructor(host, kind, isFigure = true) {
    this.root = element("div", host, { className: `view ${kind}` });
    this.tools = element("div", this.root, { className: "tools" });
    this.tool("full", "Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen()));
    if (isFigure) this.tool("save", "Save the figure", () => offerFormats(this));
    this.observer = new ResizeObserver(() => this.refresh());
    this.observer.observe(this.root);
    this.root.addEventListener("transitionend", (event) => event.target === this.root && this.refresh());
    this.root.addEventListener("pointerleave", hideTip);
  }

  tool(icon, title, onclick) {
    const button = element("button", null, { title, onclick, ariaLabel: title });
    button.innerHTML = `<svg viewBox="0 0 20 20"><path d="${ICONS[icon]}"/></svg>`;
    this.tools.prepend(button);
    return button;
  }

  show(content) {
    this.content = content;
    this.refresh();
  }

  // Called when the content, the size or the theme has changed.
  refresh() {
    if (!this.content || !this.root.clientWidth) return;
    const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(this.root);
    const dark = Number(color.match(/\d+/)[0]) > 128;
    const size = parseFloat(fontSize) * (this.root.clientHeight > 520 ? 1.2 : 1);
    this.theme = { text: color, background: backgroundColor, grid: "#8b929c38", dark, fontFamily, size };
    [this.width, this.height] = [this.root.clientWidth, this.root.clientHeight];
    this.arrange();
  }

  // Ask for a `draw` before the next frame.
  paint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (!this.theme || this.dataset !== store.dataset) return;
      this.draw();
      this.root.dataset.selected = store.selected.length;
      this.root.dispatchEvent(new Event("viewdrawn", { bubbles: true }));
    });
  }

  selected() {
    this.paint();
  }

  startGlide() {
    this.glideStart = matchMedia("(prefers-reduced-motion: reduce)").matches ? -Infinity : performance.now();
  }

  // How far the glide has come, from 0 to 1. Asks for another frame until it is over.
  glide() {
    const time = Math.min((performance.now() - (this.glideStart ?? -Infinity)) / GLIDE, 1);
    if (time < 1) this.paint();
    return 1 - (1 - time) ** 3;
  }

  // A cleared drawing context that measures in CSS pixels.
  pen() {
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pen = this.canvas.getContext("2d", { willReadFrequently: true }); // many small marks draw faster on the CPU
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(pen, { font: `${this.theme.size}px ${this.theme.fontFamily}`, textBaseline: "middle" });
  }

  at(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  // Tell clicks from drags on the canvas. `drag` and `drop` get the path so far.
  follow({ hover, click, drag, drop }) {
    let path = null;
    let dragged = false;
    this.canvas.onpointerdown = (event) => {
      if (event.button) return;
      [path, dragged] = [[this.at(event)], false];
      this.canvas.setPointerCapture(event.pointerId);
      hideTip();
    };
    this.canvas.onpointermove = (event) => {
      const [x, y] = this.at(event);
      if (!path) return hover(event, x, y);
      dragged ||= Math.hypot(x - path[0][0], y - path[0][1]) > 4;
      if (!dragged) return;
      path.push([x, y]);
      drag(event, path);
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = (event) => {
      if (path) dragged ? drop(event, path) : click(event, ...path[0]);
      path = null;
    };
  }

  choose(rows, event) {
    store.select(rows, this, { add: event.ctrlKey || event.metaKey });
  }

  dispose() {
    this.observer.disconnect();
    hideTip();
  }
}
