// The podium of a finished race, and the running score of a series.

import { html } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { labelOf, resultOf } from "../../parts/race-labels.js";

/** A step with more entrants than this names one fewer, and counts the rest. */
const MOST_NAMES = 4;
const MOST_SERIES_ROWS = 8;

/** A step for each of the first three ranks, with everyone who shares it. @param {Race} race */
export const podium = ({ standings }) =>
  [1, 2, 3].map((rank) => {
    const tied = standings.filter((row) => row.rank === rank).sort((a, b) => +b.mine - +a.mine);
    const named = tied.length > MOST_NAMES ? tied.slice(0, MOST_NAMES - 1) : tied;
    const rest = tied.length - named.length;
    return html`${
      tied.length > 0 &&
      html`
        <li data-rank="${rank}">
          ${named.map((row) => html`<b>${labelOf(row, standings)}</b>`)}${rest > 0 && html`<b>${t("moreTied", rest)}</b>`}
          <small>${resultOf(tied[0])}</small>
          <span class="number">${tied.length > 1 && "="}${rank}</span>
        </li>`
    }`;
  });

/** @param {Race} race @param {Api.Series} series */
export function seriesScore({ state }, { round, scores }) {
  const shown = scores.filter((score, i) => i < MOST_SERIES_ROWS || score.mine);
  return html`
    <h2>${t("seriesAfter", state === "finished" ? round : round - 1)}</h2>
    <ol>${shown.map(
      (score) =>
        html`<li class="${score.mine && "mine"}"><span>${labelOf(score, scores)}</span> <b class="number">${score.wins}</b></li>`,
    )}</ol>`;
}
