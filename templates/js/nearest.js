// The Words page's list of nearest words. All vectors are fetched only once the reader has acted.

import { bar, element, find } from "./dom.js";
import { hidden } from "./explicit.js";
import { wordUrl } from "./pixels.js";
import { loadSearch } from "./vectors.js";
import { loadIndex } from "./vocabulary.js";

/** @typedef {{entry: import("./vocabulary.js").Entry, original: Float64Array, vector: Float64Array}} Subject */

export class Nearest {
  /** @param {HTMLElement} root @param {() => void} redraw */
  constructor(root, redraw) {
    this.root = root;
    this.redraw = redraw;
    this.wanted = false;
    this.loading = false;
    /** @type {import("./vectors.js").Search | null} */
    this.search = null;
    /** The unedited word's list, kept so that an edit costs one search. */
    this.before = { row: -1, list: /** @type {import("./vocabulary.js").Neighbour[]} */ ([]) };
    find(root, "[data-action=search]").addEventListener("click", () => {
      this.wanted = true;
      redraw();
    });
  }

  /** @param {Subject} subject @param {string} basis */
  async show({ entry, original, vector }, basis) {
    const index = await loadIndex();
    if (this.before.row !== entry.row) {
      const list = entry.word === index.opening ? index.nearest : this.search?.(original, entry.row);
      if (list) this.before = { row: entry.row, list };
    }
    const before = this.before.row === entry.row ? this.before.list : null;
    const list = vector === original ? before : this.search?.(vector, entry.row);
    if (!list && this.wanted && !this.loading) this.load();
    find(this.root, "[data-action=search]").hidden = Boolean(list) || this.loading;
    find(this.root, ".download-note").hidden = Boolean(list);

    const items = (list ?? []).map(({ word, cosine, explicit }, rank) => {
      const link = element("a", { href: wordUrl(word, basis) }, element("bdi", {}, word));
      const item = bar(explicit ? hidden(word, link) : link, cosine, cosine.toFixed(2));
      const earlier = before?.findIndex((old) => old.word === word) ?? rank;
      const move = earlier < 0 ? "new" : `${earlier > rank ? "↑" : "↓"}${Math.abs(earlier - rank)}`;
      if (earlier !== rank) item.firstElementChild?.append(element("small", {}, move));
      return item;
    });
    const content = list?.length === 0 ? element("p", {}, "None: every pixel is zero.") : element("ol", { className: "bars" }, ...items);
    find(this.root, ".nearest").replaceChildren(content);
  }

  async load() {
    const progress = find(this.root, "progress", HTMLProgressElement);
    this.loading = true;
    Object.assign(progress, { hidden: false, value: 0 });
    try {
      this.search = await loadSearch((share) => (progress.value = share));
      this.redraw();
    } catch (error) {
      find(this.root, ".problem").textContent = /** @type {Error} */ (error).message;
      find(this.root, "[data-action=search]").hidden = false;
    }
    this.loading = false;
    progress.hidden = true;
  }
}
