// The entry point: Streamlit calls `update` whenever a view's data changes.
import { Chart } from "./chart.js";
import { Cloud } from "./cloud.js";
import { Gallery } from "./gallery.js";
import { Heatmap } from "./heatmap.js";
import { Inspector } from "./inspector.js";
import { LessonChart } from "./lesson.js";
import { Player } from "./player.js";
import { loadPlotly } from "./plotly.js";
import { Runs } from "./runs.js";
import { Slider } from "./slider.js";
import { Status } from "./status.js";
import { store } from "./store.js";
import { Sweep } from "./sweep.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";

const KINDS = {
  ...{ chart: Chart, cloud: Cloud, gallery: Gallery, heatmap: Heatmap, inspector: Inspector, lesson: LessonChart, player: Player },
  ...{ runs: Runs, slider: Slider, status: Status, sweep: Sweep, table: Table, timeline: Timeline },
};
const ARRAYS = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

function unpack(value) {
  if (Array.isArray(value)) return value.map(unpack);
  if (value === null || typeof value !== "object") return value;
  if (!value.dtype) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, unpack(item)]));
  const text = atob(value.bytes);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new ARRAYS[value.dtype](bytes.buffer);
  const [height, width] = value.shape;
  return width === undefined ? flat : Array.from({ length: height }, (_, i) => flat.subarray(i * width, (i + 1) * width));
}

export function update(component) {
  const { parentElement: host, data } = component;
  store.urls = data.urls;
  if (data.kind === "scripts") return void loadPlotly();
  store.open(data.dataset);
  if (data.kind === "answer") return store.tell("answered", data.content.turn);
  if (data.kind === "rows") {
    if (!store.rows) store.setRows(unpack(data.content));
    return;
  }
  if (host.view?.constructor !== KINDS[data.kind] || !host.view.root.isConnected) {
    host.view?.root.remove();
    host.view = new KINDS[data.kind](host);
    store.views.add(host.view);
  }
  // Streamlit calls again on most reruns, with the same content.
  const signature = data.dataset + JSON.stringify(data.content);
  host.view.component = component;
  if (signature === host.view.signature) return;
  Object.assign(host.view, { signature, dataset: data.dataset });
  host.view.show(unpack(data.content));
}
