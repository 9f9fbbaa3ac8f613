// The time to each new top tile, beside the player's best for those rules and that size.

import { inBackground } from "../core/actions.js";
import { get } from "../core/api.js";
import { topOf } from "../core/cells.js";
import { chip, html } from "../core/markup.js";
import { splitTime } from "../core/words.js";
import { canWin } from "./start.js";

/** Until a player has made 2048, splits start at 128. These are the tiles' exponents. */
const NEWCOMER = { from: 7, until: 11 };

/** A game's splits, kept up with its frames, and how the game compares with its player's others. */
export class Splits {
  /** @type {{exponent: number, ply: number, time: number}[]} */
  list = [];
  /** @type {Comparison | undefined} */
  comparison;
  /** As it was last fetched, so it may lack the latest moves. @type {Timeline | undefined} */
  timeline;
  #fetching = false;
  #fetchList;
  #fetchComparison;

  /** @param {Game} game @param {AbortSignal} signal @param {() => void} changed */
  constructor(game, signal, changed) {
    this.#fetchList = inBackground(signal, async (own) => {
      this.#fetching = true;
      /** @type {Timeline} */
      const timeline = await get(`games/${game.id}/timeline`, own);
      [this.timeline, this.list] = [timeline, timeline.splits];
      this.#fetching = false;
      changed();
    });
    this.#fetchComparison = inBackground(signal, async (own) => {
      this.comparison = await get(`games/${game.id}/standing`, own);
      changed();
    });
    if (game.ply > 0) this.#fetchList();
    this.#fetchComparison();
  }

  /** Says whether this change made a new top tile. @param {Change} change @param {Now} now */
  hear({ before, step, rewritten }, now) {
    const exponent = topOf(now.cells);
    const rise = exponent - topOf(before.cells);
    if (step && rise > 0) this.list = [...this.list, { exponent, ply: now.ply, time: now.time }];
    if (rewritten) this.list = this.list.filter(({ ply }) => ply <= now.ply);
    // A list that is still being fetched may lack this change.
    if ((rewritten && !step) || (rise !== 0 && this.#fetching)) this.#fetchList();
    return Boolean(step) && rise > 0;
  }

  /** Fetches the timeline again, if it does not end where the game does. @param {Now} now */
  refreshTimeline(now) {
    const [ply, score] = this.timeline?.scores.at(-1) ?? [0, now.score];
    if (!this.#fetching && (ply !== now.ply || score !== now.score)) this.#fetchList();
  }

  /** Asks again for the game's rank, which holds only for the moves that were saved then. */
  refreshRank() {
    if (this.comparison) this.comparison = { ...this.comparison, rank: null };
    this.#fetchComparison();
  }

  /** The exponent of the smallest tile whose split is shown. @param {Now} now */
  least(now) {
    const isNewcomer = now.mine && canWin(now) && this.bestFor(NEWCOMER.until) === undefined;
    return isNewcomer && !now.recorded ? NEWCOMER.from : 0;
  }

  /** @param {Now} now */
  worthShowing = (now) => this.list.filter(({ exponent }) => exponent >= this.least(now));

  /** The time to this tile in the best of the player's other games. @param {number} exponent */
  bestFor(exponent) {
    return this.comparison?.best_splits.find((split) => split.exponent === exponent)?.time;
  }

  /** How far ahead of the best or behind it a split is. @param {{exponent: number, time: number}} split */
  gap({ exponent, time }) {
    const best = this.bestFor(exponent);
    if (best === undefined || time === 0) return html`<td></td>`;
    const tenths = Math.floor(time / 100) - Math.floor(best / 100);
    const [sign, pace] =
      tenths < 0 ? ["−", "ahead"] : tenths > 0 ? ["+", "behind"] : ["±", "level"];
    const amount = splitTime(Math.abs(tenths) * 100).replace(/^0:0?/, "");
    return html`<td data-pace="${pace}">${sign}${amount}</td>`;
  }

  /**
   * The latest splits and the tiles to come, with the times to beat.
   * @param {Now} now @param {number} most Rows. @param {number} [goal] The last exponent to show, if there is room.
   * @param {number} [least] The first.
   */
  rows(now, most, goal = 0, least = 0) {
    const list = this.list.filter(({ exponent }) => exponent >= least);
    const top = Math.max(topOf(now.cells), least - 1);
    const toCome =
      now.over || (most === 1 && list.length > 0)
        ? 0
        : Math.min(Math.max(1, goal - top, 0), Math.max(1, most - list.length));
    const made = list.map(
      (split) =>
        html`<tr><td>${chip(split.exponent)}</td>${this.gap(split)}<td>${splitTime(split.time)}</td></tr>`,
    );
    const coming = Array.from({ length: toCome }, (_, i) => {
      const best = this.bestFor(top + i + 1);
      return html`<tr class="to-come"><td><span class="chip number">${2 ** (top + i + 1)}</span></td><td></td><td>${best === undefined ? "–" : splitTime(best)}</td></tr>`;
    });
    return [...made, ...coming].slice(-most);
  }
}
