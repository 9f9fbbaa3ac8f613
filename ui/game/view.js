// What playing and reviewing share: the score bar, the board, and what a screen reader hears.

import { Board, exponentOf, reducedMotion } from "../board.js";
import { build, fill, part } from "../dom.js";
import { kindOf, number, t } from "../words.js";

const FLOAT = [
  { opacity: 1, transform: "translateY(50%)" },
  { opacity: 0, transform: "translateY(-60%)" },
];

export class GameView {
  #game;

  /** @param {Game} game @param {"play" | "review"} mode */
  constructor(game, mode) {
    this.#game = game;
    this.root = build("game-screen");
    this.root.classList.add(`${mode}ing`);
    this.panel = this.root.appendChild(build(`${mode}-panel`));
    this.board = new Board(part(this.root, "stage"), game.size, t("board"));
    fill(this.root, { title: kindOf(game) });
  }

  /** @param {Position} position @param {Step} [step] @param {boolean} [backwards] */
  show(position, step, backwards = false) {
    this.board.show(position.cells, step, backwards);
    const success = position.won && this.#game.rules === "sprint";
    part(this.root, "scoreBox").classList.toggle("success", success);
    fill(this.root, {
      score: number(position.score),
      scoreLabel: t(success ? "success" : "score"),
    });
    if (step?.gained && !backwards && !reducedMotion.matches) {
      fill(this.root, { gain: `+${step.gained}` });
      part(this.root, "gain").animate(FLOAT, { duration: 600, easing: "ease-out" });
    }
  }

  /** Tells a screen reader of a move. @param {Position} position @param {Step} [step] @param {boolean} [backwards] */
  speak(position, step, backwards = false) {
    const cols = Number(this.#game.size.split("x")[1]);
    const said = [];
    if (step && backwards) {
      said.push(t("sayUndo", t(step.dir)));
    } else if (step) {
      said.push(t("sayMove", t(step.dir)));
      for (const cell of step.merges)
        said.push(t("sayMerge", 2 ** exponentOf(position.cells[cell])));
      for (const [cell, exponent] of step.spawns) {
        said.push(t("saySpawn", 2 ** exponent, Math.floor(cell / cols) + 1, (cell % cols) + 1));
      }
    }
    fill(this.root, { speech: [...said, t("sayScore", position.score)].join(" ") });
  }
}
