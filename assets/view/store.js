// What all views share: the rows, the selection and the camera. It outlives reruns and page changes.
import { unpack } from "./unpack.js";

export const HOME = { yaw: 0.5, pitch: 0.35 };

export const store = {
  views: new Set(),

  // Streamlit also calls the views that an interrupted run left behind, with a dataset opened earlier.
  open(dataset, since) {
    if (since < this.since) return;
    this.since = since;
    if (dataset === this.dataset) return;
    Object.assign(this, { dataset, address: null, rows: null, points: null, selected: [], mask: null, camera: { ...HOME } });
  },

  async fetchRows(address) {
    if (address === this.address) return;
    this.address = address;
    const isWanted = () => address === this.address && !this.rows;
    while (isWanted()) {
      const response = await fetch(new URL(address, document.baseURI)).catch(() => null);
      if (response?.status === 404) return; // the server has moved on, and will send a newer address
      const rows = await response?.json().catch(() => null);
      if (rows && isWanted()) this.setRows(unpack(rows));
      if (!rows) await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  },

  setRows(rows) {
    this.rows = rows;
    if (rows.sheet) {
      const image = Object.assign(new Image(), { src: rows.sheet.url });
      image.decode().then(() => createImageBitmap(image)).then((bitmap) => {
        rows.sheet.image = bitmap;
        this.tell("paint");
      });
    }
    this.tell("paint");
  },

  // `origin` is the view where the choice was made; it does not rearrange itself under the pointer.
  select(rows, origin, { add = false } = {}) {
    if (!this.rows) return;
    this.selected = [...new Set(add ? [...this.selected, ...rows] : rows)];
    this.mask = this.selected.length ? new Uint8Array(this.rows.numbers.length) : null;
    for (const row of this.selected) this.mask[row] = 1;
    this.tell("selected", origin);
  },

  // The points that rebuild the one selected row, and its nearest ones, once Python has sent them.
  company() {
    const company = this.points?.company;
    return this.selected.length === 1 && company?.row === this.selected[0] ? company : null;
  },

  links() {
    const { rows = [], values } = this.company()?.links ?? {};
    return Array.from(rows, (row, i) => ({ row, weight: values[i] }));
  },

  nameOf(row) {
    const column = this.rows.meta.find(({ naming, names }) => naming && names);
    return column?.names[column.values[row]] ?? "";
  },

  tell(event, origin) {
    for (const view of this.views) {
      if (!view.root.isConnected) {
        view.dispose?.();
        this.views.delete(view);
      } else if (view.dataset === this.dataset) view[event]?.(origin);
    }
  },
};

addEventListener("keydown", (event) => event.key === "Escape" && store.mask && store.select([]));
