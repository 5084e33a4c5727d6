// The hovered row: its number, cluster and other columns, and its image if it has one.
import { store } from "./store.js";
import { cell, element } from "./text.js";

const tip = element("div", null, { className: "view-tip" });

export function drawImage(pen, row, x, y, width, height) {
  const { image, across, width: w, height: h } = store.rows.sheet;
  if (image) pen.drawImage(image, (row % across) * (w + 1), Math.floor(row / across) * (h + 1), w, h, x, y, width, height);
}

export function hideTip() {
  tip.remove();
}

export function showTip(event, row) {
  if (row < 0 || !store.rows) return hideTip();
  const { numbers, meta, sheet } = store.rows;
  const coloring = store.points?.coloring;
  const columns = [...(store.points?.columns ?? []), ...meta.slice(0, 5)];
  if (coloring?.title && !columns.some(({ name }) => name === coloring.title)) {
    columns.push({ name: coloring.title, values: coloring.values, names: coloring.names.length ? coloring.names : null });
  }
  const lines = columns.map((column) => `${column.name}: ${cell(column, row)}`);
  if (store.points?.wrong?.[row]) lines.push("in the wrong cluster");
  tip.replaceChildren();
  if (sheet) {
    const scale = 112 / Math.max(sheet.width, sheet.height);
    const canvas = element("canvas", tip, { width: sheet.width * scale, height: sheet.height * scale });
    drawImage(canvas.getContext("2d"), row, 0, 0, canvas.width, canvas.height);
  }
  element("div", tip, { textContent: [`row ${numbers[row]}`, ...lines].join("\n") });
  (document.fullscreenElement ?? document.body).append(tip);
  const beside = (place, size, room) => (place + size + 20 > room ? place - size - 14 : place + 14);
  tip.style.left = `${beside(event.clientX, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${beside(event.clientY, tip.offsetHeight, innerHeight)}px`;
}
