// A picture made by the `shadow` macro: reading its pixels, and drawing other values in it.

import { decode, load } from "./data.js";
import { element, find, signed } from "./dom.js";

/** @typedef {{shape: [number, number], cells: [number, number][]}} Layout */

/** @type {WeakMap<Element, Shadow>} */
const shadows = new WeakMap();

/** The shadow that is, or holds, this element. @param {Element} inner */
export function shadowOf(inner) {
  const root = /** @type {HTMLElement} */ (inner.closest(".shadow"));
  const shadow = shadows.get(root) ?? new Shadow(root);
  shadows.set(root, shadow);
  return shadow;
}

/** Let the keyboard reach a picture. @param {HTMLElement} picture */
export function makeFocusable(picture) {
  const ariaLabel = "Pixels: arrow keys move, Enter chooses";
  if (!picture.closest("a, summary")) Object.assign(picture, { tabIndex: 0, role: "application", ariaLabel });
}

export class Shadow {
  /** @param {HTMLElement} root */
  constructor(root) {
    const { basis = "", values = "", step, scale, views } = root.dataset;
    this.root = root;
    this.picture = find(root, ".shadow-picture");
    this.basis = basis;
    /** The basis under which the Dimensions page knows these pixels, if it does. */
    this.views = views;
    this.scale = Number(scale);
    /** @type {ArrayLike<number>} */
    this.values = Float64Array.from(new Int16Array(decode(values)), (code) => code * Number(step));
    /**
     * What a click does instead of opening the pixel's view. `verb` is such as "invert".
     * @type {{verb: string, apply: (pixel: number) => void} | null}
     */
    this.tool = null;
  }

  /** @returns {Promise<Layout>} */
  layout() {
    return load(`layouts/${this.basis}.json`);
  }

  /** Redraw the picture. @param {ArrayLike<number>} values @param {string} [label] */
  async show(values, label) {
    const [{ shape: [height, width], cells }, colours] = await Promise.all([this.layout(), load("colours.bin")]);
    const palette = new Uint8Array(colours);
    const image = new ImageData(width, height);
    let strongest = 0;
    cells.forEach(([row, column], pixel) => {
      const share = (Math.max(-1, Math.min(1, values[pixel] / this.scale)) + 1) / 2;
      const at = 3 * Math.round(share * (palette.length / 3 - 1));
      image.data.set([...palette.subarray(at, at + 3), 255], 4 * (row * width + column));
      if (Math.abs(values[pixel]) > Math.abs(values[strongest])) strongest = pixel;
    });
    const title = find(this.root, ".shadow-label");
    if (label !== undefined) title.replaceChildren(element("bdi", {}, label));
    const ariaLabel = `${title.textContent}. Strongest pixel: ${strongest} at ${signed(values[strongest])}`;
    this.picture.querySelector("img")?.replaceWith(element("canvas", { width, height, role: "img" }));
    Object.assign(find(this.picture, "canvas", HTMLCanvasElement), { ariaLabel }).getContext("2d")?.putImageData(image, 0, 0);
    this.values = values;
    this.picture.dispatchEvent(new Event("redrawn", { bubbles: true }));
  }

  /**
   * Outline these pixels, in place of the earlier outlines of that kind.
   * @param {number[]} pixels @param {"edited" | "cursor"} kind
   */
  async outline(pixels, kind) {
    const { shape: [rows, columns], cells } = await this.layout();
    for (const old of this.picture.querySelectorAll(`.${kind}`)) old.remove();
    for (const pixel of new Set(pixels)) {
      const [row, column] = cells[pixel];
      const mark = element("span", { className: `mark ${kind}` });
      mark.style.inset = `${(100 * row) / rows}% auto auto ${(100 * column) / columns}%`;
      mark.style.width = `${100 / columns}%`;
      mark.style.height = `${100 / rows}%`;
      this.picture.append(mark);
    }
  }
}
