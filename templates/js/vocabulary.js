// The published words: an alphabetical list in several files, of which a lookup needs one or two.

import { load } from "./data.js";

/**
 * @typedef {{word: string, row: number, explicit: boolean, alias: boolean, owner: string}} Entry
 * @typedef {{word: string, cosine: number, explicit: boolean}} Neighbour
 * @typedef {{count: number, rowsPerFile: number, firstWords: string[], mean: number[], spread: number[],
 *   axes: number, neighbours: number, opening: string, nearest: Neighbour[]}} Index
 */

const MOST_FILES_TO_COMPLETE = 8;

/** @returns {Promise<Index>} */
export function loadIndex() {
  return load("explore/index.json");
}

/** @param {number} file @returns {Promise<Entry[]>} */
async function entriesIn(file) {
  /** @type {{words: string[], rows: number[], flags: number[], owners: string[]}} */
  const { words, rows, flags, owners } = await load(`explore/words/${file}.json`);
  return words.map((word, at) => ({ word, row: rows[at], explicit: Boolean(flags[at] & 1), alias: Boolean(flags[at] & 2), owner: owners[at] }));
}

/** The words that start with `prefix` in any letter case. @param {string} prefix */
async function startingWith(prefix) {
  const key = prefix.toLowerCase();
  const firsts = (await loadIndex()).firstWords.map((word) => word.toLowerCase());
  const start = Math.max(0, firsts.findLastIndex((first) => first < key));
  const files = [...firsts.keys()].filter((file) => file === start || firsts[file].startsWith(key));
  const entries = await Promise.all(files.slice(0, MOST_FILES_TO_COMPLETE).map(entriesIn));
  return entries.flat().filter(({ word }) => word.toLowerCase().startsWith(key));
}

/** The word as typed first, then common words before rare ones. @param {string} typed */
export async function complete(typed) {
  const forms = [...new Set([typed, typed.trim(), typed.trim().replaceAll(" ", "_")])].filter(Boolean);
  const found = (await Promise.all(forms.map(startingWith))).flat();
  /** @param {Entry} entry */
  const closeness = ({ word }) => (word === typed ? 3 : forms.includes(word) ? 2 : Number(spells(word, typed)));
  const distinct = [...new Map(found.map((entry) => [entry.word, entry])).values()];
  return distinct.sort((first, second) => closeness(second) - closeness(first) || first.row - second.row);
}

/** A word as typed, or else in another letter case. @param {string} typed */
export async function lookUp(typed) {
  const [best] = await complete(typed);
  return best && spells(best.word, typed) ? best : null;
}

/** Words that begin as much like `typed` as any do. @param {string} typed */
export async function suggest(typed) {
  for (let length = Math.min(typed.length, 30); length > 1; length--) {
    const found = (await complete(typed.slice(0, length))).filter((entry) => !entry.explicit);
    if (found.length) return found.slice(0, 3).map((entry) => entry.word);
  }
  return [];
}

/** Each vector's own word. */
export async function entriesByRow() {
  const { firstWords, count } = await loadIndex();
  /** @type {Entry[]} */
  const byRow = new Array(count);
  for (const entry of (await Promise.all([...firstWords.keys()].map(entriesIn))).flat()) {
    if (!entry.alias) byRow[entry.row] = entry;
  }
  return byRow;
}

/** @param {string} word @param {string} typed */
function spells(word, typed) {
  const [first, second] = [word, typed].map((text) => text.trim().toLowerCase().replaceAll(" ", "_"));
  return first === second;
}
