// The one card beside the board that says what matters most right now.

import { explain, Refused } from "../api.js";
import { topOf } from "../board.js";
import { previousGames } from "../game/start.js";
import { endingOf } from "../game/view.js";
import { chip, html, textButton } from "../markup.js";
import { me } from "../me.js";
import { recall, remembers } from "../storage.js";
import { joined, number, splitTime, t } from "../words.js";

/** For how many moves the win, the tip, and the way back to the previous game stay in view. */
export const NOTICE_MOVES = 30;

const touches = matchMedia("(pointer: coarse)");

/** @param {"info" | "won" | "trouble"} kind @param {string} text @param {Markup} [button] */
const card = (kind, text, button) =>
  html`<div class="notice" data-kind="${kind}"><p>${text}</p>${button}</div>`;

/** Why I cannot play, unless I can or have paused. @param {Pick<PlayState, "live" | "paused">} state */
export function obstacle({ live, paused }) {
  const { status, trouble, rejoiner } = live;
  if (paused) return undefined;
  if (status === "gone") return card("trouble", t("gone"));
  if (!rejoiner.plays) return card("trouble", t("takenOver"), textButton("takeBack", "takeBack"));
  if (status !== "offline" && !rejoiner.isFull) return undefined;
  const lost = status === "offline" && trouble?.code !== "storage";
  const why = lost ? "connectionLost" : me?.read_only ? "pausedReadOnly" : "cannotSave";
  return card("trouble", t(why));
}

/** @param {PlayState} state */
export function notice(state) {
  const { now, live, advice, wonAt } = state;
  if (state.paused) return undefined;
  const blocked = obstacle(state);
  if (blocked || now.over) return blocked ?? summary(state);
  if (advice) return advice.card;
  if (now.won && now.ply < wonAt + NOTICE_MOVES)
    return card("won", t("youWon"), textButton("keepGoing", "keepGoing"));
  if (live.trouble?.code === "too_large")
    return card("trouble", explain(new Refused(live.trouble)));
  if (previousGames.has(now.id) && now.ply < NOTICE_MOVES)
    return card("info", t("newGameStarted"), textButton("previous", "previousGame"));
  if (!remembers) return card("trouble", t("forgetful"));
  if (recall("experienced") || now.ply >= NOTICE_MOVES) return undefined;
  return html`<p class="tip">${t(touches.matches ? "howToSwipe" : "howToPress")}</p>`;
}

/** Whether this game's score is above that of all my others. @param {PlayState} state */
export function isRecord({ now, splits: { standing } }) {
  return now.rights.counts && Boolean(standing?.best) && now.score > (standing?.best ?? 0);
}

/** The records that this game holds. @param {PlayState} state */
function records(state) {
  const { now, splits } = state;
  if (!now.rights.counts || !splits.standing?.best) return [];
  const fastest = splits.list.findLast(
    ({ exponent, time }) => time < (splits.bestFor(exponent) ?? 0),
  );
  const last = splits.list.at(-1);
  const first = last && splits.bestFor(last.exponent) === undefined;
  return [
    isRecord(state) && t("newBest"),
    first
      ? t("firstEver", `${2 ** last.exponent}`)
      : fastest && t("fastest", `${2 ** fastest.exponent}`),
  ].filter(Boolean);
}

/** @param {PlayState} state */
function summary(state) {
  const { now, splits } = state;
  const success = endingOf(now, now) === "success";
  const { rank, of } = splits.standing ?? {};
  const place = !now.rights.counts
    ? t("notCounted")
    : rank && of && (of === 1 ? t("firstGame") : t("rank", rank, of));
  const held = records(state);
  const figure = (/** @type {Word} */ word, /** @type {Markup | string} */ value) =>
    html`<div><dt>${t(word)}</dt><dd class="number">${value}</dd></div>`;
  return html`
    <div class="notice summary" data-kind="${now.won ? "won" : "over"}">
      <p>${t(success ? "youWon" : now.won ? "wonAndOver" : "noMovesLeft")}</p>
      <dl>
        ${figure("score", number(now.score))}${figure("topTile", chip(topOf(now.cells)))}
        ${figure("time", splitTime(now.time))}${figure("moveCount", number(now.ply))}
      </dl>
      ${!recall("hideSplits") && splits.list.length > 0 && html`<div class="last-split"><small>${t("lastSplit")}</small><table class="splits">${splits.rows(now, 1)}</table></div>`}
      <p class="place">${held.length > 0 && html`<b data-part="record">${joined(...held)}</b>`} <span data-part="rank">${place}</span></p>
    </div>`;
}
