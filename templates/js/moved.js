// In a report with a second embedding: the open item's neighbours in both.

import { load } from "./data.js";
import { element, find, findAll } from "./dom.js";
import { inPieces } from "./explicit.js";

/** @param {HTMLElement} root @param {string} label */
export async function showMoved(root, label) {
  const [card] = findAll(root, "[data-moved]");
  if (!card) return;
  const file = [...label].reduce((sum, letter) => sum + Number(letter.codePointAt(0)), 0) % Number(card.dataset.moved);
  /** Every second piece of a neighbour is explicit. @type {[string, number, number, string[][], string[][]][]} */
  const entries = await load(`compare/items/${file}.json`);
  const [, distance, overlap, ...lists] = entries.find(([own]) => own === label) ?? [label, NaN, NaN, [], []];
  find(card, ".moved-by").textContent = Number.isNaN(distance)
    ? "It is not among the items that were compared."
    : `It keeps ${Math.round(100 * overlap)}% of its ten nearest, and moved by ${distance.toFixed(2)}, where 1 means that the old neighbours are now as far as any item.`;
  findAll(card, "ol").forEach((list, side) => {
    list.replaceChildren(...lists[side].map((near) => element("li", {}, element("bdi", {}, ...inPieces(near)))));
  });
  card.hidden = false;
}
