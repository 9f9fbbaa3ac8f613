// What a race tells its viewer in words: trouble, warnings, why something ended, and who won.

import { html, textButton } from "../../core/markup.js";
import { duration, t } from "../../core/words.js";
import { noticeCard, obstacle } from "../../parts/notices.js";
import { labelOf, myRow, nameOf } from "../../parts/race-labels.js";

/** An entrant is warned this long before they count as having left, or their race closes. */
const IDLE_WARNING_MS = 60_000;
const CLOSING_WARNING_MS = 900_000;

/** A challenger is told of this many attempts. The standings have the rest. */
const MOST_VERDICTS = 3;

const say = (/** @type {string} */ text) => noticeCard("info", text);

/** Whether a move of mine would count now. @param {RaceState} state */
export function canMove({ feed, paused }) {
  const mine = myRow(feed.race);
  return feed.phase === "running" && mine !== undefined && !mine.done && !paused;
}

/** Why I cannot play, or cannot trust what I see. @param {RaceState} state */
export function troubleOf(state) {
  const { feed, moves } = state;
  const [mine, live] = [myRow(feed.race), state.mine?.live];
  const plays = mine && !mine.done && feed.phase !== "finished";
  const isLost = live?.status === "offline" && live.trouble?.code !== "storage";
  if (plays && live && (isLost || moves?.isStalled)) {
    return feed.race.ranked
      ? noticeCard("trouble", t("rankedWaits"), textButton("ordinary", "playOrdinary"))
      : noticeCard("trouble", t("raceConnectionLost"));
  }
  const other = plays && live && obstacle({ live, paused: false });
  if (other || feed.online) return other;
  return noticeCard("trouble", t(feed.phase === "running" ? "notFinal" : "error_unreachable"));
}

/** A time limit that is about to end my game. It is apart from the news, as it changes each second. @param {RaceState} state */
export function warningOf(state) {
  const { race, now, online } = state.feed;
  const mine = myRow(race);
  if (!mine || !canMove(state) || !online) return undefined;
  const warn = (/** @type {Word} */ word, /** @type {number} */ left) =>
    noticeCard("trouble", t(word, duration(Math.max(0, left) + 999)));
  const closesIn = (race.ends_at ?? Infinity) - now;
  const leavesIn = (mine.began_at ?? now) + mine.time + (race.idle_limit ?? Infinity) - now;
  if (leavesIn < Math.min(IDLE_WARNING_MS, closesIn)) return warn("idleWarning", leavesIn);
  return !race.live && closesIn < CLOSING_WARNING_MS && warn("closingWarning", closesIn);
}

/** @param {Race} race @param {RaceRow} mine @param {{name: string, score: number}} other */
function verdict(race, mine, other) {
  const lead = mine.score - other.score;
  const word = lead > 0 ? "wonBy" : lead < 0 ? "lostBy" : "tiedWith";
  return noticeCard(
    lead > 0 ? "won" : "info",
    t(word, Math.abs(lead), labelOf(other, race.standings)),
  );
}

/** @param {Race} race @param {Api.ToBeat} toBeat */
function challengeNews(race, toBeat) {
  const mine = myRow(race);
  if (!mine?.done) return say(t("toBeat", toBeat.score));
  if (!mine.challenger) return verdict(race, mine, toBeat);
  const others = race.standings.filter((row) => !row.mine);
  const done = others.filter((row) => row.done).slice(0, MOST_VERDICTS);
  if (done.length > 0) return html`${done.map((row) => verdict(race, mine, row))}`;
  return say(t(others.length > 0 ? "challengeTaken" : "challengeOpen"));
}

/** Why it ended, unless that is plain to see. @param {RaceState} state @returns {Word | undefined} */
function reasonOf({ feed, wasCutOff }) {
  if (myRow(feed.race)?.idle) return "youIdled";
  if (feed.race.ended_by_host) return "endedByHost";
  return wasCutOff ? "raceClosed" : undefined;
}

/** @param {RaceState} state */
function standingOf({ feed: { race, phase }, missedStart }) {
  const mine = myRow(race);
  if (race.removed) return noticeCard("trouble", t("reason_removed_from_race"));
  if (race.to_beat && !race.live) return challengeNews(race, race.to_beat);
  if (phase === "waiting") return mine && !race.host && say(t("waitingForHost"));
  if (!mine) {
    const word = race.host ? "hostWatches" : missedStart ? "missedStart" : "youWatch";
    return race.live && phase !== "finished" && say(t(word));
  }
  if (phase === "finished" || (mine.done && !race.live))
    return say(t("place", mine.rank, race.entrants));
  if (mine.done) return say(t("youAreDone"));
  if (race.to_beat) return say(t("toBeat", race.to_beat.score));
  return !race.live && !mine.began_at && say(t("firstMoveStarts"));
}

/** @param {RaceState} state */
export function newsOf(state) {
  const reason = reasonOf(state);
  return html`${reason && say(t(reason))}${standingOf(state)}`;
}

/** In a challenge: how I stand beside the challenger after as many moves. @param {RaceState} state */
export function paceOf(state) {
  const { feed, mine, pace } = state;
  const { to_beat } = feed.race;
  if (!to_beat || !mine || !pace || !canMove(state)) return "";
  const lead = mine.now.score - (pace[mine.now.ply] ?? to_beat.score);
  return t(
    lead > 0 ? "aheadBy" : lead < 0 ? "behindBy" : "levelWith",
    Math.abs(lead),
    nameOf(to_beat),
  );
}
