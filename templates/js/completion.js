// A text box that suggests the published words. Explicit ones stay folded until they are asked for.

import { element, find } from "./dom.js";
import { earlierTerms } from "./sums.js";
import { complete } from "./vocabulary.js";

const SUGGESTIONS = 8;

/**
 * @param {HTMLElement} box made by the `word_box` macro
 * @param {(word: string) => Promise<boolean>} choose tells whether it worked; if not, the text stays
 * @returns {(word: string) => void} enters a word as if it had been typed
 */
export function completeWords(box, choose) {
  const input = find(box, "input", HTMLInputElement);
  const list = find(box, "[role=listbox]");
  let active = -1;
  let latest = 0;

  /** @param {HTMLElement[]} options */
  function offer(options) {
    const marked = list.children[active]?.textContent; // a late answer must not undo an arrow key
    latest++;
    list.replaceChildren(...options);
    options.forEach((option, at) => Object.assign(option, { id: `${list.id}-${at}`, role: "option" }));
    list.hidden = !options.length;
    input.ariaExpanded = String(!list.hidden);
    select(options.findIndex((option) => option.textContent === marked));
  }

  /** @param {number} at */
  function select(at) {
    active = at;
    [...list.children].forEach((option, place) => (option.ariaSelected = String(place === at)));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  /** @param {string} word */
  async function accept(word) {
    offer([]);
    input.value = ""; // at once, as the reader may go on typing
    if (word.trim() && !(await choose(word))) input.value ||= word;
  }

  async function update(unfolded = false) {
    const request = ++latest;
    const earlier = earlierTerms(input.value);
    const found = await complete(input.value.slice(earlier.length)).catch(() => []); // Enter will report the failure
    if (request !== latest) return;
    const entries = found.slice(0, SUGGESTIONS);
    const shown = entries.filter((entry) => unfolded || !entry.explicit);
    const options = shown.map(({ word }) => element("div", { onclick: () => accept(earlier + word) }, element("bdi", {}, word)));
    if (shown.length < entries.length) {
      const text = `Show ${entries.length - shown.length} more (sexual words or slurs)`;
      options.push(element("div", { className: "folded", onclick: () => update(true) }, text));
    }
    offer(options);
  }

  input.addEventListener("input", () => (select(-1), update()));
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  input.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (event.isComposing) return;
    if (event.key === "Escape") offer([]);
    else if (event.key === "Enter" && active >= 0) find(list, "[aria-selected=true]").click();
    else if (event.key === "Enter") accept(input.value);
    else if (event.key === "ArrowDown" && count) select((active + 1) % count);
    else if (event.key === "ArrowUp" && count) select((Math.max(active, 0) + count - 1) % count);
    else return;
    event.preventDefault();
  });
  return accept;
}
