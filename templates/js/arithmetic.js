// All the arithmetic that interaction needs. The analyses are done in Python.

/** @param {ArrayLike<number>} first @param {ArrayLike<number>} second @param {number} start in `second` */
export function dot(first, second, start = 0) {
  let sum = 0;
  for (let i = 0; i < first.length; i++) sum += first[i] * second[start + i];
  return sum;
}

/** @param {ArrayLike<number>} matrix row after row @param {ArrayLike<number>} vector */
export function multiply(matrix, vector) {
  const length = matrix.length / vector.length;
  return Float64Array.from({ length }, (_, row) => dot(vector, matrix, row * vector.length));
}

/** @param {Float64Array} first @param {ArrayLike<number>} second */
export function add(first, second, factor = 1) {
  return first.map((value, i) => value + factor * second[i]);
}

/** @param {Float64Array} first @param {Float64Array} second */
export function cosine(first, second) {
  return dot(first, second) / (Math.sqrt(dot(first, first) * dot(second, second)) || 1);
}

/** @param {Float64Array} logits */
export function softmax(logits) {
  const top = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - top));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}

/** The places of the largest scores, largest first. @param {ArrayLike<number>} scores @param {number} count */
export function largest(scores, count) {
  /** @type {number[]} */
  const best = [];
  let floor = -Infinity;
  for (let i = 0; i < scores.length; i++) {
    if (scores[i] <= floor) continue;
    best.splice(best.findLastIndex((other) => scores[other] >= scores[i]) + 1, 0, i);
    best.length = Math.min(best.length, count);
    if (best.length === count) floor = scores[best[count - 1]];
  }
  return best;
}
