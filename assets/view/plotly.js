// plotly.js, which is fetched early but run late: that takes most of a second, for which the points need not wait.
import { store } from "./store.js";
import { element } from "./text.js";

const whenIdle = (work) => (window.requestIdleCallback ? requestIdleCallback(work, { timeout: 500 }) : setTimeout(work)); // Safari has none
let fetching, loading;

export const fetchPlotly = () => (fetching ??= element("link", document.head, { rel: "preload", as: "script", href: store.urls.plotly }));

export const loadPlotly = () =>
  (loading ??= new Promise((resolve) => {
    // Streamlit's own copy of plotly.js may overwrite the global later, so keep ours.
    whenIdle(() => element("script", document.head, { src: store.urls.plotly, onload: () => resolve(window.Plotly) }));
  }));
