// The markup of the screen for watching and scrubbing, and drawing its state.

import { button, field, fill, find, part, reveal } from "../dom.js";
import { buildGame, renderPosition } from "../game/view.js";
import { addStyle } from "../load.js";
import { draw, html, icon, iconButton, options, textButton } from "../markup.js";
import { PACES } from "../playback.js";
import { duration, joined, kindOf, number, playerOf, splitTime, t } from "../words.js";
import { summaryOf, verdictOf } from "./analysis.js";
import { plot } from "./timeline.js";

addStyle("review/style.css");

const panel = () => html`
  <div class="timeline">
    <div data-part="plot"></div>
    <input type="range" name="slider" min="0" aria-label="${t("timeline")}">
  </div>
  <div class="transport">
    ${iconButton("first", "toStart", "first")}${iconButton("back", "stepBack", "L")}
    ${iconButton("toggle", "playPause", "play", "primary")}
    ${iconButton("next", "stepOn", "R")}${iconButton("last", "toEnd", "last")}
    <select name="pace" aria-label="${t("pace")}">
      ${options([[0, t("ownPace")]])}${options(PACES.map((rate) => [rate, t("perSecond", rate)]))}
    </select>
  </div>
  <div class="notice" data-part="botStopped">
    <p role="status" data-part="botNews"></p>${textButton("bot", "anotherBot", "primary")}
  </div>
  <div class="card line" data-part="working">
    <progress class="grow" aria-label="${t("analysing")}"></progress>${textButton("cancel", "cancel")}
  </div>
  <div class="card stack" data-part="analysis">
    <p class="verdict" data-part="verdict" aria-live="polite"></p>
    <div class="stack" data-part="summary"></div>
  </div>
  <div class="line where">
    <label>${t("move")} <input name="ply" type="number" min="0"></label>
    <span data-part="length"></span>
    <span class="grow" data-part="lastMove"></span>
  </div>
  <div class="line deeds">
    ${textButton("live", "live")}${textButton("resume", "resume")}${textButton("fork", "forkHere")}
    <button type="button" data-do="analyse" data-progress>${t("analyse")}</button>
    ${textButton("export", "export")}${textButton("share", "share")}
  </div>
  <div class="card stack laps">
    <p class="muted" data-part="aids"></p>
    <table class="splits" data-part="splitsTable">
      <thead><tr><th>${t("splits")}</th><th>${t("move")}</th><th>${t("versusBest")}</th><th>${t("time")}</th></tr></thead>
      <tbody data-part="splits"></tbody>
    </table>
  </div>`;

/** @param {Game} game */
export function buildReview(game) {
  const clock = html`<p class="score"><small>${t("time")}</small><span class="number" data-part="time"></span></p>`;
  return buildGame(game, "reviewing", panel(), clock);
}

/** What is going on in the game, if it is worth saying. @param {ReviewState} state */
function statusOf({ now, live, shown, following }) {
  if (live.status === "offline" || live.status === "gone") return t(live.status);
  if (!now.playing || now.over)
    return !now.over && !now.recorded && !now.mine && now.origin !== "bot" && t("away");
  return following || shown.ply >= now.ply ? t("playingNow") : t("behind", now.ply - shown.ply);
}

/** @param {ReviewState} state */
function splitRows({ splits, now }) {
  const row = (/** @type {(typeof splits.list)[number]} */ split) => html`
    <tr>
      <td><button type="button" class="chip number" data-exp="${split.exponent}" data-ply="${split.ply}" title="${t("goToMove", split.ply)}">${2 ** split.exponent}</button></td>
      <td>${number(split.ply)}</td>
      ${now.origin === "bot" ? html`<td></td>` : splits.gap(split)}
      <td>${split.time ? splitTime(split.time) : "–"}</td>
    </tr>`;
  return splits.list.map(row).reverse();
}

/** The parts that cost much to draw, with what each was drawn from. @type {WeakMap<Element, unknown[]>} */
const sources = new WeakMap();

/** @param {Element} node @param {unknown[]} from @param {() => Markup | undefined} markup */
function drawIfChanged(node, from, markup) {
  if (sources.get(node)?.every((source, i) => source === from[i])) return;
  sources.set(node, from);
  draw(node, markup());
}

/** @param {HTMLElement} root @param {ReviewState} state */
function renderAnalysis(root, { analysis, mistakes, progress, shown, splits: { timeline } }) {
  const move = analysis?.moves[shown.ply];
  reveal(root, { working: progress, analysis });
  const bar = find(root, "progress");
  if (progress?.total) Object.assign(bar, { max: progress.total, value: progress.done });
  else bar.removeAttribute("value");
  fill(root, { verdict: analysis ? verdictOf(move) : "" });
  part(root, "verdict").dataset.grade = move?.grade ?? "";
  drawIfChanged(part(root, "summary"), [analysis], () => analysis && summaryOf(analysis, mistakes));
  drawIfChanged(
    part(root, "plot"),
    [timeline, analysis],
    () => timeline && plot(timeline, mistakes),
  );
}

/** @param {HTMLElement} root @param {ReviewState} state @param {number} wanted The ply that the board is on its way to. */
export function render(root, state, wanted) {
  const { now, live, shown, following, running, undone, clock } = state;
  const [slider, ply] = [field(root, "slider"), field(root, "ply")];
  slider.max = ply.max = String(now.ply);
  slider.value = String(wanted);
  if (document.activeElement !== ply) ply.value = String(shown.ply);

  const ownClock = shown.ply === now.ply && !now.over && !now.playing && state.timing;
  const isLive = now.playing && !now.over;
  const aids = joined(now.undos && t("undos", now.undos), now.hints && t("hints", now.hints));
  renderPosition(root, now, shown);
  root.classList.toggle("behind", isLive && !following && shown.ply < now.ply);
  fill(root, {
    title: playerOf(now),
    subtitle: joined(
      statusOf(state),
      kindOf(now),
      now.race ? t("race") : !["standard", "bot"].includes(now.origin) && t(now.origin),
    ),
    time: duration(ownClock ? ownClock.read() : following ? clock.read() : shown.time),
    length: `/ ${number(now.ply)}`,
    lastMove: following && undone ? t("undo") : shown.dir ? t(shown.dir) : "",
    aids: aids || t("noAids"),
    botNews: t(now.over ? "botFinished" : "botStopped"),
  });
  draw(part(root, "splits"), splitRows(state));
  draw(button(root, "toggle"), icon(running ? "pause" : "play"));
  button(root, "toggle").ariaPressed = String(running);
  button(root, "live").ariaPressed = String(following);
  button(root, "live").classList.toggle("primary", !following);
  button(root, "live").classList.toggle("on-air", isLive && live.status === "online");
  button(root, "fork").ariaDisabled = String(shown.over);
  // A new bot has not always joined its game by the time that its first watcher has.
  const botLeft = live.status === "online" && !now.playing && now.ply > 0;
  reveal(root, {
    live: isLive || !(now.over || now.recorded || now.mine || now.origin === "bot"),
    resume: now.rights.play && !now.playing && !now.over,
    fork: now.rights.fork,
    analyse: now.ply > 0 && now.rights.analyse,
    splitsTable: state.splits.list.length > 0,
    botStopped: now.origin === "bot" && (now.over ? following : botLeft),
  });
  renderAnalysis(root, state);
}
