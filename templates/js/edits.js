// Edits to pixels, and their form in a URL, such as `swap-105-140_zero-a12` (a: an axis).

/** @typedef {{tool: string, pixels: number[], onAxes?: boolean}} Edit */

const EDIT = /^(?:(zero|invert)-(a?)(\d+)|(swap)-(a?)(\d+)-(\d+))$/;

/** @param {Edit[]} edits */
export function formatEdits(edits) {
  return edits.map(({ tool, pixels, onAxes }) => `${tool}-${onAxes ? "a" : ""}${pixels.join("-")}`).join("_");
}

/**
 * Leaves out edits that are mistyped or name no pixel.
 * @param {string | null} text @param {number} dimensions @param {number} axes
 * @returns {Edit[]}
 */
export function parseEdits(text, dimensions, axes) {
  return (text ?? "").split("_").flatMap((part) => {
    const [, tool, axis, ...numbers] = EDIT.exec(part)?.filter((group) => group !== undefined) ?? [];
    const pixels = numbers.map(Number);
    const known = tool && pixels.every((pixel) => pixel < (axis ? axes : dimensions));
    return known ? [{ tool, pixels, onAxes: Boolean(axis) }] : [];
  });
}

/** The edits with one more; or with one fewer, if it repeats the pixel's last. @param {Edit[]} edits @param {Edit} edit */
export function toggleEdit(edits, edit) {
  const last = edits.findLast((old) => old.onAxes === edit.onAxes && old.pixels.some((p) => edit.pixels.includes(p)));
  const repeats = last?.tool === edit.tool && last.pixels.every((pixel) => edit.pixels.includes(pixel));
  return repeats ? edits.filter((old) => old !== last) : [...edits, edit];
}

/** @param {Float64Array} values @param {Edit} edit */
export function applyEdit(values, { tool, pixels: [first, second] }) {
  const edited = values.slice();
  if (tool === "swap") [edited[first], edited[second]] = [values[second], values[first]];
  else edited[first] = tool === "zero" ? 0 : -values[first];
  return edited;
}
