// Saving what the Words page shows as one PNG. It is read off the page, so the two cannot differ.

import { load } from "./data.js";
import { element, find, findAll, signed } from "./dom.js";
import { shadowOf } from "./shadow.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const [WIDTH, SIDE, MARGIN, LINE] = [720, 560, 40, 34];
const [INK, MUTED] = ["#1c2029", "#6b7280"];

/** @param {HTMLElement} root of the Words page @param {string} name */
export async function savePicture(root, name) {
  const [subject, comparisons] = [find(root, ".subject"), findAll(root, ".comparison")];
  const { scale, values } = shadowOf(find(subject, ".shadow"));
  const [{ shape: [rows, columns] }, colours] = await Promise.all([shadowOf(find(subject, ".shadow")).layout(), load("colours.bin")]);
  const cell = Math.ceil(WIDTH / columns);
  const [width, height] = [cell * columns, cell * rows];
  const groups = comparisons.length ? comparisons : [subject];
  const pitch = height + (comparisons.length ? 6.5 : 2.5) * LINE;
  const lists = findAll(root, ".side .shadow-label, .side li");
  const side = MARGIN + findAll(groups[0], ".shadow").length * (width + MARGIN);
  const footer = MARGIN + Math.max(groups.length * pitch, (lists.length + 3) * LINE);
  const sheet = element("canvas", { width: side + SIDE + MARGIN, height: footer + 3 * LINE + MARGIN });
  const pen = /** @type {Pen} */ (sheet.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, sheet.width, sheet.height);

  groups.forEach((group, row) => {
    let top = MARGIN + row * pitch + LINE;
    for (const heading of findAll(group, ".comparison-title span")) {
      write(pen, heading.textContent, MARGIN, top, side - 2 * MARGIN, "28px");
      top += 1.5 * LINE;
    }
    findAll(group, ".shadow").forEach((shadow, column) => {
      const left = MARGIN + column * (width + MARGIN);
      write(pen, find(shadow, ".shadow-label").textContent, left, top, width, "600 34px");
      drawShadow(pen, shadow, new DOMRect(left, top + LINE / 2, width, height), cell);
      findAll(shadow, ".shadow-note div").forEach((note, at) => write(pen, note.textContent, left, top + height + (at + 1.5) * LINE, width));
    });
  });

  let top = MARGIN;
  for (const line of lists) {
    if (line.matches("li")) drawBar(pen, line, side, (top += LINE));
    else if (line.nextElementSibling?.querySelector("li")) write(pen, line.textContent, side, (top += 1.4 * LINE), SIDE, "600 26px");
  }

  const palette = new Uint8Array(colours);
  const left = MARGIN + 10 + write(pen, `${find(subject, ".key span").textContent}  ${signed(-scale)}`, MARGIN, footer + 18);
  for (let level = 0; level < palette.length / 3; level++) {
    pen.fillStyle = `rgb(${palette.subarray(3 * level, 3 * level + 3).join(" ")})`;
    pen.fillRect(Math.round(left) + level, footer, 1, 20);
  }
  write(pen, signed(scale), left + palette.length / 3 + 10, footer + 18);
  const legend = [
    `One pixel per ${subject.querySelector("[data-basis=axes]") ? "readable axis" : "dimension"}.`,
    values.length < rows * columns ? "Hatched pixels are spare." : "",
    subject.querySelector(".edited") ? "Edited pixels are outlined." : "",
  ];
  [legend.filter(Boolean).join(" "), find(root, ".status").textContent].forEach((text, at) => {
    write(pen, text, MARGIN, footer + 18 + (at + 1) * LINE, sheet.width - 2 * MARGIN);
  });
  const download = `shadow-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}.png`;
  element("a", { href: sheet.toDataURL(), download }).click();
}

/** Returns the text's width. @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {number} [room] */
function write(pen, text, x, y, room, font = "22px") {
  Object.assign(pen, { font: `${font} sans-serif`, fillStyle: INK });
  pen.fillText(text, x, y, room);
  return pen.measureText(text).width;
}

/** @param {Pen} pen @param {HTMLElement} bar @param {number} left @param {number} baseline */
function drawBar(pen, bar, left, baseline) {
  pen.fillStyle = getComputedStyle(bar).getPropertyValue("--fill");
  pen.fillRect(left, baseline - 23, SIDE * Number(bar.style.getPropertyValue("--share")), LINE - 4);
  write(pen, bar.children[0].textContent, left + 8, baseline, SIDE - 110);
  pen.textAlign = "right";
  write(pen, bar.children[1].textContent, left + SIDE - 8, baseline, 90);
  pen.textAlign = "left";
}

/** @param {Pen} pen @param {HTMLElement} shadow @param {DOMRect} box @param {number} cell the side of a pixel */
function drawShadow(pen, shadow, { x, y, width, height }, cell) {
  pen.save();
  pen.translate(x, y);
  pen.clip(new Path2D(`M-1 -1H${width + 1}V${height + 1}H-1z`));
  Object.assign(pen, { strokeStyle: MUTED, lineWidth: 2, imageSmoothingEnabled: false });
  for (let start = -height; start < width; start += 8) pen.stroke(new Path2D(`M${start} 0l${height} ${height}`));
  pen.drawImage(find(shadow, "canvas", HTMLCanvasElement), 0, 0, width, height);
  pen.strokeRect(0, 0, width, height);
  for (const { style } of findAll(shadow, ".edited")) {
    for (const [strokeStyle, lineWidth] of [["#fff", 8], ["#000", 4]]) {
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.strokeRect((parseFloat(style.left) * width) / 100, (parseFloat(style.top) * height) / 100, cell, cell);
    }
  }
  pen.scale(cell, cell); // the atlas is drawn in pixels
  Object.assign(pen, { strokeStyle: `${INK}66`, lineWidth: 1.5 / cell, lineJoin: "round" });
  for (const path of shadow.querySelectorAll("path")) pen.stroke(new Path2D(path.getAttribute("d") ?? ""));
  Object.assign(pen, { font: "600 20px sans-serif", fillStyle: INK, strokeStyle: "#fff", lineWidth: 4, textAlign: "center", textBaseline: "middle" });
  const atlas = pen.getTransform();
  for (const label of /** @type {NodeListOf<SVGTextElement>} */ (shadow.querySelectorAll("g.wide text"))) {
    pen.setTransform(atlas.multiply(label.transform.baseVal.consolidate()?.matrix));
    pen.strokeText(label.textContent, 0, 0);
    pen.fillText(label.textContent, 0, 0);
  }
  pen.restore();
}
