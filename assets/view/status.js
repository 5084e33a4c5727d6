// The line that says what is selected, with a box that finds rows by name.
// It also takes each result's columns in, and sends the selection out.
import { store } from "./store.js";
import { element, number } from "./text.js";

// The rows whose name or number is `text`, or else those with a name that contains it.
function rowsNamed(text) {
  const { numbers, meta } = store.rows;
  const wanted = text.trim().toLowerCase();
  const matching = (test) => {
    const columns = meta.filter(({ names }) => names).map(({ names, values }) => [names.map((name) => test(String(name).toLowerCase())), values]);
    return [...numbers.keys()].filter((row) => columns.some(([hits, values]) => hits[values[row]]));
  };
  const numbered = (values) => [...values.keys()].filter((row) => String(values[row]) === wanted.replace(/^row\s*/, ""));
  const ids = meta.filter(({ naming, names }) => naming && !names && !wanted.startsWith("row"));
  const searches = [() => matching((name) => name === wanted), () => ids.flatMap(({ values }) => numbered(values)), () => numbered(numbers), () => matching((name) => name.includes(wanted))];
  return wanted ? searches.reduce((found, search) => (found.length ? found : search()), []) : [];
}

export class Status {
  constructor(host) {
    this.root = element("div", host, { className: "view-status" });
    const box = element("input", this.root, { type: "search", placeholder: "Find a row", ariaLabel: "Find a row by name or number" });
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || !store.rows) return;
      const rows = rowsNamed(box.value);
      if (rows.length || !box.value) store.select(rows);
      else this.line.textContent = `No row is called “${box.value}”.`;
    };
    this.line = element("span", this.root, { role: "status" });
    this.clear = element("button", this.root, { textContent: "Clear", onclick: () => store.select([]) });
  }

  show(content) {
    if (this.dataset !== store.dataset) return;
    store.points = content;
    store.fetchRows(content.rows);
    const [token, rows] = content.restored ?? [];
    if (token && token !== store.restored) {
      store.restored = token;
      const { dataset } = store;
      const restore = () => dataset === store.dataset && (store.rows ? store.select([...rows]) : requestAnimationFrame(restore));
      restore();
    }
    store.tell("paint");
  }

  paint() {
    const { selected, rows } = store;
    this.root.ariaBusy = !rows;
    const links = store.links().map(({ row, weight }) => `${rows.numbers[row]} (${number(weight, 2)})`);
    let line = "Click or lasso points to inspect them.";
    if (selected.length > 1) line = `${selected.length.toLocaleString("en")} rows selected.`;
    if (selected.length === 1) line = `Row ${rows.numbers[selected[0]]} ${links.length ? `links most to ${links.join(", ")}` : "selected"}.`;
    this.line.textContent = this.line.title = line;
    this.clear.hidden = !selected.length;
  }

  selected() {
    this.paint();
    // The rerun that this causes should not compete with the highlight.
    clearTimeout(this.timer);
    const selection = { dataset: store.dataset, rows: store.selected };
    this.timer = setTimeout(() => this.component.setTriggerValue("selection", selection), selection.rows.length > 1 ? 120 : 20);
  }
}
