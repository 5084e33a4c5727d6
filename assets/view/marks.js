// The marks of a plotly scatter figure, one for each row.
import { element, number, unescaped } from "./text.js";

const SHADES = 64;
const CORNERS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  "triangle-up": [[0, -1.25], [1.2, 0.9], [-1.2, 0.9]],
};
CORNERS.cross = CORNERS["triangle-up"]; // plotly has no triangle in 3D

export function outline(pen, symbol, x, y, radius) {
  pen.beginPath();
  if (symbol in CORNERS) for (const [dx, dy] of CORNERS[symbol]) pen.lineTo(x + dx * radius, y + dy * radius);
  else pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.closePath();
}

function shade(scale, share) {
  const place = Math.min(share * (scale.length - 1), scale.length - 1.001);
  const [from, to] = [0, 1].map((step) => scale[Math.floor(place) + step][1].match(/\w\w/g).map((hex) => parseInt(hex, 16)));
  return `rgb(${from.map((level, i) => Math.round(level + (to[i] - level) * (place % 1)))})`;
}

export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}

// Returns each row's position and style, and the rows that get a ring.
export function readMarks(figure) {
  const traces = figure.data.filter((trace) => trace.mode === "markers");
  const filled = traces.filter((trace) => trace.marker.symbol !== "circle-open");
  const count = filled.reduce((sum, trace) => sum + trace.customdata.length, 0);
  const axes = filled[0].z ? ["x", "y", "z"] : ["x", "y"];
  const position = axes.map(() => new Float64Array(count));
  const [styles, style] = [[], new Uint16Array(count)];
  for (const trace of filled) {
    const { color, colorscale, symbol } = trace.marker;
    const [low, high] = colorscale ? extent(color) : [];
    trace.customdata.forEach((row, i) => {
      axes.forEach((axis, a) => (position[a][row] = trace[axis][i]));
      style[row] = styles.length + (colorscale ? Math.round(((color[i] - low) / (high - low || 1)) * (SHADES - 1)) : 0);
    });
    if (colorscale) for (let i = 0; i < SHADES; i++) styles.push({ color: shade(colorscale, i / (SHADES - 1)) });
    else styles.push({ color, symbol });
  }
  const ringed = traces.find((trace) => !filled.includes(trace))?.customdata ?? [];
  return { count, position, styles, style, ringed, radius: filled[0].marker.size / 2 };
}

// Fill `legend` with the figure's key. A click on an entry calls `choose` with its rows.
export function drawLegend(legend, figure, ink, choose) {
  legend.replaceChildren();
  const title = unescaped(figure.layout.legend.title.text);
  if (title) element("b", legend, { textContent: title, title });
  for (const { name, marker, customdata } of figure.data.filter((trace) => trace.mode === "markers")) {
    if (marker.colorscale && customdata.length) {
      const [low, high] = extent(marker.color);
      element("span", legend, { textContent: number(high, 3) });
      element("div", legend, { className: "ramp" }).style.background = `linear-gradient(0deg, ${marker.colorscale.map((stop) => stop[1])})`;
      element("span", legend, { textContent: number(low, 3) });
    } else if (name) {
      const entry = element("button", legend, { title: `${unescaped(name)}: select its ${customdata.length} rows` });
      entry.onclick = (event) => choose(Array.from(customdata), event);
      const pen = element("canvas", entry, { width: 24, height: 24, style: "width: 12px" }).getContext("2d");
      outline(Object.assign(pen, { fillStyle: marker.color, strokeStyle: ink, lineWidth: 2.5 }), marker.symbol, 12, 12, 9);
      marker.symbol === "circle-open" ? pen.stroke() : pen.fill();
      entry.append(unescaped(name));
    }
  }
}
