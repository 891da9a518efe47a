// The Dimensions page: one view, filled from data, for every dimension and axis.

import { largest } from "./arithmetic.js";
import { load } from "./data.js";
import { choose, chosen, element, find, findAll, keepLinksInPage, redrawing, signed } from "./dom.js";
import { hidden } from "./explicit.js";
import { drawHistogram } from "./histogram.js";
import { gist, pixelBar, pixelTitle, summaries, wordUrl } from "./pixels.js";
import { shadowOf } from "./shadow.js";
import { followState, readIndex, readState, writeState } from "./state.js";

/**
 * @typedef {string | string[]} Text in pieces if it holds explicit words, which are every second
 * @typedef {[value: number, published: boolean, word: Text, variants: Text, context: Text | null]} Ranked
 * @typedef {{name: string | null, mean: number, std: number, span: number[], counts: number[],
 *   high: Ranked[], low: Ranked[], partners: number[], ties: number[], usual_tie: number}} View
 */

/** @param {HTMLElement} root */
export function start(root) {
  const panels = findAll(root, "[data-panel]");
  const [bases, menu] = [find(root, "[data-switch=basis]"), find(root, "select", HTMLSelectElement)];
  const perFile = Number(root.dataset.viewsPerFile);

  function readPage() {
    const panel = panels.find((other) => other.dataset.panel === readState("basis")) ?? panels[0];
    const map = shadowOf(find(panel, ".shadow"));
    return { panel, map, basis: map.basis, pixel: readIndex("pixel", map.values.length) ?? largest(map.values, 1)[0] };
  }

  const redraw = redrawing(root, async () => {
    const { panel, map, basis, pixel } = readPage();
    const [about, views] = await Promise.all([summaries(basis), load(`explore/${basis}/${Math.floor(pixel / perFile)}.json`)]);
    /** @type {View} */
    const view = views[pixel % perFile];
    choose(bases, basis);
    for (const other of panels) other.hidden = other !== panel;
    if (menu.dataset.basis !== basis) menu.replaceChildren(...about.map((summary, at) => new Option(`${at}: ${gist(summary)}`)));
    menu.dataset.basis = basis;
    menu.selectedIndex = pixel;

    find(panel, ".pixel-title").textContent = pixelTitle(basis, pixel) + (view.name ? `: ${view.name}` : "");
    await map.outline([pixel], "edited");
    drawHistogram(find(panel, ".histogram"), view.counts, view.span);
    const mean = Math.abs(view.mean) < 1e-3 * view.std ? 0 : view.mean;
    find(panel, ".facts").textContent = `The mean is ${signed(mean)} and the standard deviation ${signed(view.std).replace("+", "")}.`;
    for (const end of /** @type {const} */ (["high", "low"])) {
      const entries = view[end];
      const list = element("ol", {}, ...entries.map((entry) => rankedItem(entry, basis)));
      find(panel, `[data-end=${end}]`).replaceChildren(entries.length ? list : element("p", {}, "None: the value never changes."));
    }
    const partners = view.partners.map((other, at) => pixelBar(basis, other, gist(about[other]), view.ties[at], 1));
    find(panel, ".partners").replaceChildren(...partners);
    find(panel, ".usual").textContent = view.usual_tie.toFixed(2);
  });

  /** @param {string} basis @param {number | null} pixel */
  function open(basis, pixel) {
    writeState({ basis, pixel }, { push: true });
    redraw();
  }

  for (const map of findAll(root, ".shadow").map(shadowOf)) {
    map.tool = { hint: "Click to choose", apply: (pixel) => open(map.basis, pixel) };
  }
  for (const button of findAll(root, "button[data-step]")) {
    button.addEventListener("click", () => {
      const { basis, pixel, map } = readPage();
      open(basis, (pixel + Number(button.dataset.step) + map.values.length) % map.values.length);
    });
  }
  bases.addEventListener("change", () => open(chosen(bases), null));
  menu.addEventListener("change", () => open(readPage().basis, menu.selectedIndex));
  keepLinksInPage(root, redraw);
  followState(root, redraw);
}

/** @param {Ranked} entry @param {string} basis */
function rankedItem([value, published, label, variants, context], basis) {
  const word = [label].flat().join("");
  const text = element("bdi", {}, word);
  const link = published ? element("a", { href: wordUrl(word, basis) }, text) : text;
  const item = element("li", {}, element("span", { className: "value" }, signed(value)));
  item.append(word === label ? link : hidden(word, link));
  if (variants) item.append(" ", element("small", {}, "also ", ...pieces(variants)));
  if (context) item.append(element("q", {}, ...pieces(context)));
  return item;
}

/** @param {Text} text */
function pieces(text) {
  return [text].flat().map((piece, at) => (at % 2 ? hidden(piece) : piece));
}
