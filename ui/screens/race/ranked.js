// What the race screen shows of a ranked game, in place of standings.

import { html, textButton } from "../../core/markup.js";
import { joined, t } from "../../core/words.js";
import { noticeCard } from "../../parts/notices.js";
import { leaderboardRoute, measureOf, myRow } from "../../parts/race-labels.js";

const hasClimbed = (/** @type {Api.Placing} */ { rank, rank_without }) =>
  rank < (rank_without ?? Infinity);

/** For each measure, the longest period in which the game made a difference. @param {Api.Placing[]} placings */
const worthTelling = (placings) =>
  [...new Set(placings.map(({ by }) => by))].map((by) => {
    const periods = placings.filter((placing) => placing.by === by);
    return periods.find(hasClimbed) ?? periods[0];
  });

/** @param {Race} race @param {Api.Placing} placing */
function placingCard(race, placing) {
  const { by, period, rank, total, rank_without } = placing;
  const word = !hasClimbed(placing) ? "keptPlace" : rank_without ? "climbed" : "tookPlace";
  return noticeCard(
    hasClimbed(placing) ? "won" : "info",
    t(word, rank, total, rank_without ?? 0),
    html`<a href="#/${leaderboardRoute({ ...race, by, period })}">${joined(measureOf(by), t(`period_${period}`))}</a>`,
  );
}

/** @param {RaceState} state */
export function rankedNews({ feed: { race, phase }, placings, paused }) {
  const mine = myRow(race);
  if (!mine) return undefined;
  if (paused) return noticeCard("info", t("rankedPaused"));
  if (phase !== "finished") return !mine.began_at && noticeCard("info", t("rankedStarts"));
  if (!placings) return undefined;
  if (placings.placings.length > 0)
    return worthTelling(placings.placings).map((placing) => placingCard(race, placing));
  return noticeCard("info", t(placings.counts ? "bestStands" : "notOnLeaderboard"));
}

/** @param {RaceState} state */
export function rankedDeeds({ feed: { race, phase }, paused }) {
  if (!myRow(race)) return undefined;
  const pause = paused
    ? textButton("pause", "resume", "primary", "play")
    : textButton("pause", "pause", "", "pause");
  return html`
    ${phase === "finished" ? textButton("again", "playAgain", "primary", "again") : pause}
    ${textButton("choose", "newGame", "", "plus")}`;
}

/** @param {RaceState} state */
export const rankedExtras = ({ feed: { race }, placings }) => html`
  <a class="button" href="#/${leaderboardRoute(race)}">${t("leaderboards")}</a>
  ${myRow(race) && placings?.counts && textButton("takeOff", "takeOff")}`;
