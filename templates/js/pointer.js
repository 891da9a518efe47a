// Pointing at any shadow's pixels with a mouse, a finger or the keyboard.

import { element, findAll, signed } from "./dom.js";
import { listed, pixelTitle, pixelUrl, summaries } from "./pixels.js";
import { shadowOf } from "./shadow.js";

/** @typedef {{shadow: import("./shadow.js").Shadow, pixel: number}} Place */

export const PICTURES = ".shadow[data-basis] .shadow-picture";
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const tooltip = element("div", { className: "pixel-tip", role: "status", hidden: true });
/** @type {Place | null} */
let current = null;
let touching = false;
let queue = Promise.resolve();

export function watchPointer() {
  document.body.append(tooltip);
  on("pointerdown", (event) => void (touching = event.pointerType === "touch"));
  on("pointermove", async (event) => {
    if (event.pointerType === "touch") return;
    touching = false;
    const place = await placeAt(event);
    if (!same(place, current)) await point(place);
  });
  on("click", async (event) => {
    const place = await placeAt(event);
    const firstTap = touching && !same(place, current) && !place?.shadow.tool;
    if (place && !firstTap) activate(place);
    await point(place);
  });
  on("focusin", async (event) => {
    const shadow = shadowAt(event);
    if (!shadow?.picture.matches(":focus-visible")) return;
    const sizes = Array.from(shadow.values, Math.abs);
    await point({ shadow, pixel: sizes.indexOf(Math.max(...sizes)) });
  });
  on("focusout", async (event) => {
    if (shadowAt(event) === current?.shadow) await point(null);
  });
  document.addEventListener("keydown", (event) => {
    const ours = event.key in ARROWS || event.key === "Enter" || event.key === " ";
    if (ours && shadowAt(event) && !event.altKey && !event.metaKey) event.preventDefault();
  });
  on("keydown", press);
  document.addEventListener("redrawn", () => enqueue(() => point(current)));
}

export function clearPointer() {
  enqueue(() => point(null));
}

/**
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type @param {(event: DocumentEventMap[Type]) => Promise<void> | void} handle
 */
function on(type, handle) {
  document.addEventListener(type, (event) => enqueue(() => handle(event)));
}

/** Events keep their order while a layout loads. @param {() => Promise<void> | void} job */
function enqueue(job) {
  queue = queue.then(job).catch(console.warn);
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
  if (event.key === "Escape") return point(null);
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
function activate({ shadow, pixel }) {
  if (shadow.tool) shadow.tool.apply(pixel);
  else if (shadow.views && !shadow.root.closest("a, summary")) {
    // A real link, so that the theme's instant navigation sees it.
    const link = element("a", { href: pixelUrl(shadow.views, pixel) });
    shadow.root.append(link);
    link.click();
    link.remove();
  }
}

/** Mark a pixel in every shadow that shares it, and describe it. @param {Place | null} place */
async function point(place) {
  current = place?.shadow.root.isConnected ? place : null;
  for (const old of findAll(document, ".mark.cursor, .pixel-value")) old.remove();
  tooltip.hidden = !current;
  if (!current) return;
  const { shadow, pixel } = current;
  const raw = ["raw", "barcode", "som"];
  const bases = raw.includes(shadow.basis) ? raw : [shadow.basis];
  const group = shadow.root.closest("[data-words]") ?? shadow.root.closest("figure") ?? shadow.root;
  for (const other of findAll(group, PICTURES).map(shadowOf)) {
    if (!bases.includes(other.basis)) continue;
    await other.outline([pixel], "cursor");
    if (other !== shadow) other.root.append(element("span", { className: "pixel-value" }, signed(other.values[pixel])));
  }
  describe(current);
  if (shadow.views) {
    summaries(shadow.views).then((all) => current && same(current, place) && describe(current, all[pixel]), console.warn);
  }
}

/** @param {Place} place @param {import("./pixels.js").Summary} [summary] */
function describe({ shadow, pixel }, summary) {
  const value = element("span", { className: "value" }, signed(shadow.values[pixel]));
  tooltip.replaceChildren(element("div", {}, element("b", {}, pixelTitle(shadow.basis, pixel)), " ", value));
  const verb = shadow.basis === "tagger" ? " favours" : "";
  if (summary?.name) tooltip.append(element("div", { className: "name" }, summary.name));
  for (const end of summary ? /** @type {const} */ (["high", "low"]) : []) {
    tooltip.append(element("div", { className: end }, `${end}${verb}: ${listed(summary?.[end] ?? [])}`));
  }
  const hint = shadow.tool?.hint ?? (shadow.views && (touching ? "Tap again to open" : "Click to open"));
  if (hint) tooltip.append(element("small", {}, hint));

  const mark = shadow.picture.querySelector(".cursor")?.getBoundingClientRect();
  if (!mark) return;
  // Beside a picture that is being edited lie the results, so the tooltip keeps off them.
  const limit = shadow.tool ? shadow.picture.getBoundingClientRect().right : document.documentElement.clientWidth - 8;
  const left = Math.min(mark.right + 8, limit - tooltip.offsetWidth);
  const below = mark.bottom + tooltip.offsetHeight + 20 < innerHeight;
  tooltip.style.left = `${scrollX + Math.max(8, left)}px`;
  tooltip.style.top = `${scrollY + (below ? mark.bottom + 12 : mark.top - tooltip.offsetHeight - 12)}px`;
}
