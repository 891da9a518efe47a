// The Dimensions page: one view, filled from data, for every dimension and axis.

import { largest } from "./arithmetic.js";
import { load } from "./data.js";
import { choose, chosen, element, find, findAll, signed } from "./dom.js";
import { hidden, inPieces } from "./explicit.js";
import { drawHistogram } from "./histogram.js";
import { gist, pixelBar, pixelTitle, summaries, wordUrl } from "./pixels.js";
import { shadowOf } from "./shadow.js";
import { readIndex, readState, Widget, writeState } from "./state.js";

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
    const pixel = readState("pixel") === null ? largest(map.values, 1)[0] : readIndex("pixel", map.values.length);
    return { panel, map, basis: map.basis, pixel };
  }

  async function draw() {
    const { panel, map, basis, pixel } = readPage();
    choose(bases, basis);
    for (const other of panels) other.hidden = other !== panel;
    const about = await summaries(basis);
    if (menu.dataset.basis !== basis) menu.replaceChildren(...about.map((summary, at) => new Option(`${at}: ${gist(summary)}`)));
    menu.dataset.basis = basis;
    menu.selectedIndex = -1;
    if ((readState("basis") ?? basis) !== basis) throw new Error(`This report has no pixels of the kind “${readState("basis")}”. Choose one here.`);
    if (pixel === null) throw new Error(`There is no pixel “${readState("pixel")}”: these run from 0 to ${about.length - 1}. Choose one here.`);
    menu.selectedIndex = pixel;
    /** @type {View} */
    const view = (await load(`explore/${basis}/${Math.floor(pixel / perFile)}.json`))[pixel % perFile];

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
  }

  const widget = new Widget(root, draw);
  for (const button of findAll(root, "button[data-step]")) {
    button.addEventListener("click", () =>
      widget.act(() => {
        const { basis, pixel, map } = readPage();
        const count = map.values.length;
        writeState({ basis, pixel: pixel === null ? 0 : (pixel + Number(button.dataset.step) + count) % count });
      }),
    );
  }
  bases.addEventListener("change", () => widget.set({ basis: chosen(bases), pixel: null }));
  menu.addEventListener("change", () => widget.set({ basis: readPage().basis, pixel: menu.selectedIndex }));
}

/** @param {Ranked} entry @param {string} basis */
function rankedItem([value, published, label, variants, context], basis) {
  const word = [label].flat().join("");
  const text = element("bdi", {}, word);
  const link = published ? element("a", { href: wordUrl(word, basis) }, text) : text;
  const item = element("li", {}, word === label ? link : hidden(word, link), element("span", { className: "value" }, signed(value)));
  if (variants) item.append(" ", element("small", {}, "also ", ...inPieces(variants)));
  if (context) item.append(element("q", {}, ...inPieces(context)));
  return item;
}
