// The `playground` macro's figure: edit a token's pixels, and watch the tagger's probabilities.

import { add, largest, multiply, softmax } from "./arithmetic.js";
import { decode, load } from "./data.js";
import { bar, chosen, find, findAll } from "./dom.js";
import { applyEdit, describeEdits, formatEdits, parseEdits, toggleEdit } from "./edits.js";
import { shadowOf } from "./shadow.js";
import { readIndex, readState, Widget, writeState } from "./state.js";

const PLAY_MILLISECONDS = 6000;
const MOST_LISTED = 12;

/** @param {HTMLElement} root */
export function start(root) {
  const [order, expected] = [root.dataset.order, root.dataset.expected].map((text) => text?.match(/\d+/g)?.map(Number) ?? []);
  const [original, contrast] = [root.dataset.vector, root.dataset.contrast].map((text) => Float64Array.from(new Float32Array(decode(text ?? ""))));
  const stop = Number(root.dataset.stop);
  const shadow = shadowOf(find(root, ".shadow"));
  const slider = find(root, "[type=range]", HTMLInputElement);
  const [tools, playButton] = [find(root, "[data-switch=tool]"), find(root, "[data-action=play]")];
  const [list, status] = [find(root, ".bars"), find(root, ".status")];
  const stepKey = `${root.id}-step`;
  const readEdits = () => parseEdits(readState(root.id), ["invert", "zero", ...(contrast.length ? ["copy"] : [])], order.length);
  /** While the occlusion plays or is dragged, the slider leads: browsers limit how often a URL may change. */
  let sliding = false;
  let timer = 0;

  const widget = new Widget(root, async () => {
    const verb = chosen(tools);
    shadow.tool = verb === "open" ? null : { verb, apply: (pixel) => edit(verb, pixel) };
    if (!sliding) slider.valueAsNumber = readIndex(stepKey, order.length + 1) ?? 0;
    const { edits, problems } = readEdits();
    const removed = new Set(order.slice(0, slider.valueAsNumber));
    for (const button of findAll(root, "[data-edits]")) button.ariaPressed = `${button.dataset.edits === formatEdits(edits)}`;
    if (!edits.length && !removed.size && !status.textContent) return problems; // as the page came

    const head = `heads/${root.dataset.head}`;
    const [labels, numbers] = await Promise.all([load(`${head}.json`), load(`${head}.bin`)]);
    const occluded = original.map((value, pixel) => (removed.has(pixel) ? 0 : value));
    const vector = edits.reduce((values, next) => applyEdit(values, next, contrast), occluded);
    await shadow.show(vector);
    await shadow.outline(edits.flatMap(({ pixels }) => pixels), "edited");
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
    const left = removed.size ? `${order.length - removed.size} of ${order.length} pixels left` : "";
    const changes = [left, edits.length > MOST_LISTED ? `${edits.length} edits` : describeEdits(edits)].filter(Boolean);
    status.textContent = changes.length ? `${labels[shown[0]]} leads (${changes.join(", ")}).` : "";
    return problems;
  });

  function pause() {
    clearInterval(timer);
    [timer, sliding] = [0, false];
    playButton.textContent = "Play occlusion";
    status.ariaLive = "polite";
  }

  /** @param {string | null} edits */
  function commit(edits = readState(root.id), step = slider.valueAsNumber) {
    pause();
    writeState({ [root.id]: edits, [stepKey]: step || null }, { anchor: root.id, replace: edits === readState(root.id) });
    widget.redraw();
  }

  /** @param {string} tool @param {number} pixel */
  function edit(tool, pixel) {
    commit(formatEdits(toggleEdit(readEdits().edits, { tool, pixels: [pixel], onAxes: false })));
  }

  function play() {
    commit(null, slider.valueAsNumber % order.length);
    slider.valueAsNumber %= order.length;
    const end = slider.valueAsNumber < stop ? stop : order.length;
    sliding = true;
    playButton.textContent = "Pause";
    status.ariaLive = "off";
    timer = setInterval(() => {
      if (!root.isConnected) return pause();
      slider.stepUp();
      if (slider.valueAsNumber === end) commit();
      else widget.redraw();
    }, Math.min(250, PLAY_MILLISECONDS / order.length));
  }

  playButton.addEventListener("click", () => (timer ? commit() : play()));
  slider.addEventListener("input", () => (pause(), (sliding = true), widget.redraw()));
  slider.addEventListener("change", () => commit());
  tools.addEventListener("change", () => widget.redraw());
  root.addEventListener("moved", pause);
  find(root, "[data-action=reset]").addEventListener("click", () => commit(null, 0));
  for (const button of findAll(root, "[data-edits]")) {
    button.addEventListener("click", () => commit(button.ariaPressed === "true" ? null : button.dataset.edits, 0));
  }
}
