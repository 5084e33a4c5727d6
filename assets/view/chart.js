// A plotly figure in the page's theme.
import { loadPlotly } from "./plotly.js";
import { element } from "./text.js";
import { View } from "./view.js";

export class Chart extends View {
  constructor(host, kind = "chart") {
    super(host, kind);
    this.plot = element("div", this.root, { className: "plot" });
  }

  async arrange() {
    this.plotly = await loadPlotly();
    if (!this.root.isConnected) return;
    const { text, grid, dark, fontFamily, size } = this.theme;
    const { meta, ...layout } = structuredClone(this.content.layout);
    const data = this.content.data.map((trace) => (dark && meta?.on_dark && trace.z ? { ...trace, colorscale: meta.on_dark } : trace));
    for (const axis of [layout.xaxis, layout.yaxis]) {
      Object.assign(axis, { gridcolor: grid, linecolor: grid, fixedrange: true });
      Object.assign(axis.title, { font: { size }, standoff: 6 });
    }
    const themed = { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", font: { color: text, family: fontFamily, size } };
    const frame = { width: this.width, height: this.height, dragmode: false };
    await this.plotly.react(this.plot, data, { ...layout, ...themed, ...frame }, { displayModeBar: false, showSendToCloud: false });
    this.drawn = this.content;
    this.paint();
  }

  figure() {
    return { data: this.plot.data, layout: this.plot.layout };
  }

  paint() {
    if (this.drawn === this.content) super.paint();
  }

  draw() {}

  dispose() {
    super.dispose();
    this.plotly?.purge(this.plot);
  }
}
