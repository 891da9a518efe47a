// A page's state lives in the URL's query, so that every state can be shared.
// The theme's search has taken the keys `h` and `q`.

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

/**
 * Set these keys and keep the others. `null` and "" remove a key.
 * @param {Record<string, string | number | string[] | null>} changes
 * @param {{push?: boolean, anchor?: string}} options `push` makes a step for the Back button;
 *   `anchor` is the id of the element that the link should open at.
 */
export function writeState(changes, { push = false, anchor } = {}) {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    url.searchParams.delete(key);
    for (const item of [value ?? []].flat()) {
      if (item !== "") url.searchParams.append(key, String(item));
    }
  }
  if (anchor) url.hash = anchor;
  if (url.href !== location.href) history[push ? "pushState" : "replaceState"](history.state, "", url);
}

/**
 * Call `restore` now, and on Back and Forward for as long as `root` is on the page.
 * @param {Element} root @param {() => void} restore
 */
export function followState(root, restore) {
  const page = location.pathname;
  addEventListener("popstate", function listener() {
    if (!root.isConnected) removeEventListener("popstate", listener);
    else if (location.pathname === page) restore();
  });
  restore();
}
