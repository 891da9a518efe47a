// The one way to tell the reader that something went wrong.

import { element } from "./dom.js";

/** An error that belongs in some `place`, such as a text box, and may offer `choices` to click. */
export class Problem extends Error {
  /** @param {string} message @param {{place?: Element, choices?: HTMLElement[]}} options */
  constructor(message, { place, choices = [] } = {}) {
    super(message);
    this.place = place;
    this.choices = choices;
  }
}

/**
 * Show these errors in place of the widget's or figure's earlier ones.
 * @param {Element} root @param {(Error & Partial<Problem>)[]} errors
 */
export function say(root, errors) {
  const old = root.querySelector(".problem");
  if (!old && !errors.length) return;
  const message = old ?? element("p", { className: "problem", role: "alert" });
  const place = errors[0]?.place ?? root.querySelector(".controls") ?? root;
  if (message.parentElement !== place) place.append(message);
  message.replaceChildren(...errors.map((error) => element("span", {}, error.message, ...(error.choices ?? []))));
}
