// Python's arrays arrive as base64 inside JSON.
const ARRAYS = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

export function unpack(value) {
  if (Array.isArray(value)) return value.map(unpack);
  if (value === null || typeof value !== "object") return value;
  if (!value.dtype) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, unpack(item)]));
  const text = atob(value.bytes);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new ARRAYS[value.dtype](bytes.buffer);
  const [height, width] = value.shape;
  return width === undefined ? flat : Array.from({ length: height }, (_, i) => flat.subarray(i * width, (i + 1) * width));
}
