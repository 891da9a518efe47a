// The Texts page: find a text, see its shadow and nearest texts, and why two are alike.

import { cosine, dot, largest } from "./arithmetic.js";
import { load } from "./data.js";
import { bar, element, find, findAll, withProgress } from "./dom.js";
import { inPieces } from "./explicit.js";
import { showMoved } from "./moved.js";
import { pixelBar, summaries } from "./pixels.js";
import { shadowOf } from "./shadow.js";
import { addressWith, readState, Widget } from "./state.js";
import { excerpt, findTexts, textAt, textNumbered } from "./text-search.js";
import { inBasis, loadRowSearch, vectorOf } from "./vectors.js";

/** @typedef {import("./text-search.js").Text} Text */
/** @typedef {{text: Text, vector: Float64Array, values: Float64Array}} Subject */

const STRONGEST = 4;
const SHARES = 8;
const MATCHES = 200;

/** @param {Text} text @returns {Promise<Subject>} */
async function subjectOf(text) {
  const vector = await vectorOf(text.row);
  return { text, vector, values: await inBasis(vector, "axes") };
}

/** @param {HTMLElement} slot @param {Text} text */
function quote(slot, { number, pieces }) {
  slot.replaceChildren(element("small", {}, `Row ${number}`), " ", element("bdi", {}, ...inPieces(pieces)));
}

/** A link that opens a text, and one that sets it beside the open text. @param {Text} text @param {Text} open @param {string} [typed] */
function links(text, open, typed) {
  const own = element("a", { href: addressWith({ text: text.number, with: null }).search, className: "open" }, element("bdi", {}, excerpt(text, typed)));
  const href = addressWith({ text: open.number, with: text.number }).search;
  const why = element("a", { href, className: "why", ariaLabel: `Compare with row ${text.number}` }, "compare");
  return { own, why: text.number === open.number ? "" : why };
}

/** @param {number} value */
function thousandths(value) {
  return (value / 1000).toFixed(3).replace("-", "−");
}

/** @param {HTMLElement} root */
export function start(root) {
  const [box, card, pair] = [find(root, "input", HTMLInputElement), find(root, ".card"), find(root, ".pair")];
  /** @type {import("./vectors.js").RowSearch | undefined} */
  let search;

  const widget = new Widget(root, async () => {
    const [index, number, other] = [await load("explore/index.json"), readState("text"), readState("with")];
    const text = await (number === null ? textAt(index.opening) : textNumbered(number)).catch(async (error) => {
      card.hidden = pair.hidden = true; // no other text may pass for the one that is not there
      await showMatches(await textAt(index.opening));
      throw error;
    });
    const subject = await subjectOf(text);
    await showSubject(subject);
    await showMoved(root, text.pieces.join(""));
    await showMatches(text);
    card.hidden = false;
    if (pair.dataset.rows !== `${number} ${other}`) pair.hidden = true;
    /** @type {(Text & {cosine: number})[]} */
    const nearest = text.row === index.opening ? index.nearest : await nearestTo(subject);
    const bars = nearest.map((near) => {
      const { own, why } = links(near, text);
      const item = bar(own, near.cosine, near.cosine.toFixed(2));
      item.append(why);
      return item;
    });
    find(root, ".nearest").replaceChildren(...bars);
    const second = await (other === null ? textAt(nearest[0].row) : textNumbered(other));
    await showPair(subject, await subjectOf(second), index.axisSpread);
    pair.dataset.rows = `${number} ${other}`;
    find(card, ".quoted").toggleAttribute("data-title", other === null && number !== null);
    find(pair, ".pixel-title").toggleAttribute("data-title", other !== null);
    pair.hidden = false;
  });

  /** @param {Text} open */
  async function showMatches(open) {
    const typed = readState("word")?.trim() ?? "";
    const found = typed ? await withProgress(root, (report) => findTexts(typed, report)) : [];
    const items = found.slice(0, MATCHES).map((text) => element("li", {}, ...Object.values(links(text, open, typed))));
    const count = `${found.length.toLocaleString("en")} ${found.length === 1 ? "text holds" : "texts hold"}`;
    const more = found.length > MATCHES ? ` These are the first ${MATCHES}; add a word to narrow them down.` : "";
    find(root, ".found").textContent = typed ? `${found.length ? count : "No text holds"} “${typed}”.${more}` : "";
    find(root, ".matches").replaceChildren(...items);
  }

  /** @param {Subject} subject */
  async function showSubject({ text, values }) {
    if (card.dataset.row !== String(text.row)) find(card, ".nearest").replaceChildren();
    card.dataset.row = String(text.row);
    quote(find(root, ".card .quoted"), text);
    await shadowOf(find(root, ".card .shadow")).show(values, "Its shadow");
    const [about, strongest] = [await summaries("axes"), largest(values, STRONGEST)];
    const bars = strongest.map((axis) => pixelBar("axes", axis, about[axis].name ?? "unnamed", values[axis], values[strongest[0]]));
    find(root, ".strongest").replaceChildren(...bars);
  }

  /** @param {Subject} subject */
  async function nearestTo({ text, vector }) {
    search ??= await withProgress(root, loadRowSearch);
    return Promise.all(search(vector, text.row).map(async (near) => ({ ...(await textAt(near.row)), ...near })));
  }

  /**
   * The axes are the vectors turned, so the products of their values add up to a dot product.
   * @param {Subject} first @param {Subject} second @param {number[]} spread
   */
  async function showPair(first, second, spread) {
    const lengths = Math.sqrt(dot(first.vector, first.vector) * dot(second.vector, second.vector));
    const shares = first.values.map((value, axis) => (value * second.values[axis] * spread[axis] ** 2) / lengths);
    const [whole, about] = [cosine(first.vector, second.vector), await summaries("axes")];
    findAll(root, ".pair .quoted").forEach((slot, at) => quote(slot, [first, second][at].text));
    const [own, other, product] = findAll(root, ".pair .shadow").map(shadowOf);
    await own.show(first.values, `Row ${first.text.number}`);
    await other.show(second.values, `Row ${second.text.number}`);
    await product.show(shares, "Their product");

    const top = largest(shares.map(Math.abs), SHARES);
    const rest = whole - shares.reduce((sum, share) => sum + share);
    const rounded = [...top.map((axis) => shares[axis]), rest].map((share) => Math.round(1000 * share));
    // Rounding errors go to the line that is a sum already, so that the figures add up as shown.
    const others = rounded.reduce((left, share) => left - share, Math.round(1000 * whole));
    const scale = Math.max(1, ...[...rounded, others].map(Math.abs));
    const bars = top.map((axis, at) => {
      const [a, b] = [first.values[axis], second.values[axis]];
      const item = pixelBar("axes", axis, about[axis].name ?? "unnamed", rounded[at], scale);
      find(item, ".value").textContent = thousandths(rounded[at]);
      if (a < 0 || b < 0) item.firstElementChild?.append(element("small", {}, a * b > 0 ? "both low" : "they differ"));
      return item;
    });
    if (shares.length > top.length) bars.push(bar(`The other ${shares.length - top.length} axes`, others / scale, thousandths(others)));
    bars.push(bar("The rest, from what all texts share", rounded[top.length] / scale, thousandths(rounded[top.length])));
    find(root, ".shares").replaceChildren(...bars);
    for (const slot of findAll(root, ".cosine")) slot.textContent = thousandths(Math.round(1000 * whole));
  }

  find(root, "form").addEventListener("submit", (event) => {
    event.preventDefault();
    widget.set({ word: box.value.trim() });
  });
  const restoreBox = () => (box.value = readState("word") ?? "");
  root.addEventListener("moved", restoreBox);
  restoreBox();
}
