// A card with a player's bests for one rule set and size.

import { addStyle } from "../core/load.js";
import { html } from "../core/markup.js";
import { joined, kindOf, number, t } from "../core/words.js";
import { curve, percent } from "./curve.js";
import { canWin } from "./start.js";

addStyle("parts/bests.css");

/** @param {Word} word @param {string} value */
export const figure = (word, value) =>
  html`<div><dt>${t(word)}</dt><dd class="number">${value}</dd></div>`;

/** @param {Stats} stats */
function history({ scores, best }) {
  const last = scores.length - 1;
  const points = scores.map(([, score], i) => [i / last, Number(score) / (best || 1)]);
  return html`
    <svg class="history" role="img" aria-label="${t("history")}">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" overflow="visible" aria-hidden="true"><path d="${curve(points)}"/></svg>
      ${points.map(([x, y]) => html`<circle cx="${percent(x)}" cy="${percent(1 - y)}" r="${last < 40 ? 2.5 : 1}"/>`)}
    </svg>`;
}

/** @param {Stats} stats @param {boolean} hasProgress Whether the progress screen has these games. */
export function bestsCard(stats, hasProgress) {
  const wins =
    stats.decided && canWin(stats) ? `${Math.round((100 * stats.wins) / stats.decided)}%` : "–";
  const name = joined(kindOf(stats), t("games", stats.games));
  return html`
    <li class="card stack">
      <h2>${hasProgress ? html`<a href="#/progress?rules=${stats.rules}&size=${stats.size}">${name}</a>` : name}</h2>
      <dl class="bests">
        ${figure("best", number(stats.best))}${figure("bestUnaided", number(stats.best_unaided))}${figure("winRate", wins)}
      </dl>
      ${stats.scores.length > 1 && history(stats)}
    </li>`;
}
