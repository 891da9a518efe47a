// Telling how alike two spellings are.

/** @type {Record<string, string>} */
const PLAIN = { ς: "σ", ø: "o", ł: "l", đ: "d", "’": "'" };

/**
 * Without letter case, accents, or differences of Unicode form and spacing.
 * The build sorts the published words by the same rule. @param {string} text
 */
export function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "").toUpperCase().toLowerCase();
  return bare.replace(/[ςøłđ’]/g, (letter) => PLAIN[letter]).replace(/[\t-\r _]+/g, " ").replace(/^ | $/g, "");
}

/** How many letters must be added, dropped, changed or exchanged. @param {string} first @param {string} second */
export function slips(first, second) {
  let [older, old] = [[0], Array.from({ length: second.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= first.length; i++) {
    const row = [i];
    for (let j = 1; j <= second.length; j++) {
      const exchanged = i > 1 && j > 1 && first[i - 1] === second[j - 2] && first[i - 2] === second[j - 1];
      row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + Number(first[i - 1] !== second[j - 1]), exchanged ? older[j - 2] + 1 : Infinity);
    }
    [older, old] = [old, row];
  }
  return old[second.length];
}
