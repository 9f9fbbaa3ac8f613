// A hint's card: the best move, its reason, and each move's number in one line.

import { DIRS } from "../../core/input.js";
import { addStyle } from "../../core/load.js";
import { html, icon } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { advise, caption, figureOf } from "../../parts/chances.js";
import { reasonOf, showMe, temptingSlip, withShowMe } from "../../parts/reasons.js";

addStyle("screens/play/hint.css");

/** @param {Advice} advice @param {Kind} kind @returns {Hint} */
export function hintOf(advice, kind) {
  const { best, cells, goal, moves } = advice;
  const figure = (/** @type {Dir} */ dir) => html`
    <li data-best="${String(dir === best)}">${icon(`arrow${dir}`)}<span class="unseen">${t(dir)}</span> ${figureOf(advice, dir)}</li>`;
  const legal = DIRS.filter((dir) => moves[dir]);
  const slip = temptingSlip(kind, advice);
  const card = html`
    <div class="notice hint" data-kind="info">
      <p>${t(goal === "guess" ? "adviceGuess" : "advice", t(best))}</p>
      ${figureOf(advice, best) && html`<ul>${legal.map(figure)}</ul>`}
      <span class="reason" data-part="reason">${withShowMe(reasonOf(advice, kind.size), slip)}</span>
      ${goal !== "guess" && html`<small class="muted">${caption(advice)}</small>`}
    </div>`;
  return { best, cells, card, showMe: (signal) => showMe(slip, signal) };
}

/**
 * Asks again for as long as the coach is solving this board. These requests do not count as hints.
 * @param {Kind & {cells: string}} board @param {AbortSignal} signal @param {(hint: Hint) => void} show
 */
export const improve = (board, signal, show) =>
  advise(board, signal, (advice) => show(hintOf(advice, board)));
