// Brings each page to life. A widget's code is fetched only by the pages that hold it.

import { element, findAll } from "./dom.js";
import { watchHiddenWords } from "./explicit.js";
import { Problem, say } from "./message.js";
import { PICTURES, watchPointer } from "./pointer.js";
import { watchSearch } from "./search.js";
import { makeFocusable } from "./shadow.js";
import { watchState } from "./state.js";
import { fitTables } from "./tables.js";
import { hideTip, watchTooltip } from "./tooltip.js";

const WIDGETS = {
  "[data-playground]": () => import("./playground.js"),
  "[data-words]": () => import("./words.js"),
  "[data-texts]": () => import("./texts.js"),
  "[data-dimensions]": () => import("./dimensions.js"),
  "[data-convolution]": () => import("./convolution.js"),
};
let pages = 0;

function startPage() {
  hideTip();
  findAll(document, PICTURES).forEach(makeFocusable);
  fitTables();
  // The link that had the focus went with the last page.
  const [title] = findAll(document, "article h1");
  if (pages++ && title && !location.hash) Object.assign(title, { tabIndex: -1 }).focus({ preventScroll: true });
  for (const [selector, fetchCode] of Object.entries(WIDGETS)) {
    for (const root of findAll(document, `${selector}:not(.started)`)) fetchCode().then((code) => start(root, code), () => fail(root));
  }
}

/** @param {HTMLElement} root @param {{start(root: HTMLElement): void}} code */
function start(root, code) {
  if (!root.isConnected || root.matches(".started")) return;
  root.classList.add("started"); // shows its controls
  code.start(root);
}

/** @param {HTMLElement} root */
function fail(root) {
  const place = root.insertBefore(element("div"), root.firstChild);
  root.classList.add("undrawn");
  say(root, [new Problem("Could not load this figure's script. Check your connection, then reload the page.", { place })]);
}

for (const watch of [watchTooltip, watchPointer, watchHiddenWords, watchState, watchSearch]) watch();
// With instant navigation, pages change without a load; the theme announces each one.
const { document$ } = /** @type {{document$?: {subscribe(next: () => void): void}}} */ (globalThis);
if (document$) document$.subscribe(startPage);
else startPage();
