// A view that scrolls, and brings the selected rows to the top unless they were chosen in it.
import { View } from "./view.js";

export class Listing extends View {
  selected(origin) {
    if (origin === this) return this.paint();
    this.scroller.scrollTop = 0;
    this.arrange();
  }
}
