// Making and finding elements. Text only ever goes in as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * An element that the page's template is known to hold.
 * @template {Element} [Kind=HTMLElement]
 * @param {ParentNode} root @param {string} selector @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function find(root, selector, kind) {
  const found = root.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks ${selector}.`);
  return /** @type {Kind} */ (found);
}

/** @param {ParentNode} root @param {string} selector */
export function findAll(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/** The value of the checked radio button in a group. @param {Element} group */
export function chosen(group) {
  return find(group, ":checked", HTMLInputElement).value;
}

/** @param {Element} group @param {string} value */
export function choose(group, value) {
  for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === value;
}

/**
 * Shows the widget's progress bar while a job runs.
 * @template Result @param {ParentNode} root @param {(report: (share: number) => void) => Promise<Result>} job
 */
export function withProgress(root, job) {
  const progress = Object.assign(find(root, "progress", HTMLProgressElement), { hidden: false, value: 0 });
  return job((share) => (progress.value = share)).finally(() => (progress.hidden = true));
}

/** Two decimals, or two significant digits for an extreme value. @param {number} value */
export function signed(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(size)) return "n/a";
  const text = (size && size < 0.01) || size >= 1e12 ? size.toPrecision(2) : size.toFixed(2);
  return (value < 0 ? "−" : value > 0 ? "+" : "") + text;
}

/** One row of a list of bars. @param {Node | string} label @param {number} share @param {string} value */
export function bar(label, share, value) {
  const row = element("li", {}, element("span", {}, label), element("span", { className: "value" }, value));
  row.style.setProperty("--share", String(Math.min(1, Math.abs(share))));
  row.classList.toggle("negative", share < 0);
  return row;
}
