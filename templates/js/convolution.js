// The text convolution: a span shows its kernel, and a dream can be stepped through.

import { element, find, findAll } from "./dom.js";
import { readIndex, readState, Widget } from "./state.js";
import { hideTip, showTip } from "./tooltip.js";

/** @param {HTMLElement} root */
export function start(root) {
  if (root.dataset.convolution === "dream") startDream(root);
  else startPrediction(root);
}

/** Pointing at a span shows its kernel; a click or a tap keeps it there. @param {HTMLElement} root */
function startPrediction(root) {
  const [links, listed] = [findAll(root, "[data-span]"), findAll(root, ".span.listed")];
  const kept = () => (readState("text") === root.id ? readIndex("span", listed.length) : null);
  /** The span that the reader was at last, which may be before this script loaded. */
  let latest = links.find((link) => link.matches(":hover, :focus-visible"));
  let pointing = Boolean(latest);

  /** @param {string} [number] */
  function light(number = "") {
    for (const link of links) link.classList.toggle("active", link.dataset.span === number);
    for (const words of findAll(root, "[data-in]")) words.classList.toggle("lit", (words.dataset.in ?? "").split(" ").includes(number));
  }

  function closed() {
    light();
    pointing = false;
    if (kept() !== null) widget.set({ text: null, span: null }, { replace: true });
  }

  const widget = new Widget(root, () => {
    const number = kept() ?? (pointing ? Number(latest?.dataset.span) : null);
    if (number === null) return hideTip(closed);
    const span = latest?.dataset.span === `${number}` ? latest : listed[number];
    const held = kept() !== null;
    showTip({ kind: "kernel-tip", content: [cardOf(span, held)], anchors: [root, span], source: "[data-span]", held, closed });
    light(`${number}`);
  });

  /** @param {HTMLElement} link @param {boolean} arrives */
  function point(link, arrives) {
    if (readState("text") !== null && document.querySelector(".kernel-tip.held:not([hidden])")) return;
    [latest, pointing] = [link, arrives];
    widget.redraw();
  }

  for (const link of links) {
    link.addEventListener("pointerenter", (event) => event.pointerType !== "touch" && point(link, true));
    link.addEventListener("focus", () => link.matches(":focus-visible") && point(link, true));
    for (const type of ["pointerleave", "blur"]) link.addEventListener(type, () => link === latest && point(link, false));
    link.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation(); // or the theme would jump to the kernel's card
      const again = kept() === Number(link.dataset.span);
      if (again && !event.detail) return find(document, ".kernel-tip a").click(); // keys cannot reach the tooltip
      if (again) return hideTip();
      latest = link;
      widget.set({ text: root.id, span: link.dataset.span ?? null }, { replace: true, anchor: root.id });
    });
  }
}

/**
 * A copy of a span's card, with the span's own note, as a link to the kernel's entry.
 * @param {HTMLElement} span @param {boolean} held
 */
function cardOf(span, held) {
  const card = /** @type {HTMLElement} */ (find(document, span.dataset.card ?? "").cloneNode(true));
  card.removeAttribute("id");
  for (const shadow of findAll(card, ".shadow")) delete shadow.dataset.basis; // its pixels would want the tooltip
  const entry = card.querySelector("a");
  entry?.remove();
  find(card, "figcaption").append(` ${span.dataset.note} `, element("u", {}, held ? "Open its entry" : "Click to keep this open"));
  const href = entry?.href ?? span.dataset.card;
  return element("a", { href, onclick: () => setTimeout(hideTip) }, card);
}

/** The table holds every step; the stage above it shows one. @param {HTMLElement} root */
function startDream(root) {
  const rows = findAll(root, "tbody tr");
  const slider = find(root, "input", HTMLInputElement);
  const buttons = findAll(root, "[data-move]");
  const target = (/** @type {HTMLElement} */ button) => slider.valueAsNumber + Number(button.dataset.move);

  const widget = new Widget(root, () => {
    const frame = readIndex(root.id, rows.length) ?? 0;
    const [step, text, vectors, words] = rows[frame].children;
    const scores = `Step ${step.textContent}: the vectors score ${vectors.textContent}, these words ${words.textContent}.`;
    const sentence = element("p", { dir: "auto" }, ...text.cloneNode(true).childNodes);
    find(root, ".stage").replaceChildren(sentence, element("p", { className: "status" }, scores));
    slider.valueAsNumber = frame;
    slider.ariaValueText = `Step ${step.textContent}`;
    rows.forEach((row, at) => (row.ariaCurrent = at === frame ? "step" : null));
    for (const button of buttons) button.ariaDisabled = `${!rows[target(button)]}`;
  });

  /** @param {number} frame */
  const go = (frame) => rows[frame] && widget.set({ [root.id]: frame || null }, { replace: true, anchor: root.id });
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  for (const button of buttons) button.addEventListener("click", () => go(target(button)));
  rows.forEach((row, frame) => row.addEventListener("click", () => go(frame)));
}
