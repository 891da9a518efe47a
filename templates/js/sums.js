// A word, or a sum such as `king - man + woman`, read as Python's `Space.nearest` reads it.

import { add } from "./arithmetic.js";
import { vectorOf } from "./vectors.js";
import { complete, lookUp } from "./vocabulary.js";

/**
 * @typedef {{sign: number, word: string, entry: import("./vocabulary.js").Entry | null}} Term
 * @typedef {{label: string, vector: Float64Array, ownRows: number[], note: string}} Sum
 */

const [SPACED, JOINED] = [/(?:^|\s)([-+−–])\s+/, /\s*([-+−–])\s*/];

/** Without spaces, only a plus marks a sum: "well-knwon" is a typing slip. @param {string} typed */
export function readTerms(typed) {
  return termsOf(typed.trim() || typed, 1, typed.includes("+") ? [SPACED, JOINED] : [SPACED]);
}

/** A hyphen or a plus may be part of a word. @param {string} text @param {number} sign @param {RegExp[]} splitters @returns {Promise<Term[]>} */
async function termsOf(text, sign, [splitter, ...finer]) {
  const entry = await lookUp(text);
  if (entry || !splitter) return [{ sign, word: entry?.word ?? text, entry }];
  const parts = text.split(splitter).map((part) => part.trim());
  const terms = [];
  for (let at = parts.length > 1 && !parts[0] ? 2 : 0; at < parts.length; at += 2) {
    if (!parts[at]) throw new Error(`“${text}” lacks a word. Write a sum such as king - man + woman.`);
    terms.push(termsOf(parts[at], at ? (parts[at - 1] === "+" ? 1 : -1) : sign, finer));
  }
  return (await Promise.all(terms)).flat();
}

/** @param {Term[]} terms */
export function writeTerms(terms) {
  return terms.map(({ sign, word }, at) => (sign < 0 ? `- ${word}` : at ? `+ ${word}` : word)).join(" ");
}

/** What comes before the word that is being typed. @param {string} typed */
export function earlierTerms(typed) {
  return /^.*\S\s+[-+−–]\s+/s.exec(typed)?.[0] ?? "";
}

/** `ownRows` are those of its words in any letter case. @param {Term[]} terms all known @returns {Promise<Sum>} */
export async function sumOf(terms) {
  const entries = terms.flatMap(({ entry }) => entry ?? []);
  const vectors = await Promise.all(entries.map(({ row }) => vectorOf(row)));
  const vector = vectors.reduce((total, next, at) => add(total, next, terms[at].sign), vectors[0].map(() => 0));
  const words = entries.map(({ word }) => word.toLowerCase());
  const cases = (await Promise.all(words.map(complete))).flat().filter(({ word, alias }) => !alias && words.includes(word.toLowerCase()));
  const notes = entries
    .filter(({ word, alias, owner }) => alias && owner.toLowerCase() !== word.toLowerCase())
    .map(({ word, owner }) => `“${word}” shares its vector with ${owner ? `“${owner}”` : "another word"}.`);
  return { label: writeTerms(terms), vector, ownRows: [...entries, ...cases].map(({ row }) => row), note: notes.join(" ") };
}
