// Pointing at any shadow's pixels with a mouse, a finger or the keyboard.

import { element, findAll, signed } from "./dom.js";
import { say } from "./message.js";
import { listed, pixelTitle, pixelUrl, summaries } from "./pixels.js";
import { shadowOf } from "./shadow.js";
import { hideTip, showTip } from "./tooltip.js";

/** @typedef {{shadow: import("./shadow.js").Shadow, pixel: number}} Place */

export const PICTURES = ".shadow[data-basis] .shadow-picture";
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** A finger cannot find a small pixel twice, so a second tap this near the first means the same. */
const TAP_SLOP = 12;

/** @type {Place | null} */
let current = null;
let touching = false;
let lastTap = { x: 0, y: 0 };
let queue = Promise.resolve();

export function watchPointer() {
  on("pointerdown", (event) => void (touching = event.pointerType === "touch"));
  on("pointermove", async (event) => {
    if (event.pointerType === "touch") return;
    touching = false;
    const place = await placeAt(event);
    if (!same(place, current)) await point(place);
  });
  on("click", async (event) => {
    if (!shadowAt(event)) return;
    const place = await placeAt(event);
    const near = current?.shadow === shadowAt(event) && Math.hypot(event.x - lastTap.x, event.y - lastTap.y) <= TAP_SLOP;
    // A tap on the picture never edits: the tooltip's button does.
    if (touching && current && !current.shadow.tool && (near || same(place, current))) return open(current);
    lastTap = event;
    await point(place);
    if (place && !touching) activate(place);
  });
  on("focusin", async (event) => {
    const shadow = shadowAt(event);
    if (!shadow?.picture.matches(":focus-visible")) return;
    const sizes = Array.from(shadow.values, Math.abs);
    await point({ shadow, pixel: sizes.indexOf(Math.max(...sizes)) });
  });
  on("focusout", async (event) => {
    if (!touching && shadowAt(event) === current?.shadow) await point(null);
  });
  document.addEventListener("keydown", (event) => {
    const ours = event.key in ARROWS || event.key === "Enter" || event.key === " ";
    if (ours && shadowAt(event) && !event.altKey && !event.metaKey) event.preventDefault();
  });
  on("keydown", press);
  document.addEventListener("redrawn", () => enqueue(() => point(current)));
}

/**
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type @param {(event: DocumentEventMap[Type]) => Promise<void> | void} handle
 */
function on(type, handle) {
  document.addEventListener(type, (event) => enqueue(() => handle(event), shadowAt(event)));
}

/**
 * Events keep their order while a layout loads.
 * @param {() => Promise<void> | void} job @param {Place["shadow"] | null} [shadow] that it concerns
 */
function enqueue(job, shadow = current?.shadow) {
  queue = queue.then(job).catch((error) => void (shadow && say(figureOf(shadow), [error])));
}

/** @param {Place["shadow"]} shadow */
function figureOf({ root }) {
  return root.closest(".widget") ?? root.closest("figure") ?? root;
}

/** @param {Event} event */
function shadowAt({ target }) {
  const picture = target instanceof Element && target.closest(PICTURES);
  return picture ? shadowOf(picture) : null;
}

/** @param {Place | null} first @param {Place | null} second */
function same(first, second) {
  return first?.shadow === second?.shadow && first?.pixel === second?.pixel;
}

/** @param {MouseEvent} event */
async function placeAt(event) {
  const shadow = shadowAt(event);
  if (!shadow) return null;
  const { shape: [rows, columns], cells } = await shadow.layout();
  const box = shadow.picture.getBoundingClientRect();
  const row = Math.floor(((event.clientY - box.top) / box.height) * rows);
  const column = Math.floor(((event.clientX - box.left) / box.width) * columns);
  const pixel = cells.findIndex((cell) => cell[0] === row && cell[1] === column);
  return pixel < 0 ? null : { shadow, pixel };
}

/** @param {KeyboardEvent} event */
async function press(event) {
  const shadow = shadowAt(event);
  if (!shadow) return;
  touching = false;
  const place = current?.shadow === shadow ? current : null;
  if (place && (event.key === "Enter" || event.key === " ")) activate(place);
  if (!(event.key in ARROWS)) return;
  const { cells } = await shadow.layout();
  const [row, column] = cells[place?.pixel ?? 0];
  const [down, right] = ARROWS[event.key];
  const pixel = cells.findIndex((cell) => cell[0] === row + down && cell[1] === column + right);
  await point({ shadow, pixel: pixel < 0 ? (place?.pixel ?? 0) : pixel });
}

/** @param {Place} place */
function activate(place) {
  if (place.shadow.tool) place.shadow.tool.apply(place.pixel);
  else open(place);
}

/** @param {Place} place */
function open({ shadow, pixel }) {
  if (!shadow.views || shadow.root.closest("a, summary")) return;
  // A real link, so that the theme's instant navigation sees it.
  const link = shadow.root.appendChild(element("a", { href: pixelUrl(shadow.views, pixel) }));
  link.click();
  link.remove();
}

function unmark() {
  current = null;
  for (const old of findAll(document, ".mark.cursor, .pixel-value")) old.remove();
}

/** Mark a pixel in every shadow that shares it, and describe it. @param {Place | null} place */
async function point(place) {
  if (!place?.shadow.root.isConnected) return hideTip(unmark);
  const { shadow, pixel } = place;
  const raw = ["raw", "barcode", "som"];
  const bases = raw.includes(shadow.basis) ? raw : [shadow.basis];
  const figure = figureOf(shadow);
  unmark();
  for (const other of findAll(figure, PICTURES).map(shadowOf)) {
    if (!bases.includes(other.basis)) continue;
    await other.outline([pixel], "cursor");
    if (other !== shadow) other.root.append(element("span", { className: "pixel-value" }, signed(other.values[pixel])));
  }
  current = place;
  describe(place);
  if (!figure.matches(".widget")) say(figure, []);
  if (!shadow.views) return;
  // The value shows at once, and the words when they have come.
  summaries(shadow.views).then(
    (all) => current === place && describe(place, all[pixel]),
    (error) => say(figure, [error]),
  );
}

/** @param {Place} place @param {import("./pixels.js").Summary} [summary] */
function describe({ shadow, pixel }, summary) {
  const { basis, tool, views, picture } = shadow;
  const value = element("span", { className: "value" }, signed(shadow.values[pixel]));
  /** @type {HTMLElement[]} */
  const lines = [element("div", {}, element("b", {}, pixelTitle(basis, pixel)), " ", value)];
  if (summary?.name) lines.push(element("div", { className: "name" }, summary.name));
  for (const end of summary ? /** @type {const} */ (["high", "low"]) : []) {
    lines.push(element("div", { className: end }, `${end}${basis === "tagger" ? " favours" : ""}: ${listed(summary?.[end] ?? [])}`));
  }
  const hint = touching ? views && "Tap here to open" : tool ? `Click to ${tool.verb}` : views && "Click to open";
  if (hint) lines.push(element("small", {}, hint));
  const content = views && touching ? [element("a", { href: pixelUrl(views, pixel) }, ...lines)] : lines;
  if (tool && touching) content.push(element("button", { onclick: () => (hideTip(), tool.apply(pixel)) }, tool.verb));
  const anchors = [...(touching ? [picture] : []), ...findAll(picture, ".cursor")]; // leaves the picture free for the next tap
  // Beside a picture that is being edited lie the results, so the tooltip keeps off them.
  const within = tool ? picture : undefined;
  showTip({ kind: "pixel-tip", content, anchors, within, source: PICTURES, held: touching, closed: unmark });
}
