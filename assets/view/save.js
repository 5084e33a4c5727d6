// Saving a view as a file.
import { loadPlotly } from "./plotly.js";
import { store } from "./store.js";
import { element } from "./text.js";

const ON_PAPER = { paper_bgcolor: "#fff", plot_bgcolor: "#fff", font: { color: "#222" } };

async function picture(view, format) {
  if (format === "png" && view.canvas && !(view.figure && !view.solid)) {
    const copy = element("canvas", null, { width: view.canvas.width, height: view.canvas.height });
    const pen = Object.assign(copy.getContext("2d"), { fillStyle: view.theme.background });
    pen.fillRect(0, 0, copy.width, copy.height);
    pen.drawImage(view.canvas, 0, 0);
    return copy.toDataURL();
  }
  const { data, layout } = view.figure(true);
  const size = { width: view.width, height: view.height, scale: format === "png" ? 3 : 1 };
  return (await loadPlotly()).toImage({ data, layout: { ...layout, ...ON_PAPER } }, { format, ...size });
}

async function page(view) {
  const { data, layout } = view.figure(false);
  const figure = { data, layout: { ...layout, ...ON_PAPER, width: undefined, height: undefined }, config: { showSendToCloud: false } };
  const json = JSON.stringify(figure, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)).replaceAll("<", "\\u003c");
  const library = await (await fetch(store.urls.plotly)).text();
  const parts = ['<!doctype html><meta charset="utf-8"><div id="plot" style="height:95vh"></div><script>', library, `</script><script>Plotly.newPlot("plot", ${json})</script>`];
  return URL.createObjectURL(new Blob(parts, { type: "text/html" }));
}

export function offerFormats(view) {
  const open = view.root.querySelector(".formats");
  if (open) return open.remove();
  const menu = element("div", view.root, { className: "formats" });
  for (const format of view.figure ? ["svg", "png", "html"] : ["png"]) {
    const onclick = async () => {
      menu.remove();
      element("a", null, { href: await (format === "html" ? page(view) : picture(view, format)), download: `figure.${format}` }).click();
    };
    element("button", menu, { textContent: format.toUpperCase(), onclick });
  }
}
