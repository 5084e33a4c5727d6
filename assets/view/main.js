// The entry point: Streamlit calls `update` whenever a view's data changes.
import { Chart } from "./chart.js";
import { Cloud } from "./cloud.js";
import { Gallery } from "./gallery.js";
import { Heatmap } from "./heatmap.js";
import { Inspector } from "./inspector.js";
import { LessonChart } from "./lesson.js";
import { Player } from "./player.js";
import { fetchPlotly, loadPlotly } from "./plotly.js";
import { Runs } from "./runs.js";
import { Slider } from "./slider.js";
import { Status } from "./status.js";
import { store } from "./store.js";
import { Sweep } from "./sweep.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";
import { unpack } from "./unpack.js";

const KINDS = {
  ...{ chart: Chart, cloud: Cloud, gallery: Gallery, heatmap: Heatmap, inspector: Inspector, lesson: LessonChart, player: Player },
  ...{ runs: Runs, slider: Slider, status: Status, sweep: Sweep, table: Table, timeline: Timeline },
};

export function update(component) {
  const { parentElement: host, data } = component;
  store.urls = data.urls;
  if (data.kind === "scripts") return void fetchPlotly();
  if (data.kind === "answer") {
    loadPlotly(); // if this page has no chart, the next one will
    return store.views.forEach((view) => view.answered?.(data.content.turn));
  }
  store.open(data.dataset, data.since);
  if (host.view?.constructor !== KINDS[data.kind] || !host.view.root.isConnected) {
    host.view?.root.remove();
    host.view = new KINDS[data.kind](host);
    store.views.add(host.view);
  }
  // Streamlit calls again on most reruns, with the same content.
  const signature = data.since + JSON.stringify(data.content);
  host.view.component = component;
  if (signature === host.view.signature) return;
  Object.assign(host.view, { signature, dataset: data.dataset });
  host.view.show(unpack(data.content));
}
