// The published words: an alphabetical list in several files, of which a lookup needs one or two.

import { load } from "./data.js";
import { fold, slips } from "./spelling.js";

/**
 * `key` is the folded word. Rows are in the model's order, so the lower ones are the commoner words.
 * @typedef {{word: string, key: string, row: number, explicit: boolean, alias: boolean, owner: string}} Entry
 * @typedef {{word: string, cosine: number, explicit: boolean}} Neighbour
 * @typedef {{count: number, rowsPerFile: number, firstWords: string[], mean: number[], spread: number[],
 *   axes: number, neighbours: number, opening: string, nearest: Neighbour[]}} Index
 */

const MOST_FILES_TO_COMPLETE = 8;
const NEAR_SPELLINGS = 5;
/** @type {Entry[][]} */
const parsed = [];

/** @returns {Promise<Index>} */
export function loadIndex() {
  return load("explore/index.json");
}

/** @param {number} file @returns {Promise<Entry[]>} */
async function entriesIn(file) {
  /** @type {{words: string[], rows: number[], flags: number[], owners: string[]}} */
  const { words, rows, flags, owners } = await load(`explore/words/${file}.json`);
  return (parsed[file] ??= words.map((word, at) => {
    return { word, key: fold(word), row: rows[at], explicit: Boolean(flags[at] & 1), alias: Boolean(flags[at] & 2), owner: owners[at] };
  }));
}

export async function allEntries() {
  return (await Promise.all((await loadIndex()).firstWords.map((_, file) => entriesIn(file)))).flat();
}

/** The words that start with `typed`: its own spellings first, then common words before rare ones. @param {string} typed */
export async function complete(typed) {
  if (!typed.trim()) return [];
  const key = fold(typed);
  const firsts = (await loadIndex()).firstWords.map(fold);
  const start = Math.max(0, firsts.findLastIndex((first) => first < key));
  const files = [...firsts.keys()].filter((file) => file === start || firsts[file].startsWith(key));
  const entries = (await Promise.all(files.slice(0, MOST_FILES_TO_COMPLETE).map(entriesIn))).flat();

  // The order in which Python looks a word up, and then any letter case, and then any accents.
  const plain = typed.trim().normalize();
  const lower = plain.toLowerCase();
  const forms = [plain, lower, lower.replace(/^./u, (letter) => letter.toUpperCase()), plain.replaceAll(" ", "_")];
  /** @param {Entry} entry */
  function distance({ word, key: other }) {
    if (other !== key) return Infinity;
    return [word === typed, ...forms.map((form) => form === word.normalize()), word.normalize().toLowerCase() === lower, true].indexOf(true);
  }
  return entries.filter((entry) => entry.key.startsWith(key)).sort((a, b) => distance(a) - distance(b) || a.row - b.row);
}

/** A word as typed, or else in another letter case, Unicode form or accents. @param {string} typed */
export async function lookUp(typed) {
  const [best] = await complete(typed);
  return best?.key === fold(typed) ? best : null;
}

/** Common words first, and those with the same first letter, which is seldom the slip. @param {string} typed */
export async function nearSpellings(typed) {
  const key = fold(typed);
  const most = Math.min(3, Math.ceil(key.length / 3));
  const near = (await allEntries())
    .filter((entry) => !entry.explicit && Math.abs(entry.key.length - key.length) <= most)
    .map((entry) => ({ entry, cost: slips(key, entry.key) + (entry.key[0] === key[0] ? 0 : 0.5) }))
    .filter(({ cost }) => cost < most + 1)
    .sort((a, b) => a.cost - b.cost || a.entry.row - b.entry.row || slips(typed, a.entry.word) - slips(typed, b.entry.word))
    .map(({ entry }) => entry);
  const distinct = near.slice(0, 100).filter((entry, at) => near.findIndex((other) => other.key === entry.key) === at);
  return distinct.slice(0, NEAR_SPELLINGS).map(({ word }) => word);
}
