// Races in words, for every screen that shows one.

import { addWords } from "../core/load.js";
import { html, options } from "../core/markup.js";
import { date, duration, joined, kindOf, number, splitTime, t } from "../core/words.js";

addWords("races");

const STRENGTHS = /** @type {const} */ (["easy", "medium", "hard", "ghost"]);

/** A time within a week needs no year. */
const SOON = /** @type {const} */ ({
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export const botOptions = () => options(STRENGTHS.map((name) => [name, t(`bot_${name}`)]));

/** @param {Pick<Race, "goal">} race */
export function goalOf({ goal }) {
  if (!goal) return t("goalPoints");
  return "tile" in goal
    ? t("goalTile", `${goal.tile}`)
    : t("goalSeconds", duration(goal.seconds * 1000));
}

/** @param {{name: string, bot?: Api.Strength | null}} who */
export const nameOf = ({ name, bot }) => (bot ? t(`bot_${bot}`) : name || t("anonymous"));

/** A player's mark, which tells two of one name apart. @param {string} player Their public id. */
export const markOf = (player) => `#${player.slice(0, 4)}`;

/** @typedef {{name: string, bot?: Api.Strength | null, player?: string, entrant?: string}} Someone */

/** A name, with its mark if one of the others has the same. @param {Someone} who @param {Someone[]} all */
export function labelOf(who, all) {
  const [name, id] = [nameOf(who), who.player ?? who.entrant];
  const isShared = all.filter((other) => nameOf(other) === name).length > 1;
  return isShared && id ? `${name} ${markOf(id)}` : name;
}

/** @param {RaceRow} row */
export const resultOf = ({ reached, time, score }) => (reached ? splitTime(time) : number(score));

/** What a leaderboard is ordered by. @param {string} by */
export const measureOf = (by) => (by === "score" ? t("bestScore") : t("timeTo", by));

/** It is the page's address and the API's alike. @param {Kind & {by?: string, period?: string}} choice */
export const leaderboardRoute = ({ rules, size, by = "score", period = "all" }) =>
  `leaderboard?${new URLSearchParams({ rules, size, by, period })}`;

/** When an open race closes, in the viewer's time zone. @param {Race} race */
export const closingOf = ({ live, state, ends_at }) =>
  !live &&
  state !== "finished" &&
  ends_at &&
  t("closesAt", new Date(ends_at).toLocaleString(document.documentElement.lang, SOON));

/** @param {Race} race */
export function titleOf(race) {
  if (race.ranked) return t("rankedGame");
  // A word joiner after each hyphen keeps the date on one line.
  if (race.date) return t("dailyOf", race.date.replaceAll("-", "-\u2060"));
  return race.title || (race.to_beat ? t("challengeBy", nameOf(race.to_beat)) : goalOf(race));
}

/** What the title leaves out. @param {Race} race */
export const termsOf = (race) =>
  joined(
    !race.date && !race.ranked && titleOf(race) !== goalOf(race) && goalOf(race),
    kindOf(race),
    race.series && t("round", race.series.round),
  );

/** @param {Race} race */
export const myRow = (race) => race.standings.find((row) => row.mine);

/** A race in a list, with my place in it. @param {Race} race */
export function raceEntry(race) {
  const mine = race.state === "waiting" ? undefined : myRow(race);
  const place = mine
    ? joined(t("place", mine.rank, race.entrants), number(mine.score))
    : t("entrants", race.entrants);
  // A daily has its day in its title. In the viewer's time zone it may have begun on another.
  const when = closingOf(race) || (!race.date && date(new Date(race.created_at).toISOString()));
  return html`
    <li class="card">
      <p><a href="#/r/${race.id}"><b>${titleOf(race)}</b></a></p>
      <p data-part="place">${place}</p>
      <small>${joined(t(`state_${race.state}`), termsOf(race), when)}</small>
    </li>`;
}
