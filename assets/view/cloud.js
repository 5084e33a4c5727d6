// A plotly scatter figure in 2D or 3D, drawn on a plain canvas. Unlike plotly's own drawing this needs no WebGL,
// so any number of clouds fit on a page, and it is quick enough to glide and to lasso in 3D.
import { drawBox, drawGrid, line } from "./axes.js";
import { drawLegend, extent, outline, readMarks } from "./marks.js";
import { HOME, store } from "./store.js";
import { element } from "./text.js";
import { showTip } from "./tooltip.js";
import { View } from "./view.js";

const MANY = 20000; // beyond this, marks are plain squares in no order of depth

export class Cloud extends View {
  constructor(host) {
    super(host, "cloud");
    this.canvas = element("canvas", this.root, { role: "img", ariaLabel: "Scatter plot" });
    this.legend = element("div", this.root, { className: "legend" });
    this.tool("reset", "Reset the view", () => this.reset(true));
    this.buttons = {
      move: this.tool("move", "Drag to turn or pan; scroll to zoom", () => this.use("move")),
      lasso: this.tool("lasso", "Drag to select; hold Ctrl to add. Shift swaps the two tools.", () => this.use("lasso")),
    };
    this.follow({
      hover: (event, x, y) => showTip(event, this.rowAt(x, y)),
      click: (event, x, y) => this.choose([this.rowAt(x, y)].filter((row) => row >= 0), event),
      drag: (event, path) => this.drag(event, path),
      drop: (event) => {
        const lasso = this.lasso;
        this.lasso = null;
        if (lasso) this.choose(this.rowsInside(lasso), event);
      },
    });
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      const factor = Math.min(Math.max(Math.exp(-event.deltaY / 500), 0.5 / this.zoom), 1e4 / this.zoom);
      if (!this.solid) this.pan = this.at(event).map((place, a) => (this.pan[a] + this.centre[a] - place) * factor + place - this.centre[a]);
      this.zoom *= factor;
      this.paint();
    };
  }

  show(figure) {
    const before = this.shown === this.dataset ? this.screen : null;
    const wasSolid = this.solid;
    this.marks = readMarks(figure);
    this.solid = this.marks.position.length === 3;
    this.axes = ["xaxis", "yaxis", "zaxis"].slice(0, this.marks.position.length).map((name) => (figure.layout.scene ?? figure.layout)[name]);
    const captions = figure.layout.annotations;
    const tight = this.marks.position.map((values, a) => extent([...extent(values), ...captions.map((caption) => caption["xy"[a]])]));
    this.stretched = !this.solid && !figure.layout.yaxis.scaleanchor;
    const widest = Math.max(...tight.map(([low, high]) => high - low));
    const margins = tight.map(([low, high]) => 0.04 * ((this.stretched ? high - low : widest) || 1));
    this.ranges = tight.map(([low, high], a) => [low - margins[a], high + margins[a]]);
    if (!before || wasSolid !== this.solid) {
      this.reset(false);
      this.use(this.solid ? "move" : "lasso");
    }
    [this.from, this.shown, this.screen] = [before, this.dataset, null];
    if (before && this.marks.count <= MANY) this.startGlide();
    super.show(figure);
  }

  // As plotly draws it. It has no vector drawing in 3D, so a `flat` figure has the points as they are on the screen.
  figure(flat) {
    const { data, layout } = this.content;
    const marks = data.filter((trace) => trace.mode === "markers");
    if (!this.solid) return { data: marks.map((trace) => ({ ...trace, type: "scatter" })), layout };
    if (!flat) return { data: marks, layout };
    const seen = (trace, a) => Array.from(trace.customdata, (row) => this.screen[a][row]);
    const axes = { scene: undefined, xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x", autorange: "reversed" } };
    return { data: marks.map((trace) => ({ ...trace, type: "scatter", x: seen(trace, 0), y: seen(trace, 1) })), layout: { ...layout, ...axes } };
  }

  use(tool) {
    this.toolName = tool;
    for (const [name, button] of Object.entries(this.buttons)) button.ariaPressed = name === tool;
    this.canvas.style.cursor = tool === "lasso" ? "crosshair" : "grab";
  }

  reset(camera) {
    [this.zoom, this.pan] = [1, [0, 0]];
    if (!camera) return;
    if (this.solid) store.camera = { ...HOME };
    store.tell("turned");
    this.paint();
  }

  turned() {
    if (this.solid) this.paint();
  }

  drag(event, path) {
    const [dx, dy] = [0, 1].map((a) => path.at(-1)[a] - path.at(-2)[a]);
    if (this.lasso || (this.toolName === "lasso") !== event.shiftKey) this.lasso = path;
    else if (this.solid) {
      store.camera = { yaw: store.camera.yaw + dx / 120, pitch: Math.min(Math.max(store.camera.pitch + dy / 120, -1.57), 1.57) };
      store.tell("turned");
    } else this.pan = [this.pan[0] + dx, this.pan[1] + dy];
    this.paint();
  }

  arrange() {
    drawLegend(this.legend, this.content, this.theme.text, (rows, event) => this.choose(rows, event));
    const ruled = this.axes[0].visible && !this.solid;
    const right = this.width - 10 - this.legend.offsetWidth;
    this.area = { left: ruled ? 58 : 10, right, top: ruled && !this.stretched ? 10 : 26, bottom: this.height - (ruled ? 38 : 8) };
    this.centre = [(this.area.left + right) / 2, this.solid ? this.height / 2 - 12 : (this.area.top + this.area.bottom) / 2];
    this.paint();
  }

  // Screen x, screen y and nearness as linear functions of the data, with one scale for all axes unless stretched.
  projection() {
    const { yaw, pitch } = store.camera;
    const [c, s, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
    const turn = this.solid ? [[c, -s, 0], [-s * sp, -c * sp, -cp], [-s * cp, -c * cp, sp]] : [[1, 0], [0, -1], [0, 0]];
    const [x, y, z] = this.ranges.map(([low, high]) => high - low);
    const [width, height] = [this.area.right - this.area.left, this.area.bottom - this.area.top];
    const across = Math.hypot(x, y);
    const fit = this.solid ? Math.min((width - 85) / across, (height - 14) / (0.94 * z + 0.34 * across)) : Math.min(width / x, height / y);
    const matrix = turn.map((row) => row.map((part, a) => part * (this.stretched ? [width / x, height / y][a] : fit) * this.zoom * (this.axes[a].autorange === "reversed" ? -1 : 1)));
    const middle = this.ranges.map(([low, high]) => (low + high) / 2);
    const origin = [this.centre[0] + this.pan[0], this.centre[1] + this.pan[1], 0];
    return { matrix, middle, origin };
  }

  place({ matrix, middle, origin }) {
    const share = this.glide();
    this.screen = matrix.map((weights, s) => {
      const places = new Float32Array(this.marks.count).fill(origin[s]);
      this.marks.position.forEach((values, a) => {
        for (let row = 0; row < places.length; row++) places[row] += weights[a] * (values[row] - middle[a]);
      });
      return share < 1 && this.from ? places.map((place, row) => this.from[s][row] * (1 - share) + place * share) : places;
    });
  }

  draw() {
    const pen = Object.assign(this.pen(), { fillStyle: this.theme.text, strokeStyle: this.theme.grid, textAlign: "center" });
    const projection = this.projection();
    const { matrix, middle, origin } = projection;
    const project = (point) => matrix.map((weights, s) => weights.reduce((sum, weight, a) => sum + weight * (point[a] - middle[a]), origin[s]));
    const unproject = (...places) => places.map((place, a) => middle[a] + (place - origin[a]) / matrix[a][a]);
    if (this.solid) drawBox(pen, this.axes, this.ranges, project);
    else drawGrid(pen, this.axes, this.area, project, unproject);
    for (const { x, y, text } of this.content.layout.annotations) pen.fillText(text, ...project([x, y]).slice(0, 2));
    this.place(projection);
    pen.save();
    if (!this.solid) {
      pen.beginPath();
      pen.rect(this.area.left, 0, this.area.right - this.area.left + 6, this.area.bottom + 2);
      pen.clip();
    }
    this.drawRules(pen, project);
    const lines = this.content.data.filter((trace) => trace.mode === "lines");
    for (const trace of lines) if (trace.line.width < 1) this.drawLines(pen, trace);
    this.drawMarks(pen);
    for (const trace of lines) if (trace.line.width >= 1) this.drawLines(pen, trace);
    pen.restore();
    Object.assign(pen, { textAlign: "left" }).fillText(lines.map((trace) => trace.name).join(" ").trim(), 8, 14, this.width - 120);
    if (this.lasso) {
      pen.beginPath();
      for (const corner of this.lasso) pen.lineTo(...corner);
      Object.assign(pen, { fillStyle: "#2b8bcb28", strokeStyle: "#2b8bcb", lineWidth: 1.5 }).fill("evenodd");
      pen.stroke();
    }
  }

  drawRules(pen, project) {
    const { left, right, top, bottom } = this.area;
    pen.save();
    for (const { x0, y0, yref, line: look } of this.content.layout.shapes ?? []) {
      const [x, y] = project([x0, y0]);
      Object.assign(pen, { strokeStyle: look.color, lineWidth: 1.5 }).setLineDash([5, 4]);
      yref === "paper" ? line(pen, [x, top], [x, bottom]) : line(pen, [left, y], [right, y]);
    }
    pen.restore();
  }

  // `customdata` holds two rows and a gap for each line.
  drawLines(pen, { customdata: rows, line: look }) {
    const [xs, ys] = this.screen;
    pen.save();
    Object.assign(pen, { globalAlpha: 1, strokeStyle: look.color, lineWidth: look.width, lineCap: look.width < 1 ? "butt" : "round" });
    for (let i = 0; i < rows.length; i += 3) line(pen, [xs[rows[i]], ys[rows[i]]], [xs[rows[i + 1]], ys[rows[i + 1]]]);
    pen.restore();
  }

  drawMarks(pen) {
    const { count, styles, style, ringed } = this.marks;
    const radius = this.marks.radius * (this.content.data[0].line?.width < 1 ? 0.7 : 1) * Math.min(Math.max(Math.sqrt(this.height / 420), 0.8), 1.6);
    const [xs, ys, nearness] = this.screen;
    // Rows are often sorted by class, so in 2D a fixed shuffle keeps the last class from covering the others.
    const order = Uint32Array.from({ length: count }, (_, i) => (i * 1000003) % count);
    if (this.solid && count <= MANY) order.sort((a, b) => nearness[a] - nearness[b]);
    let inked = -1;
    const mark = (row, size) => {
      if (style[row] !== inked) pen.fillStyle = styles[(inked = style[row])].color;
      if (count > MANY && size <= radius) return pen.fillRect(xs[row] - size, ys[row] - size, 2 * size, 2 * size);
      outline(pen, styles[inked].symbol, xs[row], ys[row], size);
      pen.fill();
    };
    const { mask, selected } = store;
    pen.globalAlpha = mask ? (selected.length > 2 ? 0.13 : 0.35) : 0.85;
    for (const row of order) if (!mask?.[row]) mark(row, radius);
    pen.strokeStyle = this.theme.text;
    for (const row of ringed) {
      pen.globalAlpha = (mask && !mask[row] ? 0.1 : 0.6) * Math.min(1, Math.sqrt(150 / ringed.length)); // many would blot out the colours
      outline(pen, "circle", xs[row], ys[row], radius + 1.5);
      pen.stroke();
    }
    if (!mask) return;
    pen.globalAlpha = 1;
    const links = store.links();
    for (const { row, weight } of links) {
      pen.lineWidth = 0.4 + 1.8 * Math.abs(weight / links[0].weight);
      line(pen, [xs[selected[0]], ys[selected[0]]], [xs[row], ys[row]]);
      mark(row, radius + 1);
    }
    pen.lineWidth = 1;
    for (const row of store.company()?.nearest.rows ?? []) {
      mark(row, radius);
      outline(pen, "circle", xs[row], ys[row], radius + 2.5);
      pen.setLineDash([2, 2]);
      pen.stroke();
      pen.setLineDash([]);
    }
    const few = selected.length <= 10;
    pen.lineWidth = 1.5;
    for (const row of order) {
      if (!mask[row]) continue;
      mark(row, few ? radius + 3 : radius);
      if (few) pen.stroke();
    }
  }

  rowAt(x, y) {
    let [best, least] = [-1, 12 ** 2];
    this.screen?.[0].forEach((place, row) => {
      const square = (place - x) ** 2 + (this.screen[1][row] - y) ** 2;
      if (square < least) [best, least] = [row, square];
    });
    return best;
  }

  rowsInside(lasso) {
    // Filling the shape once and looking each point up takes the same time however long the lasso is.
    const pen = new OffscreenCanvas(this.width, this.height).getContext("2d", { willReadFrequently: true });
    for (const corner of lasso) pen.lineTo(...corner);
    pen.fill("evenodd");
    const { data, width } = pen.getImageData(0, 0, this.width, this.height);
    const rows = [];
    this.screen[0].forEach((x, row) => {
      if (x >= 0 && x < width && data[4 * (Math.floor(this.screen[1][row]) * width + Math.floor(x)) + 3] > 127) rows.push(row);
    });
    return rows;
  }
}
