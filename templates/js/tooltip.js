// The one tooltip. It is fixed to the window, so that showing it moves nothing on the page.

import { element } from "./dom.js";

/**
 * @typedef {object} Tip
 * @property {string} kind its class
 * @property {(Node | string)[]} content
 * @property {Element[]} anchors it goes below or above the first that leaves it room
 * @property {Element} [within] whose right edge it keeps to
 * @property {string} source a selector: clicks on these are left to the tip's owner
 * @property {boolean} held it stays, and takes clicks; otherwise the pointer passes through it
 * @property {() => void} closed called when it is dismissed, or another owner's takes its place
 */

const [GAP, EDGE] = [16, 8];
const tooltip = element("div", { role: "status", hidden: true });
/** @type {Tip | null} */
let shown = null;

export function watchTooltip() {
  document.body.append(tooltip);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
  const dismiss = (/** @type {Event} */ { target }) => {
    if (shown && target instanceof Element && !target.closest(`.tooltip, ${shown.source}`)) hideTip();
  };
  document.addEventListener("click", dismiss, { capture: true });
  for (const type of ["scroll", "resize"]) addEventListener(type, place, { passive: true });
}

/** @param {Tip} tip */
export function showTip(tip) {
  if (shown?.closed !== tip.closed) hideTip();
  shown = tip;
  tooltip.className = `tooltip md-typeset ${tip.kind}${tip.held ? " held" : ""}`;
  tooltip.replaceChildren(...tip.content);
  place();
}

/** @param {Tip["closed"]} [owner] hide it only if it is this owner's */
export function hideTip(owner) {
  if (!shown || (owner && owner !== shown.closed)) return;
  const { closed } = shown;
  shown = null;
  tooltip.hidden = true;
  tooltip.replaceChildren();
  closed();
}

function place() {
  if (!shown) return;
  const { clientWidth, clientHeight } = document.documentElement;
  const boxes = shown.anchors.map((anchor) => anchor.getBoundingClientRect());
  const closest = boxes[boxes.length - 1];
  tooltip.hidden = closest.bottom < 0 || closest.top > clientHeight;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const lowest = clientHeight - height - EDGE;
  const tops = boxes.flatMap((box) => [box.bottom + GAP, box.top - GAP - height]);
  const right = shown.within?.getBoundingClientRect().right ?? clientWidth - EDGE;
  tooltip.style.top = `${tops.find((top) => top >= EDGE && top <= lowest) ?? Math.max(EDGE, lowest)}px`;
  tooltip.style.left = `${Math.max(EDGE, Math.min(closest.left, right - width))}px`;
}
