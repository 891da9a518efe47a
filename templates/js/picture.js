// Saving shadows as one PNG, with their titles and colour key.

import { load } from "./data.js";
import { element, find, signed } from "./dom.js";

const [WIDTH, MARGIN, TITLE, FOOTER, COLUMNS] = [720, 40, 56, 90, 3];

/** @param {import("./shadow.js").Shadow[]} shadows all of one basis @param {string} note @param {string} name */
export async function savePicture(shadows, note, name) {
  const [rows, columns] = (await shadows[0].layout()).shape;
  const palette = new Uint8Array(await load("colours.bin"));
  const cell = Math.ceil(WIDTH / columns);
  const [width, height] = [cell * columns, cell * rows];
  const across = Math.min(COLUMNS, shadows.length);
  const sheet = element("canvas", {
    width: MARGIN + across * (width + MARGIN),
    height: Math.ceil(shadows.length / across) * (MARGIN + TITLE + height) + FOOTER + MARGIN,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, sheet.width, sheet.height);
  Object.assign(pen, { fillStyle: "#1c2029", strokeStyle: "#6b7280", font: "600 36px sans-serif", imageSmoothingEnabled: false });
  shadows.forEach(({ root }, at) => {
    const left = MARGIN + (at % across) * (width + MARGIN);
    const top = MARGIN + TITLE + Math.floor(at / across) * (MARGIN + TITLE + height);
    pen.fillText(find(root, ".shadow-label").textContent, left, top - 18, width);
    pen.drawImage(find(root, "canvas", HTMLCanvasElement), left, top, width, height);
    pen.strokeRect(left, top, width, height);
  });

  const [line, levels] = [sheet.height - FOOTER, palette.length / 3];
  pen.font = "22px sans-serif";
  pen.fillText(note, MARGIN, line + 55, sheet.width - 2 * MARGIN);
  const lowest = signed(-shadows[0].scale);
  const left = MARGIN + pen.measureText(lowest).width + 10;
  pen.fillText(lowest, MARGIN, line + 18);
  pen.fillText(signed(shadows[0].scale), left + levels + 10, line + 18);
  for (let level = 0; level < levels; level++) {
    pen.fillStyle = `rgb(${palette.subarray(3 * level, 3 * level + 3).join(" ")})`;
    pen.fillRect(Math.round(left) + level, line, 1, 20);
  }
  const download = `shadow-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}.png`;
  element("a", { href: sheet.toDataURL(), download }).click();
}
