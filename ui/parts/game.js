// What playing and reviewing share: the score bar, the board's banner, and what a screen reader hears.

import { fill, make, part } from "../core/dom.js";
import { addStyle } from "../core/load.js";
import { build, html } from "../core/markup.js";
import { number, t } from "../core/words.js";
import { exponentOf, timed } from "./board.js";
import { LiveBoard } from "./live-board.js";

addStyle("parts/game.css");

const FLASH = [1, 1, 1, 1, 0].map((opacity) => ({ opacity }));

/** How a game has ended, if it has. A sprint ends at its win. @param {Kind} kind @param {Position} position */
export const endingOf = ({ rules }, { over, won }) =>
  !over ? undefined : won && rules === "sprint" ? "success" : "over";

/** @param {Game} game @param {string} look @param {Markup} panel @param {Markup} [beside] Goes after the score. */
export function buildGame(game, look, panel, beside) {
  const root = build(html`
    <div class="game ${look}">
      <div class="bar">
        <div class="title"><h1 data-part="title"></h1><p class="muted" data-part="subtitle"></p></div>
        <p class="score" data-part="scoreBox">
          <small data-part="scoreLabel"></small>
          <span class="number gain" data-part="gain" aria-hidden="true"></span>
          <span class="number" data-part="score"></span>
        </p>
        ${beside}
      </div>
      <div class="stage" data-part="stage"></div>
      <p class="unseen" aria-live="polite" aria-atomic="true" data-part="speech"></p>
      <div class="panel">${panel}</div>
    </div>`);
  const liveBoard = new LiveBoard(part(root, "stage"), game, t("board"));
  liveBoard.board.node.append(make("p", { class: "banner", "data-part": "banner" }));
  return { root, liveBoard };
}

/** @param {HTMLElement} root @param {Kind} kind @param {Position} position */
export function renderPosition(root, kind, position) {
  const ending = endingOf(kind, position);
  part(root, "banner").dataset.kind = ending ?? "";
  part(root, "scoreBox").classList.toggle("success", ending === "success");
  fill(root, {
    score: number(position.score),
    scoreLabel: t(ending === "success" ? ending : "score"),
    banner: ending ? t(ending) : "",
  });
}

/** @param {HTMLElement} root @param {number} gained */
export function flashGain(root, gained) {
  if (!gained || !timed(1)) return;
  fill(root, { gain: `+${gained}` });
  part(root, "gain").animate(FLASH, timed(600));
}

/** Tells a screen reader of a move. @param {HTMLElement} root @param {Kind} kind @param {Position} position @param {Step} [step] @param {boolean} [backwards] */
export function speak(root, kind, position, step, backwards = false) {
  const cols = Number(kind.size.split("x")[1]);
  const said = [];
  if (step && backwards) {
    said.push(t("sayUndo", t(step.dir)));
  } else if (step) {
    said.push(t("sayMove", t(step.dir)));
    for (const cell of step.merges) said.push(t("sayMerge", 2 ** exponentOf(position.cells[cell])));
    for (const [cell, exponent] of step.spawns)
      said.push(t("saySpawn", 2 ** exponent, Math.floor(cell / cols) + 1, (cell % cols) + 1));
  }
  fill(root, { speech: [...said, t("sayScore", position.score)].join(" ") });
}
