// A player's public page: their ranked bests and their podiums, each with its replay.

import { get } from "../../core/api.js";
import { addStyle } from "../../core/load.js";
import { build, html } from "../../core/markup.js";
import { Screen } from "../../core/screen.js";
import { date, joined, kindOf, number, splitTime, t } from "../../core/words.js";
import {
  leaderboardRoute,
  markOf,
  measureOf,
  nameOf,
  resultOf,
  termsOf,
  titleOf,
} from "../../parts/race-labels.js";

addStyle("screens/leaderboard/style.css");

/** @param {string} game */
const replayLink = (game) => html`<a href="#/g/${game}?watch">${t("replay")}</a>`;

/** @param {Api.RankedBest} best */
const bestCard = (best) => html`
  <li class="card">
    <p><a href="#/${leaderboardRoute(best)}"><b>${joined(measureOf(best.by), kindOf(best))}</b></a></p>
    <p data-part="result">${joined(best.by === "score" ? number(best.score) : splitTime(best.time), t("rankOnly", best.rank))}</p>
    <p>${replayLink(best.game)} <small>${date(new Date(best.ended_at).toISOString())}</small></p>
  </li>`;

/** @param {Race} race */
function podiumCard(race) {
  const [row] = race.standings;
  return html`
    <li class="card">
      <p><a href="#/r/${race.id}"><b>${titleOf(race)}</b></a></p>
      <p data-part="result">${joined(t("place", row.rank, race.entrants), resultOf(row))}</p>
      <p>${row.game && replayLink(row.game)} <small>${joined(termsOf(race), date(new Date(race.created_at).toISOString()))}</small></p>
    </li>`;
}

/** @param {"rankedBests" | "podiums"} title @param {Markup[]} cards @param {Word} none */
const section = (title, cards, none) => html`
  <h2>${t(title)}</h2>
  ${cards.length > 0 ? html`<ul class="cards" data-part="${title}">${cards}</ul>` : html`<p class="muted">${t(none)}</p>`}`;

/** @param {Api.PlayerPage} page */
const markup = (page) => html`
  <div class="screen stack leaderboard">
    <h1>${nameOf(page)} <small>${markOf(page.player)}</small></h1>
    ${page.mine && html`<p class="muted">${t("myPageAbout")}</p>`}
    ${section("rankedBests", page.bests.map(bestCard), "noRankedBests")}
    ${section("podiums", page.podiums.map(podiumCard), "noPodiums")}
  </div>`;

/** @param {Visit} visit @param {string} id */
export async function open(visit, id) {
  /** @type {Api.PlayerPage} */
  const page = await get(`players/${encodeURIComponent(id)}`, visit.signal);
  new Screen(visit, { root: build(markup(page)) }, {}, () => {}).show({ tab: "race" });
}
