// The play screen's markup, and drawing its state.

import { topOf } from "../../core/cells.js";
import { button, fill, part, reveal } from "../../core/dom.js";
import { DIRS } from "../../core/input.js";
import { addStyle } from "../../core/load.js";
import { draw, html, iconButton, textButton } from "../../core/markup.js";
import { isSite } from "../../core/site.js";
import { recall } from "../../core/storage.js";
import { duration, kindOf, number, t } from "../../core/words.js";
import { buildGame, renderPosition } from "../../parts/game.js";
import { obstacle } from "../../parts/notices.js";
import { canWin } from "../../parts/start.js";
import { isNewBest, notice } from "./notices.js";

addStyle("screens/play/style.css");
addStyle("screens/play/aside.css");

/** The exponent of 2048. */
const GOAL = 11;

/** The static site has no links to share. */
const wayOut = isSite ? "export" : "share";

const panel = () => html`
  <div class="aside">
    <section class="card times" data-part="times" aria-label="${t("splits")}">
      <h2>${t("splits")}</h2>
      ${iconButton("hideSplits", "hideSplits", "close", "quiet")}
      <div data-part="room"><table class="splits"><tbody data-part="splits"></tbody></table></div>
    </section>
    <div class="notices" data-part="notices" aria-live="polite"></div>
  </div>
  <div class="arrows" data-part="arrows">${DIRS.map((dir) => iconButton(["move", dir], dir, dir))}</div>
  <div class="tools" data-part="tools">
    ${textButton("undo", "undo", "", "undo")}${textButton("redo", "redo", "", "redo")}
    ${textButton("hint", "hint", "", "hint")}${textButton("again", "playAgain", "primary", "again")}
    ${textButton("replay", "replay", "", "replay")}${textButton(wayOut, wayOut, "", "share")}
    ${textButton("choose", "newGame", "", "plus")}
  </div>
  <p class="facts">
    <span data-part="moves"></span>
    <button type="button" class="quiet" data-do="pause" title="${t("pause")}"><span class="unseen">${t("pause")}</span><span data-part="time"></span></button>
    <span class="public" data-part="public">${t("public")}</span>
    <span data-part="watchers"></span>
    <span data-part="saved"></span>
  </p>`;

/** @param {Game} game */
export function buildPlay(game) {
  const best = html`<p class="score" data-part="bestBox"><small data-part="bestLabel"></small><span class="number" data-part="best"></span></p>`;
  const built = buildGame(game, "playing", panel(), best);
  const cover = built.liveBoard.board.node.appendChild(document.createElement("div"));
  Object.assign(cover, { className: "cover" }).dataset.part = "cover";
  draw(cover, html`<p>${t("paused")}</p>${textButton("resume", "resume", "primary", "play")}`);
  return built;
}

/** @param {ReturnType<typeof buildPlay>} view @param {Readonly<PlayState>} state */
export function render({ root, liveBoard }, state) {
  const { now, live, splits, paused } = state;
  const newBest = isNewBest(state);
  const hindered = Boolean(obstacle(state));
  const gone = !paused && live.status === "gone";
  const nextTile = 2 ** Math.max(GOAL, topOf(now.cells) + 1);
  const goal = canWin(now) ? t(`${now.rules}Goal`, String(nextTile)) : t("smallGoal");

  liveBoard.board.point(paused ? undefined : state.advice?.best);
  renderPosition(root, now, now);
  fill(root, {
    title: kindOf(now),
    subtitle: now.origin === "standard" ? goal : t(now.origin),
    best: number(state.best),
    bestLabel: t(newBest ? "newBest" : "best"),
    moves: t("moves", now.ply),
    time: duration(state.timing.read()),
    watchers: now.watchers && !paused ? t("watching", now.watchers) : "",
    saved: t(live.sign),
  });
  part(root, "saved").dataset.state = live.sign;
  part(root, "bestBox").classList.toggle("new-best", newBest);
  for (const [name, on] of Object.entries({ paused, hindered, ended: now.over }))
    root.classList.toggle(name, on);
  draw(part(root, "notices"), notice(state));
  draw(
    part(root, "splits"),
    splits.rows(now, state.splitRows, canWin(now) ? GOAL : 0, splits.least(now)),
  );

  const restarts = now.over || gone;
  const hasTimes =
    splits.worthShowing(now).length > 0 ||
    splits.comparison?.best_splits.some(({ exponent }) => exponent >= splits.least(now));
  reveal(root, {
    times: hasTimes && !recall("hideSplits"),
    arrows: recall("arrows"),
    public: now.public,
    cover: paused,
    moves: !now.over,
    pause: !now.over,
    saved: !gone,
    // One takes the place of the other, so that no button moves under a finger.
    hint: !restarts,
    again: restarts,
  });
  button(root, "choose").classList.toggle("primary", !restarts);
  button(root, "replay").ariaDisabled = String(paused || gone);
  for (const [name, possible] of Object.entries({ undo: now.ply, redo: now.redo, hint: true }))
    button(root, name).ariaDisabled = String(!possible || hindered || paused);
}
