// The published texts, in the table's order and in small files. Only a search needs them all.

import { load } from "./data.js";
import { fold } from "./spelling.js";

/**
 * `number` is its row in the user's table, and `row` that of its vector. Every second piece is explicit.
 * @typedef {{row: number, number: number, pieces: string[]}} Text
 */

const EXCERPT = 140;
const AT_ONCE = 8; // files; browsers refuse thousands of requests

/** @returns {Promise<{firstRows: number[], firstNumbers: number[]}>} */
const loadIndex = () => load("explore/index.json");
/** @type {{text: Text, folded: string}[] | undefined} */
let all;

/** @param {number} file @returns {Promise<Text[]>} */
async function textsIn(file) {
  /** @type {[Awaited<ReturnType<typeof loadIndex>>, [number, ...string[]][]]} */
  const [{ firstRows }, entries] = await Promise.all([loadIndex(), load(`explore/texts/${file}.json`)]);
  return entries.map(([number, ...pieces], at) => ({ row: firstRows[file] + at, number, pieces }));
}

/** @param {number} row */
export async function textAt(row) {
  const { firstRows } = await loadIndex();
  const file = firstRows.findLastIndex((first) => first <= row);
  return (await textsIn(file))[row - firstRows[file]];
}

/** @param {string} number as a link has it */
export async function textNumbered(number) {
  const file = (await loadIndex()).firstNumbers.findLastIndex((first) => first <= Number(number));
  const text = file < 0 ? undefined : (await textsIn(file)).find((other) => String(other.number) === number);
  if (!text) throw new Error(`The explorer has no row “${number}”. It may be empty, a copy of an earlier row, or not sampled. Search for its words instead.`);
  return text;
}

/**
 * The texts that hold every typed word, even inside another, so that no script needs spaces.
 * The text as typed comes first, then whole words, then the starts of words.
 * @param {string} typed @param {(share: number) => void} progress
 */
export async function findTexts(typed, progress) {
  if (!all) {
    const [files, loaded] = [[...(await loadIndex()).firstRows.keys()], /** @type {Text[][]} */ ([])];
    while (loaded.length < files.length) {
      loaded.push(...(await Promise.all(files.slice(loaded.length, loaded.length + AT_ONCE).map(textsIn))));
      progress(loaded.length / files.length);
    }
    all = loaded.flat().map((text) => ({ text, folded: fold(text.pieces.join("")) }));
  }
  const phrase = fold(typed.replaceAll("…", " ")); // a link may hold a text's start
  const words = phrase.split(" ");
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [start, end] = ["(?<![\\p{L}\\p{N}])", "(?![\\p{L}\\p{N}])"];
  const ranks = [`^${escaped}$`, start + escaped + end, start + escaped, ""].map((pattern) => new RegExp(pattern, "u"));
  return all
    .filter(({ folded }) => words.every((word) => folded.includes(word)))
    .map(({ text, folded }) => ({ text, rank: ranks.findIndex((pattern) => pattern.test(folded)) }))
    .sort((first, second) => first.rank - second.rank)
    .map(({ text }) => text);
}

/** A text's start, or the part around the first typed word. @param {Text} text */
export function excerpt({ pieces }, typed = "") {
  const whole = pieces.map((piece, at) => (at % 2 ? "(hidden)" : piece)).join("");
  const [letters, folded] = [[...whole], fold(whole)];
  const at = (folded.indexOf(fold(typed).split(" ")[0]) * letters.length) / (folded.length || 1);
  const from = at > 0.7 * EXCERPT && letters.length > EXCERPT ? Math.round(at - EXCERPT / 3) : 0;
  return `${from ? "…" : ""}${letters.slice(from, from + EXCERPT).join("")}${from + EXCERPT < letters.length ? "…" : ""}`;
}
