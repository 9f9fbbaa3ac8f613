// The markup of the replay screen, and drawing its state.

import { button, field, fill, find, part, reveal } from "../../core/dom.js";
import { addStyle, addWords } from "../../core/load.js";
import { build, draw, html, icon, iconButton, options, textButton } from "../../core/markup.js";
import { duration, joined, kindOf, number, playerOf, t } from "../../core/words.js";
import { buildGame, renderPosition } from "../../parts/game.js";
import { PACES, Playback } from "../../parts/playback.js";
import { Timeline } from "../../parts/timeline.js";
import {
  arrowOf,
  hasTimes,
  picture,
  positionCard,
  positionOf,
  renderPositionCard,
} from "./position.js";
import { renderSummaryCard, summaryCard } from "./summary.js";
import { renderTools, tools } from "./tools.js";

addWords("review");
addStyle("screens/review/cards.css");
addStyle("screens/review/style.css");

const PENCIL = "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4";

const panel = () => html`
  <div class="notice" data-part="botStopped">
    <p role="status" data-part="botNews"></p>${textButton("bot", "anotherBot", "primary")}
  </div>
  <div class="line deeds foremost">
    ${textButton("live", "live")}${textButton("resume", "resume")}
    <div class="line" data-part="working">
      <progress class="grow" aria-label="${t("analysing")}"></progress>${textButton("cancel", "cancel")}
    </div>
  </div>
  ${positionCard()}${tools()}${summaryCard()}`;

/** @param {Game} game */
const scrubber = (game) => html`
  <div class="scrubber">
    <div class="transport">
      ${iconButton("first", "toStart", "first")}${iconButton("back", "stepBack", "L")}
      ${iconButton("toggle", "playPause", "play", "primary")}
      ${iconButton("next", "stepOn", "R")}${iconButton("last", "toEnd", "last")}
      <select name="pace" aria-label="${t("pace")}">
        ${hasTimes(game) && options([[0, t("ownPace")]])}
        ${options(
          PACES.map((rate) => [rate, t("perSecond", rate)]),
          hasTimes(game) ? 0 : Playback.USUAL_PACE,
        )}
      </select>
      <label><span>${t("move")}</span><input name="ply" type="number" min="0" inputmode="numeric"></label>
      <span data-part="length"></span>
      <small data-part="lastMove"></small>
    </div>
    <div data-part="timeline"></div>
  </div>`;

/** @param {Game} game @param {AbortSignal} signal @param {import("../../parts/timeline.js").Options} onTimeline */
export function buildReview(game, signal, onTimeline) {
  const beside = html`
    <p class="score" data-part="timeBox"><small>${t("time")}</small><span class="number" data-part="time"></span></p>`;
  const built = buildGame(game, "reviewing", panel(), beside);
  const retitle = html`<button type="button" class="quiet" data-do="retitle" aria-label="${t("retitle")}" title="${t("retitle")}">${picture(PENCIL)}</button>`;
  part(built.root, "title").after(build(retitle));
  find(built.root, ".panel").after(build(scrubber(game)));
  return { ...built, timeline: new Timeline(part(built.root, "timeline"), signal, onTimeline) };
}

/** @param {Game} game */
export const windowTitle = (game) => joined(game.title || playerOf(game), kindOf(game));

/** What is going on in the game, if it is worth saying. @param {ReviewState} state */
function statusOf({ now, live, shown, following, line }) {
  if (live.status === "offline" || live.status === "gone") return t(live.status);
  if (!now.playing || now.over)
    return !now.over && !now.recorded && !now.mine && now.origin !== "bot" && t("away");
  if (line) return t("tryingMoves");
  return following || shown.ply >= now.ply ? t("playingNow") : t("behind", now.ply - shown.ply);
}

/** @param {ReviewState} state */
const timelineOf = ({ now, splits: { timeline }, findings, notes, wanted }) => ({
  ...timeline,
  length: now.ply,
  score: now.score,
  at: wanted,
  title: now.title,
  danger: findings?.danger,
  mistakes: findings?.worstFirst,
  turn: findings?.review.turning_point,
  notes: notes.list,
});

/** @param {ReturnType<typeof buildReview>} view @param {Readonly<ReviewState>} state */
export function render({ root, liveBoard, timeline }, state) {
  const { now, live, shown, following, running, undone, clock, line, typing, wanted } = state;
  liveBoard.board.point(arrowOf(state));
  timeline.show(timelineOf(state));
  const ply = field(root, "ply");
  ply.max = String(now.ply);
  if (!typing && ply.value !== String(shown.ply)) ply.value = String(shown.ply);

  const ownClock = shown.ply === now.ply && !now.over && !now.playing && state.timing;
  const isLive = now.playing && !now.over;
  renderPosition(root, now, positionOf(state));
  root.classList.toggle("behind", isLive && !following && shown.ply < now.ply);
  root.classList.toggle("trying", Boolean(line));
  root.classList.toggle("seeking", wanted !== shown.ply && !running);
  fill(root, {
    title: now.title || playerOf(now),
    subtitle: joined(
      statusOf(state),
      now.title && now.name,
      kindOf(now),
      now.race
        ? t(now.ranked ? "ranked" : "race")
        : !["standard", "bot"].includes(now.origin) && t(now.origin),
    ),
    time: duration(ownClock ? ownClock.read() : following ? clock.read() : shown.time),
    length: `/ ${number(now.ply)}`,
    lastMove: following && undone ? t("undo") : shown.dir ? t("afterMove", t(shown.dir)) : "",
    botNews: t(now.over ? "botFinished" : "botStopped"),
  });
  part(root, "title").title = now.title;
  if (now.race && !now.ranked) button(root, "resume").textContent = t("race");
  draw(button(root, "toggle"), icon(running ? "pause" : "play"));
  button(root, "toggle").ariaPressed = String(running);
  button(root, "live").ariaPressed = String(following);
  button(root, "live").classList.toggle("primary", !following);
  button(root, "live").classList.toggle("on-air", isLive && live.status === "online");
  // A new bot has not always joined its game by the time that its first watcher has.
  const botLeft = live.status === "online" && !now.playing && now.ply > 0;
  reveal(root, {
    retitle: now.rights.edit,
    timeBox: hasTimes(now),
    live: isLive || !(now.over || now.recorded || now.mine || now.origin === "bot"),
    resume: now.rights.play && !now.playing && !now.over,
    botStopped: now.origin === "bot" && (now.over ? following : botLeft),
  });
  renderPositionCard(root, state);
  renderTools(root, state);
  renderSummaryCard(root, state);
}
