// A hint's card: the best move, and each move's chance in one line.

import { addStyle } from "../../core/load.js";
import { html, icon } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { advise, caption, percent } from "../../parts/chances.js";

addStyle("screens/play/hint.css");

/** @param {Advice} advice @returns {Hint} */
export function hintOf(advice) {
  const { best, cells, goal, moves } = advice;
  const chance = (/** @type {Dir} */ dir) => html`
    <li data-best="${String(dir === best)}">${icon(`arrow${dir}`)}<span class="unseen">${t(dir)}</span> ${percent(moves[dir]?.chance ?? 0)}</li>`;
  const legal = /** @type {Dir[]} */ (Object.keys(moves));
  const card = html`
    <div class="notice hint" data-kind="info">
      <p>${t(goal === "guess" ? "adviceGuess" : "advice", t(best))}</p>
      ${goal !== "guess" && html`<ul>${legal.map(chance)}</ul><small class="muted">${caption(advice, false)}</small>`}
    </div>`;
  return { best, cells, card };
}

/**
 * Asks again for as long as the coach is solving this board. These requests do not count as hints.
 * @param {Kind & {cells: string}} board @param {AbortSignal} signal @param {(hint: Hint) => void} show
 */
export const improve = (board, signal, show) =>
  advise(board, signal, (advice) => show(hintOf(advice)));
