// A lesson's figure, whose marks grow with its type. Points in 3D are projected here, so turning them needs no WebGL.
import { Chart } from "./chart.js";

const INK = "#1b2430"; // stands for the theme's text colour
const USUAL_TYPE = 18; // px; the marks' sizes are given for this
const MANY_ENDS = 600;

function restyled(value, theme, name) {
  if (value === INK) return theme.text;
  if ((name === "size" || name === "width") && (typeof value === "number" || ArrayBuffer.isView(value))) {
    const grown = (size) => (size * theme.size) / USUAL_TYPE;
    return typeof value === "number" ? grown(value) : Array.from(value, grown);
  }
  if (Array.isArray(value)) return value.map((item) => restyled(item, theme));
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restyled(item, theme, key)]));
}

function projected({ x, y, z, ...trace }, [yaw, pitch]) {
  const [c, s] = [Math.cos(yaw), Math.sin(yaw)];
  const across = x.map((_, i) => c * x[i] - s * y[i]);
  const up = x.map((_, i) => Math.sin(pitch) * (s * x[i] + c * y[i]) + Math.cos(pitch) * z[i]);
  return { ...trace, type: "scatter", x: across, y: up };
}

// plotly makes an element of every piece of a broken line, which is slow for a graph; a shape is a single one.
function withGraphsAsShapes({ data, layout }) {
  const isGraph = ({ mode, x }) => mode === "lines" && x.length > MANY_ENDS && Number.isNaN(x[2]);
  const shapes = data.filter(isGraph).map(({ x, y, line }) => {
    const steps = Array.from(x, (_, i) => (i % 3 < 2 ? `${"ML"[i % 3]}${x[i].toFixed(6)},${y[i].toFixed(6)}` : ""));
    return { type: "path", path: steps.join(""), line, layer: "below" };
  });
  return { data: data.filter((trace) => !isGraph(trace)), layout: { ...layout, shapes: [...shapes, ...(layout.shapes ?? [])] } };
}

export class LessonChart extends Chart {
  constructor(host) {
    super(host, "lesson");
    this.plot.onpointerdown = (event) => {
      if (!this.camera || event.button) return;
      let last = event;
      const stop = new AbortController();
      const turn = (now) => {
        this.camera = [this.camera[0] + (now.clientX - last.clientX) / 150, this.camera[1] + (now.clientY - last.clientY) / 150];
        last = now;
        this.turning ||= requestAnimationFrame(() => this.arrange().then(() => (this.turning = 0)));
      };
      addEventListener("pointermove", turn, { signal: stop.signal });
      for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => stop.abort(), { signal: stop.signal });
    };
    this.plot.onclick = (event) => {
      const cell = this.content.clickable && this.cellAt(event);
      if (cell) this.component.setTriggerValue("click", cell);
    };
  }

  show(figure) {
    const home = figure.layout.meta?.camera;
    if (String(home) !== String(this.home)) this.camera = this.home = home;
    // plotly would keep the margins that the last lesson's axes needed.
    const ticked = ({ layout }) => String([layout.xaxis, layout.yaxis].map((axis) => axis && axis.visible !== false));
    if (this.given && ticked(this.given) !== ticked(figure)) this.plotly?.purge(this.plot);
    this.given = figure;
    this.plot.style.cursor = home ? "grab" : figure.clickable ? "pointer" : "";
    this.root.classList.toggle("clickable", Boolean(figure.clickable));
    super.show(figure);
  }

  cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.plot.querySelector(".nsewdrag").getBoundingClientRect();
    const [{ z }] = this.content.data;
    const cell = [((clientX - left) / width) * z[0].length, (1 - (clientY - top) / height) * z.length].map(Math.floor);
    return z[cell[1]]?.[cell[0]] === undefined ? null : cell;
  }

  arrange() {
    this.theme.size = parseFloat(getComputedStyle(this.root).fontSize);
    this.content = restyled(this.given, this.theme);
    if (this.camera) {
      const { scene, ...layout } = this.content.layout;
      const axes = { xaxis: { visible: false, title: {} }, yaxis: { visible: false, title: {}, scaleanchor: "x" } };
      this.content = { data: this.content.data.map((trace) => projected(trace, this.camera)), layout: { ...layout, ...axes } };
    }
    this.content = { ...this.content, ...withGraphsAsShapes(this.content) };
    return super.arrange();
  }
}
