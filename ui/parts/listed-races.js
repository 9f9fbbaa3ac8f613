// The races that their hosts have listed: what is on now, and who won last. Race and Watch show them.

import { get } from "../core/api.js";
import { every } from "../core/dom.js";
import { draw, html } from "../core/markup.js";
import { date, joined, t } from "../core/words.js";
import { closingOf, labelOf, resultOf, termsOf, titleOf } from "./race-labels.js";

const REFRESH_MS = 5000;

/** @param {Race} race @param {string} news @param {unknown} when */
const card = (race, news, when) => html`
  <li class="card">
    <p><a href="#/r/${race.id}"><b>${titleOf(race)}</b></a></p>
    <p>${news}</p>
    <small>${joined(termsOf(race), when)}</small>
  </li>`;

/** @param {Race} race */
function currentCard(race) {
  const isOpen = !race.live || race.starts_at === null;
  const news = joined(t(isOpen ? "openToJoin" : "state_running"), t("entrants", race.entrants));
  return card(race, news, closingOf(race));
}

/** @param {Race} race */
function finishedCard(race) {
  const winners = race.standings.filter((row) => row.rank === 1);
  const names = winners.map((row) => labelOf(row, race.standings)).join(", ");
  const news = joined(t(winners.length > 1 ? "winners" : "winner", names), resultOf(winners[0]));
  return card(race, news, date(new Date(race.starts_at ?? race.created_at).toISOString()));
}

/** @param {"onNow" | "lastWinners"} title @param {Markup[]} cards */
const section = (title, cards) =>
  cards.length > 0 &&
  html`<h2>${t(title)}</h2><ul class="cards" data-part="${title}">${cards}</ul>`;

/** Keeps `node` up to date, and hidden while nothing is listed. @param {HTMLElement} node @param {AbortSignal} signal */
export function showListedRaces(node, signal) {
  const refresh = async () => {
    if (document.hidden) return;
    /** @type {Api.ListedRaces} */
    const { current, finished } = await get("listed-races", signal);
    node.hidden = current.length + finished.length === 0;
    draw(
      node,
      html`${section("onNow", current.map(currentCard))}${section("lastWinners", finished.map(finishedCard))}`,
    );
  };
  // The screen can do without, and the next round tries again.
  refresh().catch(() => {});
  every(REFRESH_MS, signal, refresh);
}
