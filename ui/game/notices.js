// The one line beside the board that says what matters most right now.

import { make } from "../dom.js";
import { t } from "../words.js";

/** A tap or key that was on its way when a notice appeared must not act on it. */
const GUARD_MS = 600;

/**
 * @typedef {object} Notice
 * @property {"tip" | "info" | "won" | "over" | "trouble"} kind
 * @property {string} text
 * @property {Record<string, import("../words.js").Word>} [buttons] Each action's label.
 */

export class Notices {
  #slot;
  #shown = "";
  #guardedUntil = 0;

  /** @param {HTMLElement} slot */
  constructor(slot) {
    this.#slot = slot;
    slot.addEventListener("click", (event) => this.isGuarded() && event.stopPropagation(), {
      capture: true,
    });
  }

  isGuarded() {
    return performance.now() < this.#guardedUntil;
  }

  /** @param {Notice} notice */
  show(notice) {
    const key = JSON.stringify(notice);
    if (key === this.#shown) return;
    this.#shown = key;
    const { kind, text, buttons = {} } = notice;
    this.#guardedUntil = kind === "won" || kind === "over" ? performance.now() + GUARD_MS : 0;
    const nodes = Object.entries(buttons).map(([action, label]) =>
      make("button", { type: "button", "data-do": action }, t(label)),
    );
    this.#slot.replaceChildren(
      make(
        "div",
        { class: kind === "tip" ? "tip" : "notice", "data-kind": kind },
        make("p", {}, text),
        ...nodes,
      ),
    );
  }
}
