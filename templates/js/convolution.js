// @ts-check
// The text convolution: a span shows its kernel, and a dream can be stepped through.

import { element, find, findAll } from "./dom.js";
import { followState, readIndex, readState, writeState } from "./state.js";

/** @param {HTMLElement} root */
export function start(root) {
  if (root.dataset.convolution === "dream") startDream(root);
  else startPrediction(root);
}

/** Pointing at a span shows its kernel; a click or a tap keeps it there. @param {HTMLElement} root */
function startPrediction(root) {
  const tip = find(root, ".kernel-tip");
  const listed = findAll(root, ".span.listed");
  /** @type {number | null} */
  let shown = null;
  const pinned = () => (readState("text") === root.id ? readIndex("span", listed.length) : null);

  /** @param {number | null} number */
  function show(number) {
    if (number === shown) return;
    shown = number;
    for (const link of findAll(root, "[data-span]")) link.classList.toggle("active", link.dataset.span === `${number}`);
    for (const words of findAll(root, "[data-in]")) {
      words.classList.toggle("lit", (words.dataset.in ?? "").split(" ").includes(`${number}`));
    }
    tip.replaceChildren(...(number === null ? [] : [cardOf(listed[number])]));
  }

  function release() {
    if (pinned() !== null) writeState({ text: null, span: null });
    show(null);
  }

  for (const link of findAll(root, "[data-span]")) {
    const number = Number(link.dataset.span);
    link.addEventListener("pointerenter", (event) => event.pointerType !== "touch" && show(number));
    link.addEventListener("focus", () => link.matches(":focus-visible") && show(number));
    link.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation(); // or the theme would jump to the kernel's card
      if (pinned() === number) return release();
      document.body.click(); // lets go of any other text's span
      writeState({ text: root.id, span: number }, { anchor: root.id });
      show(number);
    });
  }
  root.addEventListener("pointerleave", () => show(pinned()));
  root.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && root.contains(relatedTarget))) show(pinned());
  });

  /** @param {Event} event */
  function dismiss(event) {
    if (!root.isConnected) return document.removeEventListener(event.type, dismiss);
    const escape = event instanceof KeyboardEvent && event.key === "Escape";
    if (escape || (event.type === "click" && !event.composedPath().includes(tip))) release();
  }
  document.addEventListener("click", dismiss);
  document.addEventListener("keydown", dismiss);
  followState(root, () => show(pinned()));
  // The reader may have reached a span before this script loaded.
  for (const link of findAll(root, "[data-span]:is(:hover, :focus-visible)")) show(Number(link.dataset.span));
  tip.role = "status";
}

/** A copy of the card that a span links to, with the span's own note. @param {HTMLElement} link */
function cardOf(link) {
  const card = /** @type {HTMLElement} */ (find(document, link.dataset.card ?? "").cloneNode(true));
  card.removeAttribute("id");
  find(card, "figcaption").append(` ${link.dataset.note}`);
  return card;
}

/** The table holds every step; the stage above it shows one. @param {HTMLElement} root */
function startDream(root) {
  const rows = findAll(root, "tbody tr");
  const slider = find(root, "input", HTMLInputElement);
  const buttons = findAll(root, "[data-move]");
  const target = (/** @type {HTMLElement} */ button) => slider.valueAsNumber + Number(button.dataset.move);

  /** @param {number} frame */
  function show(frame) {
    const [step, text, vectors, words] = rows[frame].children;
    const scores = `Step ${step.textContent}: the vectors score ${vectors.textContent}, these words ${words.textContent}.`;
    const sentence = element("p", { dir: "auto" }, ...text.cloneNode(true).childNodes);
    find(root, ".stage").replaceChildren(sentence, element("p", { className: "status" }, scores));
    slider.valueAsNumber = frame;
    slider.ariaValueText = `Step ${step.textContent}`;
    rows.forEach((row, at) => (row.ariaCurrent = at === frame ? "step" : null));
    // A disabled button would drop the keyboard's focus.
    for (const button of buttons) button.ariaDisabled = `${!rows[target(button)]}`;
  }

  /** @param {number} frame */
  function go(frame) {
    if (!rows[frame]) return;
    show(frame);
    writeState({ [root.id]: frame || null }, { anchor: root.id });
  }

  slider.addEventListener("input", () => go(slider.valueAsNumber));
  for (const button of buttons) button.addEventListener("click", () => go(target(button)));
  rows.forEach((row, frame) => row.addEventListener("click", () => go(frame)));
  followState(root, () => show(readIndex(root.id, rows.length) ?? 0));
}
