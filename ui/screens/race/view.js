// The race screen's markup, and drawing its state.

import { field, fill, part, reveal } from "../../core/dom.js";
import { DIRS } from "../../core/input.js";
import { addStyle } from "../../core/load.js";
import { build, draw, html, iconButton, options, textButton } from "../../core/markup.js";
import { recall } from "../../core/storage.js";
import { duration, joined, number, splitTime, t } from "../../core/words.js";
import { Board } from "../../parts/board.js";
import { isAgainstBots } from "../../parts/race-call.js";
import {
  botOptions,
  closingOf,
  labelOf,
  myRow,
  termsOf,
  titleOf,
} from "../../parts/race-labels.js";
import { rowsOf } from "./logs.js";
import { canMove, newsOf, paceOf, troubleOf, warningOf } from "./news.js";
import { podium, seriesScore } from "./podium.js";
import { rankedDeeds, rankedExtras, rankedNews } from "./ranked.js";
import { Standings } from "./standings.js";

addStyle("parts/game.css");

export const PAGE = 100;
/** Up to this many entrants can be counted at a glance. */
const HANDFUL = 8;
const DAY_MS = 86_400_000;

const markup = () => html`
  <div class="game racing">
    <div class="bar">
      <div class="title"><h1 data-part="title"></h1><p class="muted" data-part="subtitle"></p></div>
      <p class="score" data-part="scoreBox"><small data-part="scoreLabel"></small><span class="number" data-part="score"></span></p>
      <p class="score" data-part="clockBox"><small data-part="clockLabel"></small><span class="number" data-part="clock"></span></p>
    </div>
    <div class="arena" data-part="arena">
      <div class="stage" data-part="myStage"></div>
      <div class="stage" data-part="theirStage"></div>
      <div class="card" data-part="invite"></div>
      <p class="countdown number" data-part="countdown" role="timer" aria-live="assertive"></p>
    </div>
    <p class="unseen" aria-live="polite" aria-atomic="true" data-part="speech"></p>
    <div class="panel">
      <div class="arrows" data-part="arrows">${DIRS.map((dir) => iconButton(["move", dir], dir, dir))}</div>
      <div data-part="warning" role="timer"></div>
      <div class="stack news" data-part="news" aria-live="polite"></div>
      <div class="ranked-deeds" data-part="ranked"></div>
      <p class="pace" data-part="pace"></p>
      <form class="card stack" data-part="entry">
        <label for="name"><b>${t("yourName")}</b></label>
        <div class="line">
          <input class="grow" id="name" name="name" maxlength="40" autocomplete="nickname" value="${recall("name")}">
          <button type="submit" class="primary" data-busy="enter">${t("enter")}</button>
        </div>
        <small>${t("oneAttempt")}</small>
      </form>
      <ol class="podium" data-part="podium"></ol>
      <section class="card series" data-part="series"></section>
      ${textButton("start", "startRace", "primary")}${textButton("rematch", "rematch", "primary")}
      ${textButton("follow", "toRematch", "primary")}${textButton("copyResult", "copyResult", "primary")}
      <div class="line" data-part="bots">
        <select class="grow" name="strength" aria-label="${t("opponent")}">${botOptions()}</select>${textButton("addBot", "addBot")}
      </div>
      <div class="card line scrub" data-part="scrub">
        <input class="grow" type="range" name="slider" min="0" aria-label="${t("scrub")}">
        <span data-part="at"></span>
        <select name="by" aria-label="${t("scrub")}">${options([
          ["time", t("byTime")],
          ["ply", t("byMove")],
        ])}</select>
      </div>
      <ol class="entrants" data-part="standings" aria-label="${t("standings")}"></ol>
      <div class="line" data-part="pages">
        <small class="grow" data-part="count"></small>
        ${textButton("previous", "previousPage")}${textButton("next", "nextPage")}
      </div>
      <div class="line extra">
        ${textButton("share", "share")}${textButton("replay", "replay")}<span data-part="elsewhere"></span>
        ${textButton("resign", "giveUp")}${textButton("finish", "finishRace")}
        ${textButton("deleteRace", "deleteRace")}
      </div>
      <input class="unseen" name="result" readonly tabindex="-1" aria-hidden="true">
    </div>
  </div>`;

/** Whether the link takes the board's place: before the start, or while the host has not joined. @param {Race} race */
export const isInviting = (race) =>
  race.live
    ? race.state === "waiting" && !race.starts_at
    : race.host && race.state !== "finished" && !myRow(race);

/** The row whose board is large: mine while I race, or else the one that was picked. @param {RaceState} state */
export function largeRow(state) {
  const rows = rowsOf(state).filter((row) => row.cells);
  const mine = rows.find((row) => row.mine) ?? myRow(state.feed.race);
  if (mine && !mine.done && state.feed.phase !== "finished") return mine;
  return rows.find((row) => row.entrant === state.picked) ?? mine ?? rows.at(0);
}

/** @param {RaceState} state @param {RaceRow | undefined} row @returns {[Word, number]} */
function clockOf({ feed, scrubAt }, row) {
  const { goal, starts_at, ends_at } = feed.race;
  const began = starts_at ?? row?.began_at;
  const stands = feed.phase === "finished" || row?.done;
  const passed = began ? Math.max(0, feed.now - began) : 0;
  if (!goal || !("seconds" in goal)) return ["time", stands ? (row?.time ?? 0) : passed];
  const whole = goal.seconds * 1000;
  if (scrubAt !== undefined) return ["time", row?.time ?? 0];
  // A timed race is as long for everyone, whenever they made their last move.
  if (feed.phase === "finished" || (stands && !starts_at))
    return ["time", starts_at && ends_at ? Math.max(0, ends_at - starts_at) : whole];
  // The time left is rounded up, so that it shows 0:00 only when the time is up.
  return ["timeLeft", Math.max(0, whole - passed) + 999];
}

/** @param {Race} race @param {string} day */
function otherDays({ state }, day) {
  const link = (/** @type {number} */ by, /** @type {Word} */ word) =>
    html`<a class="button" href="#/daily/${new Date(Date.parse(day) + by * DAY_MS).toISOString().slice(0, 10)}">${t(word)}</a>`;
  return html`${link(-1, "dayBefore")}${state === "finished" && link(1, "dayAfter")}`;
}

/** @param {Race} race */
export function buildRace({ size }) {
  const root = build(markup());
  return {
    root,
    standings: new Standings(part(root, "standings"), true),
    theirs: new Board(part(root, "theirStage"), size, t("board")),
    noCells: "0".repeat(Number(size[0]) * Number(size[2])),
  };
}

/** @param {ReturnType<typeof buildRace>} view @param {Readonly<RaceState>} state */
export function render({ root, standings, theirs, noCells }, state) {
  const { feed, page, streak } = state;
  const { race, phase } = feed;
  const [mine, large, rows] = [myRow(race), largeRow(state), rowsOf(state)];
  const [waiting, finished] = [phase === "waiting", phase === "finished"];
  const own = large?.mine && state.scrubAt === undefined ? state.mine : undefined;
  const [clockLabel, time] = clockOf(state, large);
  const offset = page?.offset ?? 0;
  const hidesBoards = !race.live && !finished && !mine?.done && race.entrants > (mine ? 1 : 0);
  const needsCount = race.entrants > HANDFUL || (finished && race.entrants === 0);
  const [inviting, { ranked }] = [isInviting(race), race];

  root.dataset.phase = phase;
  root.classList.toggle("moving", canMove(state) || (phase === "countdown" && Boolean(mine)));
  root.classList.toggle("small-board", finished || (!inviting && !large));
  root.classList.toggle("solo", Boolean(ranked));
  root.classList.toggle("paused", Boolean(state.paused));
  if (!own) theirs.show(large?.cells ?? noCells);
  fill(root, {
    title: titleOf(race),
    subtitle: joined(
      termsOf(race),
      // A longer line could move the board, so it stays the same while I play.
      (mine?.done || finished) && streak ? t("streak", streak) : closingOf(race),
      finished && t(ranked && state.mine?.now.over ? "over" : "state_finished"),
    ),
    scoreLabel: large && !large.mine ? labelOf(large, rows) : t("score"),
    score: number(own?.now.score ?? large?.score ?? 0),
    clockLabel: t(clockLabel),
    clock: duration(time),
    countdown: phase === "countdown" ? String(Math.ceil(feed.countdown / 1000)) : "",
    pace: paceOf(state),
    count: joined(needsCount && t("entrants", race.entrants), hidesBoards && t("hiddenBoards")),
  });
  draw(part(root, "news"), troubleOf(state) || (ranked ? rankedNews(state) : newsOf(state)));
  draw(part(root, "warning"), warningOf(state));
  draw(part(root, "ranked"), ranked && rankedDeeds(state));
  draw(
    part(root, "series"),
    race.series && (finished || waiting) && seriesScore(race, race.series),
  );
  draw(part(root, "podium"), finished && race.entrants > 1 && podium(race));
  draw(
    part(root, "elsewhere"),
    ranked ? rankedExtras(state) : race.date && otherDays(race, race.date),
  );
  standings.render(race, rows, {
    large: waiting ? undefined : large?.entrant,
    // My own board is large already, so it needs no small copy unless there are others beside it.
    plain: hidesBoards || race.entrants === 1,
    removable: race.host && (waiting || (phase === "running" && !canMove(state))),
  });
  reveal(root, {
    scoreBox: !inviting && large,
    clockBox: !inviting && large && !large.challenger,
    invite: inviting,
    myStage: !inviting && own,
    theirStage: !inviting && !own,
    standings: !ranked,
    pages: !ranked && (needsCount || hidesBoards),
    arrows: canMove(state) && recall("arrows"),
    entry: !mine && !ranked && !race.removed && (race.live ? waiting : !finished),
    start: race.host && waiting && race.entrants > 0,
    bots: race.host && waiting,
    rematch: race.host && race.live && finished && !race.rematch,
    follow: race.rematch,
    copyResult: race.date && mine && (mine.done || finished),
    scrub: finished && !ranked && rows.some((row) => row.game),
    previous: offset > 0,
    next: offset + PAGE < race.entrants,
    share: !inviting && !ranked,
    replay: large?.game && (finished || large.done),
    resign: canMove({ ...state, paused: false }),
    deleteRace: race.deletable && !canMove(state) && phase !== "countdown",
    // Against bots alone, giving up finishes the race too.
    finish: race.host && phase === "running" && race.entrants > 0 && !(mine && isAgainstBots(race)),
  });
  if (finished) renderSlider(root, state);
}

/** @param {HTMLElement} root @param {RaceState} state */
function renderSlider(root, { feed, page, scrubBy, scrubAt, logs }) {
  const end = Math.max(0, ...(page?.rows ?? feed.race.standings).map((row) => row[scrubBy]));
  const at = scrubAt ?? end;
  const text = scrubBy === "time" ? splitTime(at) : t("atMove", at);
  Object.assign(field(root, "slider"), { max: end, value: at, ariaValueText: text });
  // Until the logs are here, the boards still show the end.
  fill(root, { at: scrubAt !== undefined && !logs ? "…" : text });
}
