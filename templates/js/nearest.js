// The Words page's list of nearest words. All vectors are fetched only once the reader has acted.

import { bar, element, find, withProgress } from "./dom.js";
import { hidden } from "./explicit.js";
import { Problem } from "./message.js";
import { wordUrl } from "./pixels.js";
import { loadSearch } from "./vectors.js";
import { loadIndex } from "./vocabulary.js";

const WANTED = `shadows-vectors ${import.meta.url}`;
/** It outlasts the page, so that Back finds it. @type {import("./vectors.js").Search | undefined} */
let search;

/** Whether the reader has asked for the vectors in this tab. @param {boolean} asking */
function wanted(asking) {
  try {
    if (asking) sessionStorage.setItem(WANTED, "yes");
    return Boolean(sessionStorage.getItem(WANTED));
  } catch {
    return asking; // storage is turned off
  }
}

export class Nearest {
  /** @param {HTMLElement} root @param {() => void} redraw */
  constructor(root, redraw) {
    this.root = root;
    this.redraw = redraw;
    this.wanted = wanted(false);
    this.loading = false;
    /** Of the last try to load the vectors. @type {Problem[]} */
    this.problems = [];
    /** The unedited word's list, kept so that an edit costs one search. */
    this.before = { label: "", list: /** @type {import("./vocabulary.js").Neighbour[] | undefined} */ (undefined) };
    find(root, "[data-action=search]").addEventListener("click", () => (this.want(), redraw()));
  }

  want() {
    this.wanted = wanted(true);
    this.problems = [];
  }

  /** @param {import("./sums.js").Sum} sum @param {Float64Array} vector after the edits @param {string} basis */
  async show({ label, vector: original, ownRows }, vector, basis) {
    const index = await loadIndex();
    if (this.before.label !== label || !this.before.list) {
      this.before = { label, list: label === index.opening ? index.nearest : search?.(original, ownRows) };
    }
    const before = this.before.list;
    const list = vector === original ? before : search?.(vector, ownRows);
    if (!list && this.wanted && !this.loading) this.load();
    find(this.root, "[data-action=search]").hidden = Boolean(list) || this.loading;
    find(this.root, ".download-note").hidden = Boolean(list);

    const items = (list ?? []).map(({ word, cosine, explicit }, rank) => {
      const link = element("a", { href: wordUrl(word, basis) }, element("bdi", {}, word));
      const item = bar(explicit ? hidden(word, link) : link, cosine, cosine.toFixed(2));
      const earlier = before?.findIndex((old) => old.word === word) ?? rank;
      const move = earlier < 0 ? "new" : `${earlier > rank ? "↑" : "↓"}${Math.abs(earlier - rank)}`;
      if (earlier !== rank) item.firstElementChild?.append(" ", element("small", {}, move));
      return item;
    });
    const none = vector.some(Boolean) ? "None: there is no other word." : "None: every pixel is zero.";
    find(this.root, ".nearest").replaceChildren(list?.length === 0 ? element("p", {}, none) : element("ol", { className: "bars" }, ...items));
  }

  async load() {
    this.loading = true;
    try {
      search = await withProgress(this.root, loadSearch);
    } catch (error) {
      this.problems = [new Problem(/** @type {Error} */ (error).message, { place: find(this.root, ".fetch") })];
      this.wanted = false;
    }
    this.loading = false;
    this.redraw();
  }
}
