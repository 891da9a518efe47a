// Brings each page to life. A widget's code is fetched only by the pages that hold it.

import { findAll } from "./dom.js";
import { watchHiddenWords } from "./explicit.js";
import { clearPointer, PICTURES, watchPointer } from "./pointer.js";
import { makeFocusable } from "./shadow.js";

const WIDGETS = {
  "[data-playground]": () => import("./playground.js"),
  "[data-words]": () => import("./words.js"),
  "[data-texts]": () => import("./texts.js"),
  "[data-dimensions]": () => import("./dimensions.js"),
  "[data-convolution]": () => import("./convolution.js"),
};

function startPage() {
  clearPointer();
  findAll(document, PICTURES).forEach(makeFocusable);
  for (const table of findAll(document, ".md-typeset__scrollwrap")) {
    if (table.scrollWidth > table.clientWidth) table.tabIndex = 0; // so that keys can scroll it
  }
  for (const [selector, fetchCode] of Object.entries(WIDGETS)) {
    if (!document.querySelector(selector)) continue;
    fetchCode().then((widget) => {
      for (const root of findAll(document, `${selector}:not(.started)`)) {
        root.classList.add("started"); // shows its controls
        widget.start(root);
      }
    });
  }
}

watchPointer();
watchHiddenWords();
// With instant navigation, pages change without a load; the theme announces each one.
const { document$ } = /** @type {{document$?: {subscribe(next: () => void): void}}} */ (globalThis);
if (document$) document$.subscribe(startPage);
else startPage();
