// Races in words, for every screen that shows one.

import { addWords } from "../core/load.js";
import { html, options } from "../core/markup.js";
import { date, duration, joined, kindOf, number, t } from "../core/words.js";

addWords("races");

const STRENGTHS = /** @type {const} */ (["easy", "medium", "hard", "ghost"]);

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

/** @param {Race} race */
export function titleOf(race) {
  // A word joiner after each hyphen keeps the date on one line.
  if (race.date) return t("dailyOf", race.date.replaceAll("-", "-\u2060"));
  return race.title || (race.to_beat ? t("challengeBy", nameOf(race.to_beat)) : goalOf(race));
}

/** What the title leaves out. @param {Race} race */
export const termsOf = (race) =>
  joined(!race.date && titleOf(race) !== goalOf(race) && goalOf(race), kindOf(race));

/** @param {Race} race */
export const myRow = (race) => race.standings.find((row) => row.mine);

/** A race in a list, with my place in it. @param {Race} race */
export function raceEntry(race) {
  const mine = race.state === "waiting" ? undefined : myRow(race);
  const place = mine
    ? joined(t("place", mine.rank, race.entrants), number(mine.score))
    : t("entrants", race.entrants);
  return html`
    <li class="card">
      <p><a href="#/r/${race.id}"><b>${titleOf(race)}</b></a></p>
      <p data-part="place">${place}</p>
      <small>${joined(t(`state_${race.state}`), termsOf(race), date(new Date(race.created_at).toISOString()))}</small>
    </li>`;
}
