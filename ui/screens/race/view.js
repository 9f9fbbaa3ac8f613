// The race screen's markup, and drawing its state.

import { field, fill, part, reveal } from "../../core/dom.js";
import { DIRS } from "../../core/input.js";
import { addStyle } from "../../core/load.js";
import { build, draw, html, iconButton, options, textButton } from "../../core/markup.js";
import { recall } from "../../core/storage.js";
import { duration, joined, number, splitTime, t } from "../../core/words.js";
import { Board } from "../../parts/board.js";
import { noticeCard, obstacle } from "../../parts/notices.js";
import { botOptions, myRow, nameOf, termsOf, titleOf } from "../../parts/race-labels.js";
import { rowsOf } from "./logs.js";
import { Standings } from "./standings.js";

addStyle("parts/game.css");

export const PAGE = 100;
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
      <div data-part="news" aria-live="polite"></div>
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
      ${textButton("start", "startRace", "primary")}${textButton("rematch", "rematch", "primary")}
      ${textButton("follow", "toRematch", "primary")}${textButton("copyResult", "copyResult", "primary")}
      <div class="line" data-part="bots">
        <select class="grow" name="strength" aria-label="${t("opponent")}">${botOptions()}</select>${textButton("addBot", "addBot")}
      </div>
      <div class="card line scrub" data-part="scrub">
        <input type="range" name="slider" min="0" aria-label="${t("scrub")}">
        <span class="grow" data-part="at"></span>
        <select name="by" aria-label="${t("scrub")}">${options([
          ["time", t("byTime")],
          ["ply", t("byMove")],
        ])}</select>
      </div>
      <ol class="entrants" data-part="standings" aria-label="${t("standings")}"></ol>
      <div class="line">
        <small class="grow" data-part="count"></small>
        ${textButton("previous", "previousPage")}${textButton("next", "nextPage")}
      </div>
      <div class="line extra">
        ${textButton("share", "share")}${textButton("replay", "replay")}
        ${textButton("resign", "giveUp")}${textButton("finish", "finishRace")}
        ${textButton("deleteRace", "deleteRace")}
      </div>
      <div class="line extra" data-part="days"></div>
      <input class="unseen" name="result" readonly tabindex="-1" aria-hidden="true">
    </div>
  </div>`;

/** Whether a move of mine would count now. @param {RaceState} state */
export function canMove({ feed }) {
  const mine = myRow(feed.race);
  return feed.phase === "running" && mine !== undefined && !mine.done;
}

/** The row whose board is large: mine while I race, or else the one that was picked. @param {RaceState} state */
export function largeRow(state) {
  const rows = rowsOf(state).filter((row) => row.cells);
  const mine = rows.find((row) => row.mine) ?? myRow(state.feed.race);
  if (mine && !mine.done && state.feed.phase !== "finished") return mine;
  return rows.find((row) => row.entrant === state.picked) ?? mine ?? rows.at(0);
}

/** @param {RaceState} state @param {RaceRow | undefined} row @returns {[Word, number]} */
function clockOf({ feed }, row) {
  const { goal, starts_at } = feed.race;
  const began = starts_at ?? row?.began_at;
  const stands = feed.phase === "finished" || row?.done;
  const passed = stands ? (row?.time ?? 0) : began ? Math.max(0, feed.now - began) : 0;
  if (stands || !goal || !("seconds" in goal)) return ["time", passed];
  // The time left is rounded up, so that it shows 0:00 only when the time is up.
  return ["timeLeft", Math.max(0, goal.seconds * 1000 - passed) + 999];
}

/** @param {RaceState} state */
function newsOf({ feed, mine: board }) {
  const { race, phase } = feed;
  const mine = myRow(race);
  const trouble =
    mine &&
    !mine.done &&
    phase !== "finished" &&
    board?.live &&
    obstacle({ live: board.live, paused: false });
  if (trouble) return trouble;
  const say = (/** @type {string} */ text) => noticeCard("info", text);
  if (!feed.online) return noticeCard("trouble", t("error_unreachable"));
  if (race.to_beat && mine && (mine.done || phase === "finished")) {
    const lead = mine.score - race.to_beat.score;
    const word = lead > 0 ? "wonBy" : lead < 0 ? "lostBy" : "tiedWith";
    return noticeCard(lead > 0 ? "won" : "info", t(word, Math.abs(lead), nameOf(race.to_beat)));
  }
  if (race.to_beat) return say(t("toBeat", race.to_beat.score));
  if (phase === "waiting") return mine && !race.host && say(t("waitingForHost"));
  if (mine && (phase === "finished" || (mine.done && !race.live)))
    return say(t("place", mine.rank, race.entrants));
  if (mine?.done) return say(t("youAreDone"));
  return mine && !race.live && !mine.began_at && say(t("firstMoveStarts"));
}

/** In a challenge: how I stand beside the challenger after as many moves. @param {RaceState} state */
function paceOf(state) {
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

/** @param {Race} race */
const podium = ({ standings }) =>
  standings
    .filter((row) => row.rank <= 3)
    .slice(0, 3)
    .map(
      (row) => html`
      <li data-rank="${row.rank}">
        <b>${nameOf(row)}</b><small>${row.reached ? splitTime(row.time) : number(row.score)}</small>
        <span class="number">${row.rank}</span>
      </li>`,
    );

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

  root.dataset.phase = phase;
  root.classList.toggle("moving", canMove(state) || (phase === "countdown" && Boolean(mine)));
  if (!own) theirs.show(large?.cells ?? noCells);
  fill(root, {
    title: titleOf(race),
    subtitle: joined(termsOf(race), streak && t("streak", streak), finished && t("state_finished")),
    scoreLabel: large && !large.mine ? nameOf(large) : t("score"),
    score: number(own?.now.score ?? large?.score ?? 0),
    clockLabel: t(clockLabel),
    clock: duration(time),
    countdown: phase === "countdown" ? String(Math.ceil(feed.countdown / 1000)) : "",
    pace: paceOf(state),
    count: joined(t("entrants", race.entrants), hidesBoards && t("hiddenBoards")),
  });
  draw(part(root, "news"), newsOf(state));
  draw(part(root, "podium"), finished && race.entrants > 1 && podium(race));
  draw(part(root, "days"), race.date && otherDays(race, race.date));
  standings.render(race, rows, {
    large: waiting ? undefined : large?.entrant,
    removable: race.host && (waiting || (phase === "running" && !canMove(state))),
  });
  reveal(root, {
    scoreBox: !waiting,
    clockBox: !waiting,
    invite: waiting,
    myStage: !waiting && own,
    theirStage: !waiting && !own,
    arrows: canMove(state) && recall("arrows"),
    entry: !mine && (race.live ? waiting : !finished),
    start: race.host && waiting && race.entrants > 0,
    bots: race.host && waiting,
    rematch: race.host && race.live && finished && !race.rematch,
    follow: race.rematch,
    copyResult: race.date && mine && (mine.done || finished),
    scrub: finished && rows.some((row) => row.game),
    previous: offset > 0,
    next: offset + PAGE < race.entrants,
    share: !waiting,
    replay: large?.game && (finished || large.done),
    resign: canMove(state),
    deleteRace: race.deletable && !canMove(state) && phase !== "countdown",
    finish: race.host && phase === "running",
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
