// A table that is too wide would hide its last columns, which hold the controls. So its rows stack.

import { findAll } from "./dom.js";

const TABLES = "article table:not(.matrix *, .layers, .frames)";
const widths = new WeakMap();
const observer = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => fit(target))));

export function fitTables() {
  observer.disconnect();
  for (const holder of new Set(findAll(document, TABLES).map(holderOf))) {
    fit(holder);
    observer.observe(holder);
  }
}

/** The theme wraps a plain table in an element that grows with it. @param {Element} table */
function holderOf(table) {
  return /** @type {Element} */ ((table.closest(".md-typeset__scrollwrap") ?? table).parentElement);
}

/** @param {Element} holder */
function fit(holder) {
  if (widths.get(holder) === holder.clientWidth) return;
  widths.set(holder, holder.clientWidth);
  for (const table of /** @type {HTMLTableElement[]} */ (findAll(holder, TABLES))) {
    const [head, ...rows] = table.rows;
    for (const row of rows) for (const cell of row.cells) cell.dataset.column = head.cells[cell.cellIndex]?.textContent ?? "";
    delete table.dataset.stacked;
    table.toggleAttribute("data-stacked", head.getBoundingClientRect().width > holderOf(table).clientWidth + 1);
  }
}
