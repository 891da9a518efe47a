// What the report knows about the pixels of a basis: their names, top words and pages.

import { load, reportUrl } from "./data.js";
import { bar, element, signed } from "./dom.js";

/**
 * An explicit word is `null`.
 * @typedef {{name: string | null, high: (string | null)[], low: (string | null)[]}} Summary
 */

/** @param {(string | null)[]} words */
export function listed(words) {
  const shown = words.filter((word) => word !== null);
  const count = words.length - shown.length;
  const note = count ? `(${count} hidden)` : "";
  return `${shown.join(", ")} ${note}`.trim();
}

/** @param {string} basis @returns {Promise<Summary[]>} */
export function summaries(basis) {
  return load(`explore/${basis}/pixels.json`);
}

/** @param {string} basis @param {number} pixel */
export function pixelTitle(basis, pixel) {
  return `${{ axes: "Axis", "axes-b": "B’s axis", tagger: "Tagger dimension" }[basis] ?? "Dimension"} ${pixel}`;
}

/** A pixel's name, or else the top words on the side of `value`. @param {Summary} summary */
export function gist({ name, high, low }, value = 1) {
  return (value >= 0 && name) || listed(value < 0 ? low : high);
}

/** @param {string} basis @param {number} pixel */
export function pixelUrl(basis, pixel) {
  return reportUrl(`explore/dimensions/?basis=${basis}&pixel=${pixel}`).href;
}

/** @param {string} word @param {string} basis */
export function wordUrl(word, basis) {
  return reportUrl(`explore/?${new URLSearchParams(basis === "axes" ? { word, basis } : { word })}`).href;
}

/**
 * A bar that names a pixel and links to its view.
 * @param {string} basis @param {number} pixel @param {string} text @param {number} value @param {number} scale
 */
export function pixelBar(basis, pixel, text, value, scale) {
  const link = element("a", { href: pixelUrl(basis, pixel) }, element("b", {}, String(pixel)), ` ${text}`);
  return bar(link, value / scale, signed(value));
}
