// The card about the position on the board: its verdict, its four moves and its note.

import { button, field, fill, part, reveal } from "../../core/dom.js";
import { draw, html, icon, iconButton, textButton } from "../../core/markup.js";
import { joined, t } from "../../core/words.js";
import { chances } from "../../parts/chances.js";
import { momentCard } from "../../parts/habit.js";
import { isPoor, reasonOf, withShowMe } from "../../parts/reasons.js";
import { sentences } from "../../parts/sentences.js";
import { lengthOf, MAX_NOTE_CHARS } from "./notes.js";

/** A note's length shows from this share of its limit on. */
const NEARLY_FULL = 0.9;

/** How many of a line's last moves are shown. */
const LINE_ARROWS = 8;

/** @param {ReviewState} state */
export const positionOf = ({ line, shown }) => line?.frame ?? shown;

/** The final grade of the move that the game made from the position on the board. @param {ReviewState} state */
export function gradedAt({ findings, progress, shown, line }) {
  if (line?.dirs.length) return undefined;
  const stored = findings?.isDraft ? undefined : findings?.review.moves[shown.ply];
  return stored ?? progress?.graded.get(shown.ply + 1);
}

/**
 * The one verdict on that move: the analysis's, or else that of the advice whose numbers are shown.
 * @param {ReviewState} state
 * @returns {(Pick<Graded, "played" | "best" | "grade" | "lost"> & import("../../parts/reasons.js").Reasoned) | undefined}
 */
function judgedAt(state) {
  const [graded, { advice }, { played }] = [gradedAt(state), state.adviser, state];
  const outlook = played && advice?.moves[played];
  if (graded || !played || !outlook || advice.goal === "guess") return graded;
  return { ...outlook, played, best: advice.best };
}

/** The game's move from the position on the board, if it was poor. @param {ReviewState} state @returns {import("../../parts/reasons.js").Slip | undefined} */
export function slipAt(state) {
  const [move, { size, rules }] = [judgedAt(state), state.now];
  if (!move || !isPoor(move.grade) || state.line) return undefined;
  const { played: dir, best } = move;
  return { cells: state.shown.cells, size, rules, dir, best, reason: reasonOf(move, size, dir) };
}

/** What a clip or a picture of this position can carry. @param {ReviewState} state @returns {Coaching | undefined} */
export function coachingAt(state) {
  const slip = slipAt(state);
  return slip && { arrow: slip.best, caption: sentences(slip.reason, t("better", t(slip.best))) };
}

/** The game's habit, while its moment is what I came to see. @param {ReviewState} state */
export const habitShown = ({ habit, shown, line, momentAt }) =>
  !line && momentAt === shown.ply && habit?.ply === shown.ply + 1 && habit.cells === shown.cells
    ? habit
    : undefined;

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

/** The move that the board points out. @param {ReviewState} state */
export function arrowOf(state) {
  if (state.line) return (gradedAt(state) ?? state.adviser.advice)?.best;
  return habitShown(state)?.better ?? slipAt(state)?.best;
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
    <div class="line deeds" data-part="lineTools">
      ${textButton("leave", "backToGame", "primary")}${iconButton("takeBack", "undo", "undo")}
      ${iconButton("bestMove", "playBest", "hint")}${textButton("keep", "keepLine")}
    </div>
    <p class="tried" data-part="lineMoves"></p>
    <p class="reason" data-part="reason"></p>
    <div data-part="moment"></div>
    <div data-part="chances"></div>
    <small data-part="notGrade">${t("habitNotGrade")}</small>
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
  const [move, habit] = [judgedAt(state), habitShown(state)];
  if (line) return t("tryingFrom", line.at);
  if (habit) return t(`habit_${habit.name}`);
  if (move) {
    const words = [t("verdict", shown.ply + 1, t(move.played), t(`grade_${move.grade}`))];
    if (isPoor(move.grade)) words.push(t("better", t(move.best)));
    if (isPoor(move.grade) && move.lost) words.push(t("lost", Math.round(move.lost)));
    return sentences(...words);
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
  const [{ over }, move, dirs] = [positionOf(state), judgedAt(state), line?.dirs ?? []];
  const [advises, isLive] = [mayAdvise(state), following && now.playing && !now.over];
  const verdict = part(root, "verdict");
  verdict.ariaLive = running ? "off" : "polite";
  const habit = habitShown(state);
  verdict.dataset.grade = line || habit ? "" : (move?.grade ?? "");
  const withheld = now.rights.analyse ? "chancesAfterAnalysis" : "chancesAfterEnd";
  fill(root, { verdict: verdictOf(state), noChances: t(isLive ? "chancesNotLive" : withheld) });
  draw(
    part(root, "lineMoves"),
    dirs.length > 0
      ? html`${dirs.length > LINE_ARROWS && "…"}${dirs.slice(-LINE_ARROWS).map((dir) => icon(`arrow${dir}`))} <span class="muted">${t("moves", dirs.length)}</span>`
      : html`<span class="muted">${t("howToTry")}</span>`,
  );
  const source = gradedAt(state) ?? adviser.advice;
  draw(part(root, "chances"), chances(source, { played: move?.played ?? played, press: true }));
  const slip = slipAt(state);
  const reason = slip?.reason ?? reasonOf(adviser.advice, now.size, adviser.advice?.best);
  draw(part(root, "reason"), withShowMe(reason, slip));
  draw(part(root, "moment"), habit && momentCard(habit));
  button(root, "takeBack").ariaDisabled = String(dirs.length === 0);
  for (const name of ["bestMove", "keep"]) button(root, name).ariaDisabled = String(over);
  reveal(root, {
    lineTools: line,
    bestMove: advises,
    reason: advises && !over && !isLive && !habit,
    moment: habit,
    // A habit's move may cost little at once, so its grade may be good.
    notGrade: habit && move && !isPoor(move.grade),
    verdict: !isLive,
    lineMoves: line,
    chances: !over && !isLive && (advises || line),
    noChances: isLive || (!advises && !over && now.ply > 0),
  });
  renderNote(root, state);
}
