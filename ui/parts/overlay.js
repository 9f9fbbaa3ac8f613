// A game as a stream shows it: the board and the score, and whichever extras were asked for.

import { every, fill, part, reveal } from "../core/dom.js";
import { addStyle } from "../core/load.js";
import { build, draw, html } from "../core/markup.js";
import { duration, number, playerOf, t } from "../core/words.js";
import { Clock } from "./clock.js";
import { LiveBoard } from "./live-board.js";
import { Splits } from "./splits.js";

addStyle("parts/overlay.css");

export const EXTRAS = /** @type {const} */ (["name", "clock", "best", "splits"]);

const TICK_MS = 200;
const SPLIT_ROWS = 4;

/** @param {string} name @param {Word} word */
const figure = (name, word) =>
  html`<p data-part="${name}Box"><small>${t(word)}</small><span class="number" data-part="${name}"></span></p>`;

const markup = () => html`
  <div class="overlay">
    <p class="player" data-part="name"></p>
    <div class="figures">${figure("score", "score")}${figure("best", "best")}${figure("time", "time")}</div>
    <div class="stage" data-part="stage"></div>
    <div class="laps" data-part="laps"><table class="splits"><tbody data-part="splits"></tbody></table></div>
  </div>`;

/** A part that follows its game by itself, on a stream and in the preview of Share. */
export class Overlay {
  root = build(markup());

  /** @param {Game} game @param {string[]} extras @param {"watcher" | "preview"} role @param {AbortSignal} signal */
  constructor(game, extras, role, signal) {
    const label = role === "watcher" ? t("board") : undefined;
    const liveBoard = new LiveBoard(part(this.root, "stage"), game, label);
    const compares = extras.includes("best") || extras.includes("splits");
    const splits = compares ? new Splits(game, signal, () => this.render()) : undefined;
    const state = { now: liveBoard.now, clock: new Clock(game.time), splits, extras };
    this.state = state;
    const live = liveBoard.connect(role, signal, (change) => {
      state.now = liveBoard.now;
      state.clock.follow(change, state.now, live.status === "online");
      splits?.hear(change, state.now);
      this.render();
    });
    if (extras.includes("clock")) every(TICK_MS, signal, () => this.render());
    this.render();
  }

  render() {
    const { now, clock, splits, extras } = this.state;
    const [name, time, best, laps] = EXTRAS.map((extra) => extras.includes(extra));
    fill(this.root, {
      name: playerOf({ ...now, mine: false }),
      score: number(now.score),
      best: number(Math.max(splits?.comparison?.best ?? 0, now.rights.counts ? now.score : 0)),
      time: duration(clock.read()),
    });
    draw(part(this.root, "splits"), laps && splits?.rows(now, SPLIT_ROWS));
    reveal(this.root, { name, timeBox: time, bestBox: best, laps });
  }
}
