// The published vectors. A row is `mean + spread * step * codes`, with one byte a code.

import { add, dot, largest, multiply } from "./arithmetic.js";
import { load } from "./data.js";
import { applyEdit } from "./edits.js";
import { allEntries, loadIndex } from "./vocabulary.js";

/** @typedef {(vector: Float64Array, ownRows: number | number[]) => import("./vocabulary.js").Neighbour[]} Search */
/** @typedef {(vector: Float64Array, ownRows: number | number[]) => {row: number, cosine: number}[]} RowSearch */

/** @param {number} file */
async function shard(file) {
  const [{ mean }, bytes] = await Promise.all([loadIndex(), load(`explore/vectors/${file}.bin`)]);
  const rows = bytes.byteLength / (8 + mean.length);
  return { steps: new Float32Array(bytes, 0, rows), lengths: new Float32Array(bytes, 4 * rows, rows), codes: new Int8Array(bytes, 8 * rows) };
}

/** @param {number} row */
export async function vectorOf(row) {
  const { mean, spread, rowsPerFile } = await loadIndex();
  const { steps, codes } = await shard(Math.floor(row / rowsPerFile));
  const at = row % rowsPerFile;
  return Float64Array.from(mean, (middle, i) => middle + spread[i] * steps[at] * codes[at * mean.length + i]);
}

/** A matrix of axes by dimensions, stored as a step per row and 16-bit codes. @param {string} name */
async function axesMatrix(name) {
  const [{ axes }, bytes] = await Promise.all([loadIndex(), load(`explore/${name}.bin`)]);
  return { steps: new Float32Array(bytes, 0, axes), codes: new Int16Array(bytes, 4 * axes) };
}

/** @param {Float64Array} vector @param {string} basis */
export async function inBasis(vector, basis) {
  if (basis === "raw") return vector;
  const [{ mean }, { steps, codes }] = await Promise.all([loadIndex(), axesMatrix("unmixing")]);
  return multiply(codes, add(vector, mean, -1)).map((value, axis) => value * steps[axis]);
}

/** @param {Float64Array} vector @param {import("./edits.js").Edit[]} edits */
export async function edited(vector, edits) {
  for (const edit of edits) {
    if (!edit.onAxes) {
      vector = applyEdit(vector, edit);
      continue;
    }
    const [before, { steps, codes }] = await Promise.all([inBasis(vector, "axes"), axesMatrix("mixing")]);
    const after = applyEdit(before, edit);
    for (const axis of edit.pixels) {
      vector = add(vector, codes.subarray(axis * vector.length), (after[axis] - before[axis]) * steps[axis]);
    }
  }
  return vector;
}

/** @param {(share: number) => void} progress @returns {Promise<Search>} */
export async function loadSearch(progress) {
  const [entries, search] = await Promise.all([allEntries(), loadRowSearch(progress)]);
  const byRow = entries.filter(({ alias }) => !alias).sort((first, second) => first.row - second.row);
  return (vector, ownRows) => search(vector, ownRows).map(({ row, cosine }) => ({ ...byRow[row], cosine }));
}

/**
 * Fetches every vector.
 * @param {(share: number) => void} progress @returns {Promise<RowSearch>}
 */
export async function loadRowSearch(progress) {
  const { count, rowsPerFile, mean, spread, neighbours } = await loadIndex();
  const length = Math.ceil(count / rowsPerFile);
  let done = 0;
  const loading = Array.from({ length }, (_, file) => shard(file).finally(() => progress(++done / length)));
  const shards = await Promise.all(loading);
  const cosines = new Float32Array(count);
  return (vector, ownRows) => {
    const size = Math.sqrt(dot(vector, vector));
    if (!size) return [];
    const query = vector.map((value, i) => (value * spread[i]) / size);
    const shared = dot(vector, mean) / size;
    shards.forEach((part, file) => score(part, query, shared, cosines.subarray(file * rowsPerFile)));
    for (const row of [ownRows].flat()) cosines[row] = -Infinity;
    return largest(cosines, neighbours).map((row) => ({ row, cosine: cosines[row] }));
  };
}

/**
 * The one hot loop. It does not call `dot`, which sees many kinds of array and so runs slower.
 * @param {Awaited<ReturnType<typeof shard>>} part @param {Float64Array} query
 * @param {number} shared @param {Float32Array} cosines
 */
function score({ steps, lengths, codes }, query, shared, cosines) {
  const width = query.length;
  for (let row = 0, at = 0; row < steps.length; row++) {
    let sum = 0;
    for (let i = 0; i < width; i++) sum += query[i] * codes[at++];
    cosines[row] = (shared + steps[row] * sum) / lengths[row];
  }
}
