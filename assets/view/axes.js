// The axes behind a cloud of points: a grid in 2D, the three far walls of a box in 3D.
import { number, unescaped } from "./text.js";

function ticks(low, high, count) {
  const rough = (high - low) / count;
  if (!(rough > 1e-13 * Math.abs(high))) return [];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.max(Math.floor(high / step) - first + 1, 0) }, (_, i) => (first + i) * step);
}

export function line(pen, from, to) {
  pen.beginPath();
  pen.moveTo(from[0], from[1]);
  pen.lineTo(to[0], to[1]);
  pen.stroke();
}

function label(pen, text, [x, y], align, alpha, angle = 0) {
  pen.save();
  Object.assign(pen, { textAlign: align, globalAlpha: alpha }).translate(x, y);
  pen.rotate(angle);
  pen.fillText(text, 0, 0);
  pen.restore();
}

const tick = (value) => number(value, 14).replace("-", "−");

export function drawGrid(pen, axes, { left, right, top, bottom }, project, unproject) {
  const corners = [unproject(left, bottom), unproject(right, top)];
  axes.forEach((axis, a) => {
    if (!axis.visible) return;
    const [low, high] = corners.map((corner) => corner[a]).sort((p, q) => p - q);
    for (const value of ticks(low, high, a ? (bottom - top) / 50 : (right - left) / 70)) {
      const place = Math.round(project(corners[0].with(a, value))[a]) + 0.5;
      line(pen, a ? [left, place] : [place, top], a ? [right, place] : [place, bottom]);
      label(pen, tick(value), a ? [left - 4, place] : [place, bottom + 10], a ? "right" : "center", 0.7);
    }
    const middle = a ? [11, (top + bottom) / 2] : [(left + right) / 2, bottom + 26];
    label(pen, unescaped(axis.title.text), middle, "center", 1, a ? -Math.PI / 2 : 0);
  });
}

export function drawBox(pen, axes, ranges, project) {
  const middle = ranges.map(([low, high]) => (low + high) / 2);
  const byDepth = ranges.map((ends, a) => ends.toSorted((p, q) => project(middle.with(a, p))[2] - project(middle.with(a, q))[2]));
  const [far, near] = [0, 1].map((end) => byDepth.map((ends) => ends[end]));
  const centre = project(middle);
  axes.forEach((axis, a) => {
    const others = [0, 1, 2].filter((b) => b !== a);
    const [start, end] = ranges[a].map((value) => project(far.with(a, value)));
    const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
    const values = ticks(...ranges[a], Math.max(length / 38, 1.5));
    for (const value of [...ranges[a], ...values]) {
      for (const b of others) line(pen, project(far.with(a, value)), project(far.with(a, value).with(b, near[b])));
    }
    if (!axis.visible || length < 40) return;
    // Label the edge of the outline that lies lowest, or for the upright axis, furthest left.
    const edges = others.map((b) => far.with(b, near[b]).with(a, middle[a]));
    const edge = edges.sort((p, q) => (a === 2 ? project(p)[0] - project(q)[0] : project(q)[1] - project(p)[1]))[0];
    let normal = [(end[1] - start[1]) / length, (start[0] - end[0]) / length];
    if (normal[0] * (project(edge)[0] - centre[0]) + normal[1] * (project(edge)[1] - centre[1]) < 0) normal = normal.map((part) => -part);
    const outside = (point, gap) => project(point).slice(0, 2).map((place, i) => place + normal[i] * gap * (i ? 0.75 : 1.1));
    for (const value of values) label(pen, tick(value), outside(edge.with(a, value), 15), "center", 0.65);
    const slope = a === 2 ? -Math.PI / 2 : Math.atan((end[1] - start[1]) / (end[0] - start[0]));
    label(pen, unescaped(axis.title.text), outside(edge, 38), "center", 1, slope);
  });
}
