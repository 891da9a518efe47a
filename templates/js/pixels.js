// What the report knows about the pixels of a basis: their names, top words and pages.

import { load, reportUrl } from "./data.js";

/**
 * An end is `null` where its words are folded.
 * @typedef {{name: string | null, high: string[] | null, low: string[] | null}} Summary
 */

export const FOLDED = "folded: sexual words or slurs";

/** @param {string} basis @returns {Promise<Summary[]>} */
export function summaries(basis) {
  return load(`explore/${basis}/pixels.json`);
}

/** @param {string} basis @param {number} pixel */
export function pixelTitle(basis, pixel) {
  return `${{ axes: "Axis", tagger: "Tagger dimension" }[basis] ?? "Dimension"} ${pixel}`;
}

/** A pixel's name, or else the top words on the side of `value`. @param {Summary} summary */
export function gist({ name, high, low }, value = 1) {
  return (value >= 0 && name) || ((value < 0 ? low : high)?.join(", ") ?? FOLDED);
}

/** @param {string} basis @param {number} pixel */
export function pixelUrl(basis, pixel) {
  return reportUrl(`explore/dimensions/?basis=${basis}&pixel=${pixel}`).href;
}
