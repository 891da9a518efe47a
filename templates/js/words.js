// The Words page: look up a word, edit its pixels, and compare it with others.

import { add, cosine, largest } from "./arithmetic.js";
import { completeWords } from "./completion.js";
import { choose, chosen, element, find, findAll, keepLinksInPage, redrawing, signed } from "./dom.js";
import { formatEdits, parseEdits, toggleEdit } from "./edits.js";
import { Nearest } from "./nearest.js";
import { savePicture } from "./picture.js";
import { gist, pixelBar, summaries } from "./pixels.js";
import { makeFocusable, shadowOf } from "./shadow.js";
import { followState, readList, readState, writeState } from "./state.js";
import { edited, inBasis, vectorOf } from "./vectors.js";
import { loadIndex, lookUp, suggest } from "./vocabulary.js";

const STRONGEST = 4;
const MOST_COMPARED = 8;

/** The URL is the only copy of the state. */
async function readPage() {
  const { opening, mean, axes } = await loadIndex();
  return {
    word: readState("word") ?? opening,
    others: readList("with").slice(-MOST_COMPARED),
    basis: readState("basis") === "axes" ? "axes" : "raw",
    edits: parseEdits(readState("edits"), mean.length, axes),
  };
}

/** @param {string} word */
async function entryOf(word) {
  const entry = await lookUp(word);
  if (entry) return entry;
  const near = await suggest(word);
  throw new Error(`“${word}” is not among the explorer's words.${near.length ? ` Try ${near.join(", ")}.` : ""}`);
}

/** @param {import("./edits.js").Edit[]} edits */
function describe(edits) {
  return edits.map(({ tool, pixels, onAxes }) => `${tool} ${onAxes ? "axis " : ""}${pixels.join(" and ")}`).join(", ");
}

/** @param {import("./vocabulary.js").Entry} entry */
function sharing({ word, alias, owner }) {
  return alias ? `“${word}” shares its vector with ${owner ? `“${owner}”` : "another word"}.` : "";
}

/** @param {HTMLElement} root */
export function start(root) {
  const [subject, status, tools] = [find(root, ".subject"), find(root, ".status"), find(root, "[data-switch=tool]")];
  const bases = find(root, "[data-switch=basis]");
  /** The first pixel of a swap, while the second is being chosen. @type {number | null} */
  let held = null;
  /** @type {(() => Promise<void>)[]} */
  const actions = [];

  /** A blank shadow and its key. @param {string} basis */
  function blank(basis) {
    const parts = [...document.importNode(find(root, `[data-blank=${basis}]`, HTMLTemplateElement).content, true).children];
    makeFocusable(find(parts[0], ".shadow-picture"));
    return parts;
  }

  const redraw = redrawing(root, async () => {
    for (const action of actions.splice(0)) await action();
    const { word, others, basis, edits } = await readPage();
    const entry = await entryOf(word);
    const original = await vectorOf(entry.row);
    const vector = await edited(original, edits);
    const [values, about] = await Promise.all([inBasis(vector, basis), summaries(basis)]);
    const title = edits.length ? `${entry.word}, edited` : entry.word;
    if (!subject.querySelector(`[data-basis=${basis}]`)) subject.replaceChildren(...blank(basis));
    choose(bases, basis);

    const shadow = shadowOf(find(subject, ".shadow"));
    const tool = chosen(tools);
    const hint = held === null ? `Click to ${tool}` : `Click to swap with ${held}`;
    shadow.tool = tool === "open" ? null : { hint, apply: (pixel) => act(() => edit(tool, pixel)) };
    await shadow.show(values, title);
    const marked = edits.filter(({ onAxes }) => onAxes === (basis === "axes")).flatMap(({ pixels }) => pixels);
    await shadow.outline(held === null ? marked : [...marked, held], "edited");
    const doing = held !== null ? `Now choose the pixel to swap with ${held}.` : edits.length ? `Edits: ${describe(edits)}.` : "";
    status.textContent = `${sharing(entry)} ${doing}`.trim();
    for (const button of findAll(root, "[data-action=undo], [data-action=reset]")) button.toggleAttribute("disabled", !edits.length);
    const strongest = largest(values.map(Math.abs), STRONGEST);
    const bars = strongest.map((p) => pixelBar(basis, p, gist(about[p], values[p]), values[p], Math.abs(values[strongest[0]])));
    find(root, ".strongest").replaceChildren(...bars);

    await nearest.show({ entry, original, vector }, basis);
    const compared = await Promise.allSettled(others.map((other) => comparison(other, { title, vector, values }, basis)));
    const rows = compared.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
    find(root, ".rows").replaceChildren(...rows);
    root.dispatchEvent(new Event("redrawn", { bubbles: true }));
    find(root, ".comparisons").hidden = !rows.length;
    for (const outcome of compared) if (outcome.status === "rejected") throw outcome.reason;
  });
  const nearest = new Nearest(root, redraw);

  /**
   * @param {string} word @param {{title: string, vector: Float64Array, values: Float64Array}} first
   * @param {string} basis
   */
  async function comparison(word, first, basis) {
    const entry = await entryOf(word);
    const vector = await vectorOf(entry.row);
    const values = await inBasis(vector, basis);
    const [own, other, difference] = [0, 1, 2].map(() => shadowOf(blank(basis)[0]));
    await own.show(first.values, first.title);
    await other.show(values, word);
    await difference.show(add(first.values, values, -1), `${first.title} − ${word}`);
    const about = await summaries(basis);
    const notes = largest(Array.from(difference.values, Math.abs), 2).map((pixel) => {
      const value = difference.values[pixel];
      return element("div", {}, `${signed(value)} on ${pixel}: ${gist(about[pixel])}`);
    });
    difference.root.append(element("div", { className: "shadow-note" }, ...notes));
    const onclick = () => change({ with: readList("with").filter((kept) => kept !== word) });
    const remove = element("button", { onclick, ariaLabel: `Remove ${word}` }, "Remove");
    const title = [`Cosine ${cosine(first.vector, vector).toFixed(2)}`, sharing(entry)].filter(Boolean).join(". ");
    const heading = element("div", { className: "comparison-title" }, title, remove);
    return element("div", { className: "comparison" }, heading, own.root, other.root, difference.root);
  }

  /** Do something for the reader, after all that they asked for earlier. @param {() => Promise<void>} action */
  function act(action) {
    nearest.wanted = true;
    actions.push(action);
    redraw();
  }

  /** @param {Parameters<typeof writeState>[0]} changes */
  function change(changes) {
    held = null;
    act(async () => writeState(changes));
  }

  /** @param {string} tool @param {number} pixel */
  async function edit(tool, pixel) {
    const { word, basis, edits } = await readPage();
    const pixels = held === null ? [pixel] : [held, pixel];
    held = tool === "swap" && held === null ? pixel : null;
    if (held !== null || pixels[0] === pixels[1]) return;
    writeState({ word, edits: formatEdits(toggleEdit(edits, { tool, pixels, onAxes: basis === "axes" })) });
  }

  /** @type {Record<string, (button: HTMLElement) => void>} */
  const buttons = {
    undo: () => act(async () => writeState({ edits: formatEdits((await readPage()).edits.slice(0, -1)) })),
    reset: () => change({ edits: null }),
    save: () => {
      actions.push(async () => {
        const { word, basis, edits } = await readPage();
        const compared = findAll(root, ".comparison .shadow");
        const note = `One pixel per ${basis === "raw" ? "dimension" : "readable axis"}.${edits.length ? ` Edits: ${describe(edits)}.` : ""}`;
        await savePicture((compared.length ? compared : findAll(subject, ".shadow")).map(shadowOf), note, word);
      });
      redraw();
    },
    copy: async (button) => {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 1500);
    },
  };
  for (const [name, press] of Object.entries(buttons)) {
    const button = find(root, `[data-action=${name}]`);
    button.addEventListener("click", () => press(button));
  }
  find(root, "[data-action=copy]").hidden = !navigator.clipboard; // there is none on plain http
  completeWords(find(root, "[data-box=word]"), (typed) =>
    act(async () => {
      held = null;
      writeState({ word: (await entryOf(typed)).word, edits: null }, { push: true });
    }),
  );
  completeWords(find(root, "[data-box=with]"), (typed) =>
    act(async () => {
      const [{ word, others }, other] = await Promise.all([readPage(), entryOf(typed)]);
      writeState({ word, with: [...new Set([...others, other.word])] });
    }),
  );
  bases.addEventListener("change", () => change({ basis: chosen(bases) === "axes" ? "axes" : null }));
  tools.addEventListener("change", () => change({}));
  keepLinksInPage(root, () => change({}));
  followState(root, () => {
    held = null;
    redraw();
  });
}
