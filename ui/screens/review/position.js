// The card about the position on the board: its verdict, its four moves and its note.

import { field, fill, part, reveal } from "../../core/dom.js";
import { draw, html, icon, textButton } from "../../core/markup.js";
import { joined, t } from "../../core/words.js";
import { chances } from "../../parts/chances.js";
import { lengthOf, MAX_NOTE_CHARS } from "./notes.js";

/** A note's length shows from this share of its limit on. */
const NEARLY_FULL = 0.9;

/** How many of a line's last moves are shown. */
const LINE_ARROWS = 8;

/** @param {ReviewState} state */
export const positionOf = ({ line, shown }) => line?.frame ?? shown;

/** The analysis of the move that the game made from the position on the board. @param {ReviewState} state */
export const gradedAt = ({ findings, shown, line }) =>
  line?.dirs.length ? undefined : findings?.review.moves[shown.ply];

/** Like `gradedAt`, but not from a draft whose analysis has stopped: a draft has no chances. @param {ReviewState} state */
export const chancesAt = (state) =>
  state.findings?.isDraft && !state.progress ? undefined : gradedAt(state);

/** Advice would help a game that is in play, unless its analysis has been counted as a hint. @param {ReviewState} state */
export const mayAdvise = ({ now: { rights }, findings }) =>
  rights.analyse && (!rights.analysis_is_hint || Boolean(findings));

/** Whether the game may go on while it is on this screen. @param {Now} now */
export const isWatched = (now) => !now.over && (now.playing || !(now.mine || now.recorded));

/** Many files give no times. A game that is played here has them once it goes on. @param {Game} game */
export const hasTimes = ({ time, origin, over }) => time > 0 || !(origin === "imported" || over);

/** Whether the coach's word on a position would be a hint in my game, which counts for bests. @param {ReviewState} state */
export const adviceIsHint = ({ now: { rights }, findings }) =>
  rights.analysis_is_hint && rights.counts && !findings;

/** @param {Graded | undefined} move */
const isPoor = (move) => move && move.grade !== "best" && move.grade !== "good";

/** Whether the move's cost shows within the horizon of its chances, and not only later. @param {Graded} move */
const showsSoon = ({ goal, chances, best, played }) =>
  goal !== "survive" || (chances[best] ?? 1) - (chances[played] ?? 0) >= 0.01;

/** The move that the board points out. @param {ReviewState} state */
export function arrowOf(state) {
  const move = gradedAt(state);
  if (state.line) return (move ?? state.adviser.advice)?.best;
  return isPoor(move) ? move?.best : undefined;
}

/** @param {string} path */
export const picture = (path) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;

export const positionCard = () => html`
  <section class="card position" data-part="position" aria-label="${t("thisPosition")}">
    <div class="heading">
      <p class="verdict" data-part="verdict" aria-live="polite"></p>
      <button type="button" data-do="analyse" data-progress>${t("analyse")}</button>
      ${textButton("mistake", "nextMistake")}
    </div>
    <p class="tried" data-part="lineMoves"></p>
    <div data-part="chances"></div>
    <p class="muted" data-part="noChances"></p>
    <div class="noting" data-part="noting">
      <textarea name="note" rows="2" aria-label="${t("noteLabel")}" placeholder="${t("notePlaceholder")}"></textarea>
      <small data-part="noteState" role="status"></small>
    </div>
    <p class="written" data-part="written"></p>
  </section>`;

/** @param {ReviewState} state */
function verdictOf(state) {
  const { shown, now, line, played, following, running } = state;
  const move = gradedAt(state);
  if (line) return t("tryingFrom", line.at);
  if (move) {
    const words = [t("verdict", move.ply, t(move.played), t(`grade_${move.grade}`))];
    if (isPoor(move)) words.push(t(showsSoon(move) ? "better" : "betterLater", t(move.best)));
    if (isPoor(move) && typeof move.lost === "number") words.push(t("lost", Math.round(move.lost)));
    return words.join(" ");
  }
  if (running || (following && now.playing)) return "";
  if (shown.ply >= now.ply) return t(now.over || now.recorded ? "noMoreMoves" : "latestPosition");
  return played ? t("went", shown.ply + 1, t(played)) : "";
}

/** @param {HTMLElement} root @param {ReviewState} state */
function renderNote(root, { notes, shown: { ply }, now, line, writing }) {
  const [note, box] = [notes.at(ply), field(root, "note")];
  const text = note?.text ?? "";
  // The server trims a text, which must not move the caret of whoever is typing it.
  const isTyped = document.activeElement === box && box.value.trim() === text.trim();
  if (box.value !== text && !isTyped) box.value = text;
  box.readOnly = !notes.isLoaded;
  box.dataset.ply = String(ply);
  const written = note && (note.text || t("bookmark"));
  const length = lengthOf(text);
  const refused = notes.refused.has(ply);
  part(root, "noteState").classList.toggle("error", refused);
  fill(root, {
    written: written ?? "",
    noteState: joined(
      refused ? t("noteRefused") : notes.isUnsaved(ply) && t("saving"),
      length >= NEARLY_FULL * MAX_NOTE_CHARS && t("noteLength", length, MAX_NOTE_CHARS),
    ),
  });
  const isOpen = now.rights.edit && (text || writing === ply);
  reveal(root, { noting: isOpen && !line, written: !isOpen && !line && written });
}

/** @param {HTMLElement} root @param {ReviewState} state */
export function renderPositionCard(root, state) {
  const { now, line, adviser, played, running, following } = state;
  const [{ over }, move, dirs] = [positionOf(state), gradedAt(state), line?.dirs ?? []];
  const [advises, isLive] = [mayAdvise(state), following && now.playing && !now.over];
  const verdict = part(root, "verdict");
  verdict.ariaLive = running ? "off" : "polite";
  verdict.dataset.grade = line ? "" : (move?.grade ?? "");
  const withheld = now.rights.analyse ? "chancesAfterAnalysis" : "chancesAfterEnd";
  fill(root, { verdict: verdictOf(state), noChances: t(isLive ? "chancesNotLive" : withheld) });
  draw(
    part(root, "lineMoves"),
    dirs.length > 0
      ? html`${dirs.length > LINE_ARROWS && "…"}${dirs.slice(-LINE_ARROWS).map(icon)} <span class="muted">${t("moves", dirs.length)}</span>`
      : html`<span class="muted">${t("howToTry")}</span>`,
  );
  const source = chancesAt(state) ?? adviser.advice ?? move;
  draw(part(root, "chances"), chances(source, { played: move?.played ?? played, press: true }));
  reveal(root, {
    verdict: !isLive,
    lineMoves: line,
    chances: !over && !isLive && (advises || line),
    noChances: isLive || (!advises && !over && now.ply > 0),
  });
  renderNote(root, state);
}
