// A slider that reports while it is dragged, one value at a time: the next goes out when the last has been drawn.
import { store } from "./store.js";
import { element } from "./text.js";

const PATIENCE = 1000; // ms; a slower answer is not waited for

export class Slider {
  constructor(host) {
    this.root = element("div", host, { className: "slider" });
    const head = element("div", this.root);
    this.title = element("span", head, { className: "name" });
    this.help = element("span", head, { className: "help", textContent: "?", ariaHidden: true });
    this.reading = element("output", head, { ariaHidden: true });
    this.input = element("input", this.root, { type: "range", min: 0 });
    this.input.onpointerdown = () => (this.held = true);
    this.input.onpointerup = this.input.onpointercancel = () => {
      this.held = false;
      if (this.sent?.held) this.send();
    };
    this.input.onchange = () => {
      this.held = false;
      this.send();
    };
    this.input.oninput = () => {
      this.label();
      if (this.held && this.content.live && !this.timer) this.send();
    };
  }

  show(content) {
    const isStale = this.content && (this.held || content.turn < this.sent?.turn && content.turn);
    if (isStale) return void (this.content.live = content.live);
    [this.content, this.sent] = [content, null];
    Object.assign(this.input, { max: content.stops.length - 1, value: content.place, ariaLabel: content.title, ariaDescription: content.help });
    [this.title.textContent, this.help.dataset.help] = [content.title, content.help];
    this.label();
  }

  label() {
    const { value, max } = this.input;
    this.reading.textContent = this.input.ariaValueText = this.content.labels[value];
    this.input.style.setProperty("--filled", `${(100 * value) / Math.max(max, 1)}%`);
  }

  send() {
    const moved = { value: this.content.stops[this.input.value], held: Boolean(this.held) };
    if (moved.value === this.sent?.value && moved.held === this.sent.held) return;
    this.sent = { ...moved, turn: (store.turn = Math.max(Date.now(), (store.turn ?? 0) + 1)) };
    this.component.setStateValue("moved", this.sent);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.answered(Infinity), PATIENCE);
  }

  answered(turn) {
    if (!this.timer || turn < this.sent?.turn) return;
    clearTimeout(this.timer);
    this.timer = 0;
    if (this.held && this.content.live) this.send();
  }
}
