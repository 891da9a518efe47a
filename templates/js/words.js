// The Words page: look up a word or a sum of words, edit its pixels, and compare it with others.

import { add, cosine, largest } from "./arithmetic.js";
import { completeWords } from "./completion.js";
import { choose, chosen, element, find, findAll, signed } from "./dom.js";
import { describeEdits, formatEdits, parseEdits, toggleEdit } from "./edits.js";
import { Problem } from "./message.js";
import { showMoved } from "./moved.js";
import { Nearest } from "./nearest.js";
import { savePicture } from "./picture.js";
import { gist, pixelBar, summaries } from "./pixels.js";
import { makeFocusable, shadowOf } from "./shadow.js";
import { readList, readState, Widget, writeState } from "./state.js";
import { readTerms, sumOf, writeTerms } from "./sums.js";
import { edited, inBasis } from "./vectors.js";
import { loadIndex, nearSpellings } from "./vocabulary.js";

const STRONGEST = 4;
const MOST_COMPARED = 24; // so that the saved picture fits in a canvas

async function readPage() {
  const { opening, mean, axes } = await loadIndex();
  return {
    word: readState("word") || opening,
    others: [...new Set(readList("with").filter(Boolean))],
    basis: readState("basis") === "axes" ? "axes" : "raw",
    ...parseEdits(readState("edits"), ["swap", "invert", "zero"], mean.length, axes),
  };
}

/** @param {HTMLElement} root */
export function start(root) {
  const [subject, status, tools] = [find(root, ".subject"), find(root, ".status"), find(root, "[data-switch=tool]")];
  const [bases, wordBox, withBox] = [find(root, "[data-switch=basis]"), find(root, "[data-box=word]"), find(root, "[data-box=with]")];
  const full = new Problem(`${MOST_COMPARED} comparisons are the most. Remove one to add another.`, { place: withBox });
  /** The first pixel of a swap, while the second is being chosen. @type {number | null} */
  let held = null;
  let compared = { state: "", problems: /** @type {Error[]} */ ([]) };
  const nearest = new Nearest(root, () => widget.redraw());
  const widget = new Widget(root, draw);

  /** A blank shadow and its key. @param {string} basis */
  function blank(basis) {
    const parts = [...document.importNode(find(root, `[data-blank=${basis}]`, HTMLTemplateElement).content, true).children];
    makeFocusable(find(parts[0], ".shadow-picture"));
    return parts;
  }

  /**
   * What was typed in a box or linked to. If a word is missing, its near spellings can be tried instead.
   * @param {string} typed @param {HTMLElement} place @param {(typed: string) => void} retry
   */
  async function read(typed, place, retry) {
    /** @param {Error} error @returns {never} */
    const fail = (error) => {
      throw new Problem(error.message, { place });
    };
    const terms = await readTerms(typed).catch(fail);
    const missing = terms.find(({ entry }) => !entry);
    if (!missing) return sumOf(terms).catch(fail);
    const choices = (await nearSpellings(missing.word).catch(() => [])).map((word) => {
      const onclick = () => retry(writeTerms(terms.map((term) => (term === missing ? { ...term, word } : term))));
      return element("button", { onclick }, element("bdi", {}, word));
    });
    const text = `“${missing.word}” is not among the explorer's words. ${root.dataset.reason}${choices.length ? " Try " : ""}`;
    throw new Problem(text, { place, choices });
  }

  async function draw() {
    const { word, others, basis, edits, problems } = await readPage();
    choose(bases, basis);
    const sum = await read(word, wordBox, showWord);
    const vector = await edited(sum.vector, edits);
    const [values, about] = await Promise.all([inBasis(vector, basis), summaries(basis)]);
    const title = edits.length ? `${sum.label}, edited` : sum.label;
    if (!subject.querySelector(`[data-basis=${basis}]`)) subject.replaceChildren(...blank(basis));
    find(subject, ".shadow-label").dataset.title = "";

    const shadow = shadowOf(find(subject, ".shadow"));
    const tool = chosen(tools);
    shadow.tool = tool === "open" ? null : { verb: held === null ? tool : `swap with ${held}`, apply: (pixel) => act(() => edit(tool, pixel)) };
    await shadow.show(values, title);
    const marked = edits.filter(({ onAxes }) => onAxes === (basis === "axes")).flatMap(({ pixels }) => pixels);
    await shadow.outline(held === null ? marked : [...marked, held], "edited");
    const doing = held !== null ? `Now choose the pixel to swap with ${held}.` : edits.length ? `Edits: ${describeEdits(edits)}.` : "";
    status.textContent = `${sum.note} ${doing}`.trim();
    for (const button of findAll(root, "[data-action=undo], [data-action=reset]")) button.toggleAttribute("disabled", !edits.length);
    const strongest = largest(values.map(Math.abs), STRONGEST);
    const bars = strongest.map((p) => pixelBar(basis, p, gist(about[p], values[p]), values[p], Math.abs(values[strongest[0]])));
    find(root, ".strongest").replaceChildren(...bars);

    await nearest.show(sum, vector, basis);
    await showMoved(root, sum.label);
    // Pictures that have not changed stay, as the reader may be pointing at one.
    const state = JSON.stringify([sum.label, edits, marked, others, basis]);
    if (state !== compared.state || compared.problems.length) {
      const first = { title, vector, values, marked };
      const outcomes = await Promise.allSettled(others.slice(0, MOST_COMPARED).map((other) => comparison(other, first, basis)));
      const rows = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
      compared = { state, problems: outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : [])) };
      find(root, ".rows").replaceChildren(...rows);
      root.dispatchEvent(new Event("redrawn", { bubbles: true }));
      find(root, ".comparisons").hidden = !rows.length;
    }
    return [...problems, ...nearest.problems, ...compared.problems, ...(others.length > MOST_COMPARED ? [full] : [])];
  }

  /**
   * @param {string} word @param {{title: string, vector: Float64Array, values: Float64Array, marked: number[]}} first
   * @param {string} basis
   */
  async function comparison(word, first, basis) {
    const { label, vector, note } = await read(word, withBox, (typed) => compare(typed, word));
    const values = await inBasis(vector, basis);
    const [own, other, difference] = [0, 1, 2].map(() => shadowOf(blank(basis)[0]));
    await own.show(first.values, first.title);
    await own.outline(first.marked, "edited");
    await other.show(values, label);
    await difference.show(add(first.values, values, -1), `${first.title} − ${/(^| )[-+] /.test(label) ? `(${label})` : label}`);
    const about = await summaries(basis);
    const notes = largest(Array.from(difference.values, Math.abs), 2).map((pixel) => {
      return element("div", {}, `${signed(difference.values[pixel])} on pixel ${pixel}: ${gist(about[pixel])}`);
    });
    difference.root.append(element("div", { className: "shadow-note" }, ...notes));
    const onclick = () => change({ with: readList("with").filter((kept) => kept !== word) });
    const remove = element("button", { onclick, ariaLabel: `Remove ${label}` }, "Remove");
    const title = [`Cosine ${cosine(first.vector, vector).toFixed(2)}`, note].filter(Boolean).join(". ");
    const heading = element("div", { className: "comparison-title" }, element("span", {}, title), remove);
    return element("div", { className: "comparison" }, heading, own.root, other.root, difference.root);
  }

  /** @param {() => Promise<void> | void} action */
  function act(action) {
    nearest.want();
    return widget.act(action);
  }

  /** @param {import("./state.js").Changes} changes */
  function change(changes) {
    return act(() => ((held = null), writeState(changes)));
  }

  /** @param {string} tool @param {number} pixel */
  async function edit(tool, pixel) {
    const { word, basis, edits } = await readPage();
    const pixels = held === null ? [pixel] : [held, pixel];
    held = tool === "swap" && held === null ? pixel : null;
    if (held !== null || pixels[0] === pixels[1]) return;
    writeState({ word, edits: formatEdits(toggleEdit(edits, { tool, pixels, onAxes: basis === "axes" })) });
  }

  const showWord = completeWords(wordBox, (typed) =>
    act(async () => {
      held = null;
      writeState({ word: (await read(typed, wordBox, showWord)).label, edits: null });
    }),
  );
  const addWord = completeWords(withBox, (typed) => compare(typed));

  /** @param {string} typed @param {string} [replaced] */
  function compare(typed, replaced) {
    return act(async () => {
      const [{ word, others }, { label }] = await Promise.all([readPage(), read(typed, withBox, addWord)]);
      const all = [...new Set([...others.filter((other) => other !== replaced), label])];
      if (all.length > MOST_COMPARED) throw full;
      writeState({ word, with: all });
    });
  }

  /** @type {Record<string, (button: HTMLElement) => void>} */
  const buttons = {
    undo: () => act(async () => writeState({ edits: formatEdits((await readPage()).edits.slice(0, -1)) })),
    reset: () => change({ edits: null }),
    save: () => widget.act(async () => savePicture(root, (await readPage()).word)),
    copy: async (button) => {
      if (!(await widget.act(() => navigator.clipboard.writeText(location.href)))) return;
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 1500);
    },
  };
  for (const [name, press] of Object.entries(buttons)) {
    const button = find(root, `[data-action=${name}]`);
    button.addEventListener("click", () => press(button));
  }
  find(root, "[data-action=copy]").hidden = !navigator.clipboard; // there is none on plain http
  bases.addEventListener("change", () => change({ basis: chosen(bases) === "axes" ? "axes" : null }));
  tools.addEventListener("change", () => change({}));
  root.addEventListener("moved", () => ((held = null), nearest.want()));
}
