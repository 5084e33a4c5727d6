// The user's text only ever reaches the page as `textContent`.
export function element(tag, parent, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  parent?.append(made);
  return made;
}

// Undo the escaping that makes a figure's text safe for plotly.
export const unescaped = (text = "") => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export function number(value, digits = 5) {
  if (Number.isNaN(value)) return "";
  if (Number.isSafeInteger(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) > 1e15 ? rounded.toExponential() : String(rounded);
}

export const cell = ({ values, names }, row) => (names ? (names[values[row]] ?? "") : number(values[row]));
