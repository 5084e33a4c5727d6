// Tracked points, playing, in the colours of the other views.
import { store } from "./store.js";
import { element } from "./text.js";
import { showTip } from "./tooltip.js";
import { View } from "./view.js";

const [RATE, TRAIL, MARGIN, BAR] = [15, 8, 14, 30]; // frames a second, frames, px, px

export class Player extends View {
  constructor(host) {
    super(host, "player");
    this.canvas = element("canvas", this.root, { role: "img", ariaLabel: "The tracks, playing" });
    const bar = element("div", this.root, { className: "transport" });
    this.button = element("button", bar, { onclick: () => this.play(!this.playing) });
    this.scrubber = element("input", bar, { type: "range", min: 0, step: "any", value: 0, ariaLabel: "Frame" });
    this.scrubber.oninput = () => this.play(false);
    this.counter = element("span", bar);
    this.follow({
      hover: (event, x, y) => showTip(event, this.rowAt(x, y)),
      click: (event, x, y) => this.choose([this.rowAt(x, y)].filter((row) => row >= 0), event),
      drag: (_, path) => {
        this.box = [path[0], path.at(-1)];
        this.play(false);
      },
      drop: (event) => {
        const [from, to] = this.box;
        const within = (spot) => spot.every((place, a) => (place - from[a]) * (place - to[a]) <= 0);
        this.box = null;
        this.choose([...this.spots.keys()].filter((row) => within(this.spots[row])), event);
      },
    });
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  play(playing) {
    Object.assign(this, { playing, last: performance.now() });
    this.button.textContent = playing ? "Pause" : "Play";
    this.paint();
  }

  arrange() {
    this.paint();
  }

  rowAt(x, y) {
    const gaps = (this.spots ?? []).map((spot) => Math.hypot(spot[0] - x, spot[1] - y) || Infinity);
    const nearest = gaps.reduce((best, gap, row) => (gap < gaps[best] ? row : best), 0);
    return gaps[nearest] < 12 ? nearest : -1;
  }

  draw() {
    if (!store.rows?.tracks) return;
    const { places, frames, size } = store.rows.tracks;
    const [end, now] = [frames.length - 1, performance.now()];
    this.scrubber.max = end;
    if (this.playing) this.scrubber.value = (this.scrubber.valueAsNumber + (Math.min(now - this.last, 100) * Math.min(RATE, end / 2)) / 1000) % end;
    this.last = now;
    const time = this.scrubber.valueAsNumber || 0;
    this.counter.textContent = `frame ${frames[Math.round(time)]} of ${frames[end]}`;
    const room = [this.width - 2 * MARGIN, this.height - 2 * MARGIN - BAR];
    const scale = Math.min(room[0] / size[0], room[1] / size[1]);
    const at = (track, moment) => {
      const frame = Math.max(Math.min(Math.floor(moment), end - 1), 0);
      const between = (a) => track[2 * frame + a] + (track[2 * Math.min(frame + 1, end) + a] - track[2 * frame + a]) * (moment - frame);
      return [0, 1].map((a) => MARGIN + (room[a] - size[a] * scale) / 2 + between(a) * scale);
    };
    const pen = this.pen();
    this.spots = places.map((track) => at(track, time));
    places.forEach((track, row) => {
      const strength = store.mask && !store.mask[row] ? 0.15 : 1;
      pen.fillStyle = pen.strokeStyle = this.content.colors[this.content.values[row]];
      pen.beginPath();
      for (let frame = Math.max(Math.ceil(time - TRAIL), 0); frame < time; frame++) pen.lineTo(...at(track, frame));
      pen.lineTo(...this.spots[row]);
      Object.assign(pen, { globalAlpha: 0.4 * strength }).stroke();
      pen.beginPath();
      pen.arc(...this.spots[row], 3, 0, 2 * Math.PI);
      Object.assign(pen, { globalAlpha: strength }).fill();
      if (!store.points?.wrong?.[row]) return;
      pen.beginPath();
      pen.arc(...this.spots[row], 6, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: this.theme.text }).stroke();
    });
    if (this.box) {
      const [[x, y], [right, bottom]] = this.box;
      Object.assign(pen, { globalAlpha: 1, strokeStyle: this.theme.text }).strokeRect(x, y, right - x, bottom - y);
    }
    if (this.playing && this.root.isConnected) this.paint();
  }
}
