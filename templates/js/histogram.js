// A histogram with a logarithmic count, made of plain elements so that its text keeps its size.

import { element, signed } from "./dom.js";

/** @param {HTMLElement} root @param {number[]} counts @param {number[]} span */
export function drawHistogram(root, counts, [low, high]) {
  const most = Math.max(...counts);
  /** @param {number} count */
  const height = (count) => `${(100 * Math.log(2 * count || 1)) / Math.log(2 * most)}%`;
  const width = (high - low) / counts.length;
  root.replaceChildren();
  counts.forEach((count, bin) => {
    const from = low + bin * width;
    const title = `${count.toLocaleString("en")} from ${signed(from)} to ${signed(from + width)}`;
    root.appendChild(element("i", { title, className: from + width / 2 < 0 ? "negative" : "" })).style.height = height(count);
  });
  for (let count = 1; count <= most; count *= most < 40 ? 2 : 10) {
    const label = element("span", {}, count.toLocaleString("en"));
    root.appendChild(element("span", { className: "level" }, label)).style.bottom = height(count);
  }
  for (const value of width ? roundValues(low, high) : [low]) {
    const tick = element("span", { className: "tick" }, String(Number(value.toPrecision(6))).replace("-", "−"));
    root.appendChild(tick).style.left = `${(100 * (value - low)) / (high - low || 1)}%`;
  }
  root.ariaLabel = `Histogram from ${signed(low)} to ${signed(high)}, highest near ${signed(low + (counts.indexOf(most) + 0.5) * width)}`;
}

/** @param {number} low @param {number} high */
function roundValues(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 7));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (power * factor) <= 7) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}
