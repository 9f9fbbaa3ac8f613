// Why a move is good or poor, as one sentence, and the button that shows it on a board.

import { DIRS } from "../core/input.js";
import { addWords, load } from "../core/load.js";
import { html } from "../core/markup.js";
import { say, t } from "../core/words.js";

addWords("reasons");

/** Anything of the coach's that has a reason. @typedef {{reason?: string | null, params?: object | null}} Reasoned */

/**
 * A poor move, with all that Show me needs.
 * @typedef {Kind & {cells: string, dir: Dir, best: Dir, reason: string}} Slip
 */

/** @param {Grade | undefined} grade */
export const isPoor = (grade) =>
  grade === "inaccuracy" || grade === "mistake" || grade === "blunder";

/**
 * It is empty if there is no reason.
 * @param {Reasoned | undefined} why @param {string} size Of the board.
 * @param {Dir} [move] Without it, the sentence follows one that has named the move.
 */
export function reasonOf(why, size, move) {
  /** @type {{tile?: number, next?: number, dir?: Dir, cell?: number}} */
  const params = why?.params ?? {};
  const { tile, next, dir, cell = 0 } = params;
  const cols = Number(size.split("x")[1]);
  const values = {
    ...params,
    move: t(move ?? "thatMove"),
    // A tile's number has no comma.
    tile: `${tile}`,
    half: `${(tile ?? 0) / 2}`,
    next: `${next}`,
    dir: dir && t(dir),
    row: `${Math.floor(cell / cols) + 1}`,
    column: `${(cell % cols) + 1}`,
  };
  return say(`why_${why?.reason}`, values) ?? "";
}

/** The poor move that comes nearest to the best. @param {Kind} kind @param {Advice | undefined} advice @returns {Slip | undefined} */
export function temptingSlip({ size, rules }, advice) {
  if (!advice || advice.goal === "guess") return undefined;
  const { cells, best, moves } = advice;
  const costOf = (/** @type {Dir} */ dir) => moves[dir]?.cost ?? 0;
  const [dir] = DIRS.filter((dir) => isPoor(moves[dir]?.grade)).sort(
    (a, b) => costOf(a) - costOf(b),
  );
  return dir && { cells, size, rules, dir, best, reason: reasonOf(moves[dir], size, dir) };
}

/** A sentence, with the button that runs the action `showMe` if there is a line to show. @param {string} sentence @param {unknown} canShow */
export const withShowMe = (sentence, canShow) =>
  html`${sentence} ${Boolean(canShow) && html`<button type="button" class="show-me" data-do="showMe">${t("showMe")}</button>`}`;

/** @param {Slip | undefined} slip @param {AbortSignal} signal */
export async function showMe(slip, signal) {
  if (slip) await (await load(import("./show-me.js"), signal)).open(slip, signal);
}
