// A sexual word, obscenity or slur is a button until the reader asks to see it.

import { element } from "./dom.js";

/** A word that the reader has asked for stays in view when its list is redrawn. @type {Set<string>} */
const revealed = new Set();

/** `content`, or the button that stands for its word. @param {string} word @param {HTMLElement} [content] */
export function hidden(word, content = element("bdi", {}, word)) {
  if (revealed.has(word)) return content;
  const title = "A sexual word, obscenity or slur. Click to show it.";
  const button = element("button", { type: "button", className: "hidden-word", title }, "hidden");
  button.addEventListener("click", () => reveal(button, word, content));
  return button;
}

/** A text in pieces, of which every second is explicit. @param {string | string[]} text */
export function inPieces(text) {
  return [text].flat().map((piece, at) => (at % 2 ? hidden(piece) : piece));
}

/** The buttons that pages come with hold their words themselves. */
export function watchHiddenWords() {
  const press = (/** @type {Event} */ event) => {
    const button = event.target;
    if (!(button instanceof HTMLElement && button.matches(".hidden-word[data-word]"))) return;
    event.preventDefault(); // it may lie in a link
    event.stopPropagation();
    const { word = "" } = button.dataset;
    reveal(button, word, element("bdi", {}, word));
  };
  document.addEventListener("click", press, { capture: true });
}

/** @param {HTMLElement} button @param {string} word @param {HTMLElement} content */
function reveal(button, word, content) {
  revealed.add(word);
  button.replaceWith(content);
  if (!content.matches("a")) content.tabIndex = -1;
  content.focus(); // or the keyboard would lose its place
}
