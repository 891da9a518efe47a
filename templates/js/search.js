// Puts a pixel's view first in the site's search, for a query such as "axis 150".
// Indexing every pixel instead would bury each other result for "dimension" or "axis".

import { element } from "./dom.js";
import { listed, pixelTitle, pixelUrl, summaries } from "./pixels.js";

const QUERY = /^(tagger(?:'s)? )?(dim|dimensions?|pixels?|axis|axes) ?#?(\d+)$/;
// Zensical's search lies in a shadow tree, which our style sheet does not reach.
const STYLE = "display:block;margin:8px 16px;padding:8px 12px;border-radius:6px;background:#3949ab;color:#fff;font-size:15px;text-decoration:none";

/** With a target, the themes leave the link to the browser, which also closes their search. */
const hit = element("a", { className: "pixel-hit md-search-result__link", target: "_self" });
let chosen = false;

export function watchSearch() {
  hit.style.cssText = STYLE;
  document.addEventListener("input", (event) => offer(searchBox(event)));
  document.addEventListener("reset", () => hit.remove());
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (event.key.startsWith("Arrow")) chosen = false;
    if (event.key !== "Enter" || !chosen || !hit.isConnected || !searchBox(event)) return;
    event.preventDefault();
    event.stopPropagation();
    hit.click();
  };
  document.addEventListener("keydown", press, { capture: true });
}

/** @param {Event} event */
function searchBox(event) {
  const [target] = event.composedPath();
  return target instanceof HTMLInputElement && ["query", "search"].includes(target.name) ? target : null;
}

/** @param {HTMLInputElement | null} box */
async function offer(box) {
  if (!box) return;
  hit.remove();
  const typed = box.value;
  const [, tagger, kind, number] = QUERY.exec(typed.trim().toLowerCase().replace(/\s+/g, " ")) ?? [];
  if (!kind) return;
  const [basis, pixel] = [tagger ? "tagger" : kind.startsWith("ax") ? "axes" : "raw", Number(number)];
  const summary = (await summaries(basis).catch(() => []))[pixel]; // a site may have no explorer
  if (!summary || box.value !== typed) return;
  const title = [pixelTitle(basis, pixel), summary.name].filter(Boolean).join(": ");
  hit.href = pixelUrl(basis, pixel);
  hit.replaceChildren(element("b", {}, title), element("div", {}, `high: ${listed(summary.high)}; low: ${listed(summary.low)}`));
  chosen = true;
  /** @type {ParentNode} */ (box.getRootNode()).querySelector(".md-search-result__list, ol[role=listbox]")?.before(hit);
}
