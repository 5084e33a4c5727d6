// A video's shots along a time axis, under a key frame of each.
import { store } from "./store.js";
import { element } from "./text.js";
import { drawImage, showTip } from "./tooltip.js";
import { View } from "./view.js";

const [MARGIN, BAND, TICKS, FAN] = [12, 18, 22, 16]; // px

export class Timeline extends View {
  constructor(host) {
    super(host, "timeline");
    this.canvas = element("canvas", this.root, { role: "img", ariaLabel: "Shots and their key frames" });
    const range = (from, to) => Array.from({ length: Math.abs(to - from) + 1 }, (_, i) => Math.min(from, to) + i);
    this.follow({
      hover: (event, x, y) => showTip(event, y < this.top - FAN ? (this.shotAt(x)?.key ?? -1) : this.frameAt(x)),
      click: (event, x, y) => {
        const shot = this.shotAt(x);
        this.choose(y >= this.top - FAN ? [this.frameAt(x)] : shot ? range(shot.start, shot.stop - 1) : [], event);
      },
      drag: () => {},
      drop: (event, path) => this.choose(range(this.frameAt(path[0][0]), this.frameAt(path.at(-1)[0])), event),
    });
  }

  arrange() {
    this.paint();
  }

  frameAt(x) {
    return Math.max(Math.min(Math.floor((x - MARGIN) / this.step), this.content.values.length - 1), 0);
  }

  shotAt(x) {
    return this.shown?.[Math.floor((x - MARGIN) / this.slot)];
  }

  draw() {
    if (!store.rows?.sheet) return;
    const { values, colors, shots } = this.content;
    const [pen, room, { sheet, numbers }] = [this.pen(), this.width - 2 * MARGIN, store.rows];
    [this.step, this.top] = [room / values.length, this.height - BAND - TICKS];
    const place = (frame) => MARGIN + frame * this.step;
    values.forEach((group, frame) => {
      pen.globalAlpha = store.mask && !store.mask[frame] ? 0.25 : 1;
      Object.assign(pen, { fillStyle: colors[group] }).fillRect(Math.floor(place(frame)), this.top, Math.floor(place(frame + 1)) - Math.floor(place(frame)), BAND);
    });
    // Where there are too many shots for a key frame each, the longest get one.
    const longest = shots.toSorted((a, b) => b.stop - b.start - (a.stop - a.start)).slice(0, room / 56);
    this.shown = longest.sort((a, b) => a.start - b.start);
    this.slot = room / this.shown.length;
    const scale = Math.min((this.slot - 8) / sheet.width, (this.top - FAN - MARGIN) / sheet.height);
    const [width, height] = [sheet.width * scale, sheet.height * scale];
    this.shown.forEach(({ start, stop, key }, i) => {
      const [x, bottom] = [MARGIN + (i + 0.5) * this.slot - width / 2, this.top - FAN];
      pen.fillStyle = pen.strokeStyle = colors[values[key]];
      pen.beginPath();
      for (const corner of [[x, bottom], [x + width, bottom], [place(stop), this.top], [place(start), this.top]]) pen.lineTo(...corner);
      Object.assign(pen, { globalAlpha: 0.25 }).fill();
      pen.globalAlpha = store.mask && !store.mask.subarray(start, stop).includes(1) ? 0.3 : 1;
      drawImage(pen, key, x, bottom - height, width, height);
      Object.assign(pen, { lineWidth: 2.5 }).strokeRect(x, bottom - height, width, height);
    });
    let free = 0;
    Object.assign(pen, { globalAlpha: 1, fillStyle: this.theme.text });
    for (const { start } of shots) {
      const label = `${start ? "" : "frame "}${numbers[start]}`;
      if (place(start) < free) continue;
      pen.fillRect(Math.floor(place(start)), this.top, 1, BAND + 6);
      pen.fillText(label, Math.min(place(start) + 4, this.width - pen.measureText(label).width - 2), this.height - TICKS / 2);
      free = place(start) + pen.measureText(label).width + 10;
    }
  }
}
