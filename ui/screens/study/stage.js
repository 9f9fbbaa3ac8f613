// A board whose size may change, with marks on its held tiles, and small boards for lists.

import { make, part } from "../../core/dom.js";
import { build, draw, html, iconButton } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { Board } from "../../parts/board.js";

/** @typedef {import("./common.js").Setup} Setup */

const pin = html`<svg viewBox="0 0 24 24"><circle cx="12" cy="12" r="11"/><path d="M8 11V9a4 4 0 0 1 8 0v2M7.5 11.5h9v5.5h-9z"/></svg>`;

class Stage {
  /** @type {Board | undefined} */
  #board;
  #size = "";
  #marks = make("div", { class: "marks", "aria-hidden": "true" });

  /** @param {HTMLElement} node @param {string} [label] For the screen's main board. */
  constructor(node, label) {
    this.node = node;
    this.label = label;
  }

  get #cells() {
    return [...this.node.querySelectorAll(".cell")];
  }

  /** @param {Setup} setup @param {{step?: Step | null, best?: Dir, cursor?: number}} [more] */
  show({ cells, size, held = [], unsure = [] }, { step, best, cursor } = {}) {
    if (!this.#board || size !== this.#size) {
      const hadFocus = this.node.contains(document.activeElement);
      this.node.replaceChildren();
      [this.#board, this.#size] = [new Board(this.node, size, this.label), size];
      this.#board.node.append(this.#marks);
      if (hadFocus) this.focus();
    }
    this.#board.show(cells, step ?? undefined);
    this.#board.point(best);
    const mark = (/** @type {unknown} */ _, /** @type {number} */ i) =>
      html`<span ${i === cursor && "data-cursor"} ${held.includes(i) && "data-held"} ${unsure.includes(i) && "data-unsure"}>${held.includes(i) && pin}</span>`;
    draw(this.#marks, Array.from(cells, mark));
    if (!this.label) return;
    this.#cells.forEach((cell, i) => {
      cell.id = `cell-${i}`;
      cell.ariaSelected = cursor === undefined ? null : String(i === cursor);
      cell.ariaLabel = held.includes(i) ? t("heldTile", cell.textContent) : null;
      if (unsure.includes(i)) cell.ariaLabel = t("unsureCell", cell.textContent || t("emptyCell"));
    });
    this.#board.grid.setAttribute(
      "aria-activedescendant",
      cursor === undefined ? "" : `cell-${cursor}`,
    );
  }

  focus() {
    this.#board?.grid.focus({ preventScroll: true });
  }

  /** @param {(cell: number) => void} listener */
  onPress(listener) {
    this.node.addEventListener("click", ({ target }) => {
      const cell = this.#cells.indexOf(/** @type {Element} */ (target));
      if (cell >= 0) listener(cell);
    });
  }
}

/** A heading, a board, and a panel beside or below it. Its screen has the action `back`. @param {string} look @param {Markup} panel */
export function buildBench(look, panel) {
  const root = build(html`
    <div class="bench ${look}">
      <div class="heading">${iconButton("back", "goBack", "arrowL", "quiet")}<h1 data-part="title"></h1><p class="muted" data-part="subtitle"></p></div>
      <div class="stage" data-part="stage"></div>
      <div class="side">${panel}</div>
    </div>`);
  return { root, stage: new Stage(part(root, "stage"), t("board")) };
}

/** The place for a small board, which `fillSmallBoards` draws. @param {Setup} setup */
export const smallBoard = ({ cells, size, held }) =>
  html`<div class="stage small" data-board="${JSON.stringify({ cells, size, held })}"></div>`;

/** @param {HTMLElement} root */
export function fillSmallBoards(root) {
  for (const node of root.querySelectorAll("[data-board]:empty"))
    if (node instanceof HTMLElement) new Stage(node).show(JSON.parse(node.dataset.board ?? ""));
}
