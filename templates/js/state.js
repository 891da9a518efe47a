// The one way to keep state: it lives in the URL's query, and widgets draw what the URL says.
// So every view can be shared, and Back undoes a step. The theme's search has taken `h` and `q`.

import { findAll } from "./dom.js";
import { say } from "./message.js";

/**
 * @typedef {Record<string, string | number | string[] | null>} Changes `null` and "" remove a key
 * @typedef {{replace?: boolean, anchor?: string}} Options `replace` makes no step for the Back
 *   button; `anchor` is the id of the element that the link should open at.
 */

/** @param {string} key @returns {string | null} */
export function readState(key) {
  return new URLSearchParams(location.search).get(key);
}

/** @param {string} key @returns {string[]} */
export function readList(key) {
  return new URLSearchParams(location.search).getAll(key);
}

/**
 * A whole number from 0 to below `count`; `null` for anything else, as links get mistyped.
 * @param {string} key @param {number} count
 */
export function readIndex(key, count) {
  const text = readState(key) ?? "";
  return /^\d+$/.test(text) && Number(text) < count ? Number(text) : null;
}

/** This page's address, with these keys set and the others kept. @param {Changes} changes */
export function addressWith(changes) {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    url.searchParams.delete(key);
    for (const item of [value ?? []].flat()) {
      if (item !== "") url.searchParams.append(key, String(item));
    }
  }
  return url;
}

/** @param {Changes} changes @param {Options} options */
export function writeState(changes, { replace = false, anchor } = {}) {
  const url = addressWith(changes);
  if (anchor) url.hash = anchor;
  if (url.href !== location.href) history[replace ? "replaceState" : "pushState"](history.state, "", url);
}

/** @type {Set<Widget>} */
const widgets = new Set();

/**
 * Draws `root` from the URL: at once, after each action, on Back and Forward, and when a link leads
 * to another view of the same page. After a link, the element marked `data-title` is brought in view.
 * In those last two cases `root` first gets the event "moved".
 */
export class Widget {
  /**
   * @param {HTMLElement} root
   * @param {() => Promise<Error[] | void> | void} draw returns what the reader should be told. If it
   *   throws, the parts of class `drawn` are hidden, lest an old view pass for the one asked for.
   */
  constructor(root, draw) {
    this.root = root;
    this.draw = draw;
    this.page = location.pathname;
    this.stale = false;
    /** @type {(() => Promise<void>)[]} */
    this.actions = [];
    /** What stopped the reader's last action. @type {Error[]} */
    this.failed = [];
    this.arriving = Boolean(location.search) && !scrollY;
    widgets.add(this);
    this.redraw();
  }

  /** @param {Changes} changes @param {Options} [options] */
  set(changes, options) {
    return this.act(() => writeState(changes, options));
  }

  /**
   * Do something for the reader, after all that they asked for earlier. Tells whether it worked.
   * @param {() => Promise<void> | void} action @returns {Promise<boolean>}
   */
  act(action) {
    return new Promise((done) => {
      this.actions.push(async () => {
        this.failed = await Promise.resolve().then(action).then(() => [], (error) => [error]);
        done(!this.failed.length);
      });
      this.redraw();
    });
  }

  /** Calls never overlap, and the last one always runs. */
  async redraw() {
    const { root } = this;
    this.stale = true;
    if (root.ariaBusy === "true") return;
    root.ariaBusy = "true";
    while (this.stale && root.isConnected) {
      this.stale = false;
      const focus = focusable(root).indexOf(/** @type {HTMLElement} */ (document.activeElement));
      for (const action of this.actions.splice(0)) await action();
      const [drawn] = await Promise.allSettled([Promise.resolve().then(this.draw)]);
      root.classList.toggle("undrawn", drawn.status === "rejected");
      const problems = drawn.status === "rejected" ? [drawn.reason] : drawn.value;
      say(root, this.failed.length ? this.failed : (problems ?? []));
      // What had the focus may be gone. Whatever now stands in its place takes over.
      if (focus >= 0 && !hasFocus()) focusable(root).slice(0, focus + 1).pop()?.focus({ preventScroll: true });
    }
    if (this.arriving) showTitle(root);
    this.arriving = false;
    root.ariaBusy = "false";
  }
}

export function watchState() {
  addEventListener("popstate", () => restore(false));
  const follow = (/** @type {MouseEvent} */ event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (link?.pathname !== location.pathname || link.hash || !link.closest("article, .tooltip")) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey || !living().length) return;
    event.preventDefault();
    event.stopPropagation(); // the theme would take it for a link to the page's top
    if (link.href !== location.href) history.pushState(history.state, "", link.href);
    restore(true);
  };
  document.addEventListener("click", follow, { capture: true });
}

/** @param {boolean} arriving */
function restore(arriving) {
  for (const widget of living()) {
    widget.root.dispatchEvent(new Event("moved"));
    Object.assign(widget, { arriving, failed: [] }).redraw();
  }
}

function living() {
  for (const widget of widgets) if (!widget.root.isConnected) widgets.delete(widget);
  return [...widgets].filter((widget) => widget.page === location.pathname);
}

/** @param {HTMLElement} root */
function focusable(root) {
  return findAll(root, "a[href], button, input, select, [tabindex]").filter(isUsable);
}

/** @param {Element} control */
function isUsable(control) {
  return control.matches(":not(body, :disabled)") && control.getClientRects().length > 0;
}

function hasFocus() {
  return isUsable(document.activeElement ?? document.body);
}

/** @param {HTMLElement} root */
function showTitle(root) {
  const title = findAll(root, "[data-title]").find(isUsable);
  title?.scrollIntoView({ block: "nearest" });
  // A reader who is moving through a picture, or has begun to type, stays there.
  if (title && !(hasFocus() && document.activeElement?.matches(".shadow-picture, input"))) {
    if (!title.hasAttribute("tabindex")) title.tabIndex = -1;
    title.focus({ preventScroll: true });
  }
}
