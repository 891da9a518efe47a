// The `playground` macro's figure: edit a token's pixels, and watch the tagger's probabilities.

import { add, largest, multiply, softmax } from "./arithmetic.js";
import { decode, load } from "./data.js";
import { bar, chosen, find, redrawing } from "./dom.js";
import { applyEdit, formatEdits, parseEdits, toggleEdit } from "./edits.js";
import { shadowOf } from "./shadow.js";
import { followState, readIndex, readState, writeState } from "./state.js";

const PLAY_MILLISECONDS = 6000;

/** @param {HTMLElement} root */
export function start(root) {
  const [order, expected] = [root.dataset.order, root.dataset.expected].map((text) => text?.match(/\d+/g)?.map(Number) ?? []);
  const original = Float64Array.from(new Float32Array(decode(root.dataset.vector ?? "")));
  const stop = Number(root.dataset.stop);
  const shadow = shadowOf(find(root, ".shadow"));
  const slider = find(root, "[type=range]", HTMLInputElement);
  const playButton = find(root, "[data-action=play]");
  const [list, status] = [find(root, ".bars"), find(root, ".status")];
  const stepKey = `${root.id}-step`;
  /** @type {import("./edits.js").Edit[]} */
  let edits = [];
  let timer = 0;

  const draw = redrawing(root, async () => {
    const head = `heads/${root.dataset.head}`;
    const [labels, numbers] = await Promise.all([load(`${head}.json`), load(`${head}.bin`)]);
    const removed = new Set(order.slice(0, slider.valueAsNumber));
    const vector = edits.reduce(applyEdit, original.map((value, pixel) => (removed.has(pixel) ? 0 : value)));
    const [bias, weights] = [new Float32Array(numbers, 0, labels.length), new Float32Array(numbers, 4 * labels.length)];
    const probabilities = softmax(add(multiply(weights, vector), bias));
    const shown = largest(probabilities, list.children.length);
    if (expected.length && !shown.some((row) => expected.includes(row))) {
      shown[shown.length - 1] = expected[largest(expected.map((row) => probabilities[row]), 1)[0]];
    }
    list.replaceChildren(
      ...shown.map((row) => {
        const item = bar(labels[row], probabilities[row], `${(100 * probabilities[row]).toFixed(1)}%`);
        item.classList.toggle("expected", expected.includes(row));
        return item;
      }),
    );
    const changes = edits.map(({ tool, pixels }) => `${tool} ${pixels.join(" and ")}`);
    if (removed.size) changes.unshift(`${order.length - removed.size} of ${order.length} pixels left`);
    status.textContent = changes.length ? `${labels[shown[0]]} leads (${changes.join(", ")}).` : "";
    await shadow.show(vector);
    await shadow.outline(edits.flatMap((edit) => edit.pixels), "edited");
  });

  function pause() {
    clearInterval(timer);
    timer = 0;
    playButton.textContent = "Play occlusion";
    status.ariaLive = "polite";
  }

  function commit() {
    pause();
    writeState({ [root.id]: formatEdits(edits), [stepKey]: slider.valueAsNumber || null }, { anchor: root.id });
    draw();
  }

  function play() {
    if (slider.valueAsNumber === order.length) slider.valueAsNumber = 0;
    const end = slider.valueAsNumber < stop ? stop : order.length;
    edits = [];
    playButton.textContent = "Pause";
    status.ariaLive = "off";
    timer = setInterval(() => {
      if (!root.isConnected) return pause();
      slider.stepUp();
      if (slider.valueAsNumber === end) commit();
      else draw();
    }, Math.min(250, PLAY_MILLISECONDS / order.length));
  }

  shadow.tool = {
    get hint() {
      return `Click to ${chosen(find(root, "[data-switch=tool]"))}`;
    },
    apply(pixel) {
      edits = toggleEdit(edits, { tool: chosen(find(root, "[data-switch=tool]")), pixels: [pixel], onAxes: false });
      commit();
    },
  };
  playButton.addEventListener("click", () => (timer ? commit() : play()));
  slider.addEventListener("input", () => (pause(), draw()));
  slider.addEventListener("change", commit);
  find(root, "[data-action=reset]").addEventListener("click", () => {
    edits = [];
    slider.valueAsNumber = 0;
    commit();
  });
  followState(root, () => {
    edits = parseEdits(readState(root.id), order.length, 0);
    slider.valueAsNumber = readIndex(stepKey, order.length + 1) ?? 0;
    if (edits.length || slider.valueAsNumber || status.textContent) draw();
  });
}
