// plotly.js, loaded when it is first needed.
import { store } from "./store.js";
import { element } from "./text.js";

let loading;
export const loadPlotly = () =>
  (loading ??= new Promise((resolve) => {
    // Streamlit's own copy of plotly.js may overwrite the global later, so keep ours.
    element("script", document.head, { src: store.urls.plotly, onload: () => resolve(window.Plotly) });
  }));
