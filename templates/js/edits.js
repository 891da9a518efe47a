// Edits to pixels, and their form in a URL, such as `swap-105-140_zero-a12` (a: an axis).

/** @typedef {{tool: string, pixels: number[], onAxes?: boolean}} Edit */

const EDIT = /^(?:(zero|invert|copy)-(a?)(\d+)|(swap)-(a?)(\d+)-(\d+))$/;

/** @param {Edit[]} edits */
export function formatEdits(edits) {
  return edits.map(({ tool, pixels, onAxes }) => `${tool}-${onAxes ? "a" : ""}${pixels.join("-")}`).join("_");
}

/** @param {Edit[]} edits */
export function describeEdits(edits) {
  return edits.map(({ tool, pixels, onAxes }) => `${tool} ${onAxes ? "axis " : ""}${pixels.join(" and ")}`).join(", ");
}

/**
 * Edits that are mistyped or name no pixel are left out, each with a problem that says so.
 * @param {string | null} text @param {string[]} tools @param {number} dimensions
 */
export function parseEdits(text, tools, dimensions, axes = 0) {
  const [edits, problems] = [/** @type {Edit[]} */ ([]), /** @type {Error[]} */ ([])];
  for (const part of (text ?? "").split("_").filter(Boolean)) {
    const [, tool, axis, ...numbers] = EDIT.exec(part)?.filter((group) => group !== undefined) ?? [];
    const pixels = numbers.map(Number);
    if (tools.includes(tool) && pixels.every((pixel) => pixel < (axis ? axes : dimensions))) edits.push({ tool, pixels, onAxes: Boolean(axis) });
    else problems.push(new Error(`The link's edit “${part}” does not fit this picture, so it is left out.`));
  }
  return { edits, problems };
}

/** The edits with one more; or with one fewer, if it repeats the pixel's last. @param {Edit[]} edits @param {Edit} edit */
export function toggleEdit(edits, edit) {
  const last = edits.findLast((old) => old.onAxes === edit.onAxes && old.pixels.some((p) => edit.pixels.includes(p)));
  const repeats = last?.tool === edit.tool && last.pixels.every((pixel) => edit.pixels.includes(pixel));
  return repeats ? edits.filter((old) => old !== last) : [...edits, edit];
}

/** @param {Float64Array} values @param {Edit} edit @param {Float64Array} source of a copy */
export function applyEdit(values, { tool, pixels: [first, second] }, source = values) {
  const edited = values.slice();
  if (tool === "swap") [edited[first], edited[second]] = [values[second], values[first]];
  else edited[first] = { zero: 0, invert: -values[first] }[tool] ?? source[first];
  return edited;
}
