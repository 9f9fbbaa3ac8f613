// The one card beside the board that says what matters most right now.

import { explain, Refused } from "../../core/api.js";
import { topOf } from "../../core/cells.js";
import { chip, html, textButton } from "../../core/markup.js";
import { recall, remembers } from "../../core/storage.js";
import { joined, number, splitTime, t } from "../../core/words.js";
import { endingOf } from "../../parts/game.js";
import { noticeCard, obstacle } from "../../parts/notices.js";
import { previousGames } from "../../parts/start.js";

/** For how many moves the win, the tip, and the way back to the previous game stay in view. */
export const NOTICE_MOVES = 30;

const touches = matchMedia("(pointer: coarse)");

/** @param {PlayState} state */
export function notice(state) {
  const { now, live, advice, wonAt } = state;
  if (state.paused) return undefined;
  const blocked = obstacle(state);
  if (blocked || now.over) return blocked ?? summary(state);
  if (advice) return advice.card;
  if (now.won && now.ply < wonAt + NOTICE_MOVES)
    return noticeCard("won", t("youWon"), textButton("keepGoing", "keepGoing"));
  if (live.sign === "notSaved") return noticeCard("trouble", t("keepTabOpen"));
  const refusal = live.trouble && explain(new Refused(live.trouble));
  if (refusal && live.sign.endsWith("Here")) return noticeCard("info", t("keptHere", refusal));
  if (refusal && live.trouble?.code === "too_large") return noticeCard("trouble", refusal);
  if (state.firstUndo && now.ply <= state.firstUndo.ply)
    return noticeCard("info", t("unaidedEnds", state.firstUndo.score));
  if (previousGames.has(now.id) && now.ply < NOTICE_MOVES)
    return noticeCard("info", t("newGameStarted"), textButton("previous", "previousGame"));
  if (!remembers) return noticeCard("trouble", t("forgetful"));
  if (recall("experienced") || now.ply >= NOTICE_MOVES) return undefined;
  const offer = html`<a href="#/lesson">${t("lessonOffer")}</a>`;
  return html`<p class="tip">${t(touches.matches ? "howToSwipe" : "howToPress")} ${recall("lessonOffered") === now.id && offer}</p>`;
}

/** Whether this game's score is above that of all my others. @param {PlayState} state */
export function isNewBest({ now, splits: { comparison } }) {
  return now.rights.counts && Boolean(comparison?.best) && now.score > (comparison?.best ?? 0);
}

/** The bests that this game has set. @param {PlayState} state */
function bestsSet(state) {
  const { now, splits } = state;
  if (!now.rights.counts || !splits.comparison?.best) return [];
  const list = splits.worthShowing(now);
  const fastest = list.findLast(({ exponent, time }) => time < (splits.bestFor(exponent) ?? 0));
  const last = list.at(-1);
  const first = last && splits.bestFor(last.exponent) === undefined;
  return [
    isNewBest(state) && t("newBest"),
    first
      ? t("firstEver", `${2 ** last.exponent}`)
      : fastest && t("fastest", `${2 ** fastest.exponent}`),
  ].filter(Boolean);
}

/** @param {PlayState} state */
function summary(state) {
  const { now, splits } = state;
  const success = endingOf(now, now) === "success";
  const { rank, of, peak = 0 } = splits.comparison ?? {};
  const place = !now.rights.counts
    ? t("notCounted")
    : rank &&
      of &&
      (of === 1 ? t("firstGame") : t(now.undos > 0 ? "rankByPeak" : "rank", rank, of, peak));
  const held = bestsSet(state);
  const figure = (/** @type {Word} */ word, /** @type {Markup | string} */ value) =>
    html`<div><dt>${t(word)}</dt><dd class="number">${value}</dd></div>`;
  return html`
    <div class="notice summary" data-kind="${now.won ? "won" : "over"}">
      <p>${t(success ? "youWon" : now.won ? "wonAndOver" : "noMovesLeft")}</p>
      <dl>
        ${figure("topTile", chip(topOf(now.cells)))}
        ${(now.time > 0 || now.origin !== "imported") && figure("time", splitTime(now.time))}${figure("moveCount", number(now.ply))}
      </dl>
      ${!recall("hideSplits") && splits.worthShowing(now).length > 0 && html`<div class="last-split"><small>${t("lastSplit")}</small><table class="splits">${splits.rows(now, 1)}</table></div>`}
      <p class="place">${held.length > 0 && html`<b data-part="bests">${joined(...held)}</b>`} <span data-part="rank">${place}</span></p>
      ${state.habit}
    </div>`;
}
