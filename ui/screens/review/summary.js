// The card about the whole game: its analysis, and lists of its mistakes, notes and splits.

import { button, fill, find, part, reveal } from "../../core/dom.js";
import { draw, html, icon, runs } from "../../core/markup.js";
import { joined, number, splitTime, t } from "../../core/words.js";
import { figureOf } from "../../parts/chances.js";
import { habitLink } from "../../parts/habit.js";
import { sentences } from "../../parts/sentences.js";
import { BOOKMARK, NOTE } from "../../parts/timeline-plot.js";
import { habitShown, hasTimes, picture } from "./position.js";

/** @type {ReviewList[]} */
const LISTS = ["mistakes", "notes", "splits"];

/** A game of random moves has thousands of mistakes. */
const MOST_MISTAKES = 100;

/** @typedef {import("./analysis.js").Findings} Findings */

export const summaryCard = () => html`
  <section class="card game-card" aria-label="${t("thisGame")}">
    <div class="stack" data-part="analysis"></div>
    <div data-part="gameHabit"></div>
    <div class="lists">${LISTS.map(
      (list) =>
        html`<button type="button" class="quiet" ${runs(["list", list])}>${t(`list_${list}`)}<small data-part="${list}Count"></small></button>`,
    )}</div>
    <div class="listed" data-part="mistakes" tabindex="0"></div>
    <div class="listed" data-part="notes" tabindex="0"></div>
    <div class="listed laps" data-part="laps" tabindex="0">
      <table class="splits" data-part="splitsTable">
        <thead><tr><th>${t("topTile")}</th><th>${t("move")}</th><th><span data-part="versusBest">${t("versusBest")}</span></th><th><span data-part="splitTimes">${t("time")}</span></th></tr></thead>
        <tbody data-part="splits"></tbody>
      </table>
      <p class="muted" data-part="aids"></p>
    </div>
  </section>
  <div class="strip" data-part="strip"></div>`;

/** @param {Findings} findings */
function overview({ review: { accuracy, turning_point, bad_luck }, isDraft }) {
  const figure = t("accuracy", accuracy.toFixed(1));
  return html`
    <div class="heading">
      <h2 data-part="${isDraft ? "draft" : "accuracy"}">${figure}</h2>
      ${isDraft && html`<small>${t("draftAnalysis")}</small>`}
      ${Boolean(turning_point) && html`<button type="button" class="quiet" ${runs(["toMove", turning_point ?? 0])}>${t("turned", turning_point ?? 0)}</button>`}
    </div>
    ${bad_luck && !isDraft && html`<p data-part="badLuck">${t("badLuck")}</p>`}`;
}

/** @param {Graded} move @param {string} look @param {Markup} inside */
function mistakeButton({ ply, played, best, grade }, look, inside) {
  const words = sentences(t("verdict", ply, t(played), t(`grade_${grade}`)), t("better", t(best)));
  return html`<li><button type="button" class="${look}" ${runs(["toMove", ply])} data-at="${ply - 1}" title="${words}">${inside}</button></li>`;
}

/** @param {Findings} findings */
function mistakeRows({ worstFirst }) {
  const row = (/** @type {Graded} */ move) => {
    const { ply, played, best, grade } = move;
    const [before, after] = [best, played].map((dir) => figureOf(move, dir));
    const inside = html`
      <b>${number(ply)}</b><span data-grade="${grade}">${icon(`arrow${played}`)}${t(`grade_${grade}`)}</span>
      <span>${before && `${before} → ${after}`}</span>`;
    return mistakeButton(move, "quiet mistake-row", inside);
  };
  const more = worstFirst.length - MOST_MISTAKES;
  return html`
    ${worstFirst.length > 0 ? html`<ol>${worstFirst.slice(0, MOST_MISTAKES).map(row)}</ol>` : html`<p>${t("noMistakes")}</p>`}
    ${more > 0 && html`<p class="muted">${t("moreMistakes", more)}</p>`}`;
}

/** On a phone the list is below the verdict, out of view. This one line of it stays in view. @param {Findings} findings */
function mistakeStrip({ worstFirst }) {
  if (worstFirst.length === 0) return html`<small>${t("noMistakes")}</small>`;
  const chip = (/** @type {Graded} */ move) =>
    mistakeButton(move, "", html`<span data-grade="${move.grade}">${number(move.ply)}</span>`);
  return html`<small>${t("list_mistakes")}</small><ol>${worstFirst.slice(0, MOST_MISTAKES).map(chip)}</ol>`;
}

/** @param {Api.MoveNote[]} notes @param {boolean} mayWrite */
function noteRows(notes, mayWrite) {
  const row = (/** @type {Api.MoveNote} */ { ply, text, bookmark }) => html`
    <li><button type="button" class="quiet note-row" ${runs(["seek", ply])} data-at="${ply}">
      <b>${number(ply)}</b>${picture(bookmark ? BOOKMARK : NOTE)}<span>${text || t("bookmark")}</span>
    </button></li>`;
  if (notes.length === 0)
    return html`<p class="muted">${t(mayWrite ? "howToNote" : "noNotes")}</p>`;
  return html`<ol>${notes.map(row)}</ol>`;
}

/** @param {ReviewState} state */
function splitRows({ splits, now }) {
  const row = (/** @type {(typeof splits.list)[number]} */ split) => html`
    <tr>
      <td><button type="button" class="chip number" data-exp="${split.exponent}" ${runs(["seek", split.ply])} title="${t("goToMove", split.ply)}">${2 ** split.exponent}</button></td>
      <td>${number(split.ply)}</td>
      ${now.origin === "bot" ? html`<td></td>` : splits.gap(split)}
      <td>${split.time ? splitTime(split.time) : hasTimes(now) && "–"}</td>
    </tr>`;
  return splits.worthShowing(now).map(row).reverse();
}

/** The parts that cost much to draw, with what each was drawn from. @type {WeakMap<Element, unknown>} */
const sources = new WeakMap();

/** @template T @param {Element} node @param {T | undefined} source @param {(source: T) => Markup} markup */
function drawIfChanged(node, source, markup) {
  if (sources.get(node) === source) return;
  sources.set(node, source);
  draw(node, source && markup(source));
}

/** @param {HTMLElement} root @param {ReviewState} state */
export function renderSummaryCard(root, state) {
  const { now, findings, progress, notes, shown, splits } = state;
  const chosen = state.list === "mistakes" && !findings ? undefined : state.list;
  const list = chosen ?? (findings ? "mistakes" : "splits");
  const bar = find(root, "progress");
  if (progress?.done) Object.assign(bar, { max: progress.total, value: progress.done });
  else bar.removeAttribute("value");

  drawIfChanged(part(root, "analysis"), findings, overview);
  drawIfChanged(part(root, "mistakes"), findings, mistakeRows);
  drawIfChanged(part(root, "strip"), findings, mistakeStrip);
  const habit = !habitShown(state) && state.habit;
  draw(part(root, "gameHabit"), habit && habitLink(now.id, habit));
  drawIfChanged(part(root, "notes"), notes.list, (all) => noteRows(all, now.rights.edit));
  if (list === "splits") draw(part(root, "splits"), splitRows(state));
  for (const name of LISTS) button(root, "list", name).ariaPressed = String(name === list);
  button(root, "list", "mistakes").hidden = !findings;
  for (const row of root.querySelectorAll("li > [aria-current]")) row.ariaCurrent = null;
  for (const row of root.querySelectorAll(`li > [data-at="${shown.ply}"]`))
    row.ariaCurrent = "true";

  const count = (/** @type {unknown[] | undefined} */ all) =>
    all?.length ? number(all.length) : "";
  const aids = joined(now.undos && t("undos", now.undos), now.hints && t("hints", now.hints));
  fill(root, {
    mistakesCount: count(findings?.mistakes),
    notesCount: count(notes.list),
    aids: aids || t("noAids"),
  });
  const isWhole = findings && !findings.isDraft && findings.review.moves.length >= now.ply;
  button(root, "analyse").classList.toggle("primary", !findings && !now.playing);
  reveal(root, {
    analysis: findings,
    strip: findings && !state.line,
    gameHabit: habit,
    analyse: now.ply > 0 && now.rights.analyse && !progress && !isWhole && !state.line,
    working: progress,
    mistake: findings?.mistakes.length && !progress && !state.line,
    mistakes: list === "mistakes",
    notes: list === "notes",
    laps: list === "splits",
    splitsTable: splits.worthShowing(now).length > 0,
  });
  // An empty column keeps its heading for a screen reader.
  const isCompared = hasTimes(now) && splits.comparison?.best_splits.length;
  part(root, "splitTimes").classList.toggle("unseen", !hasTimes(now));
  part(root, "versusBest").classList.toggle("unseen", !isCompared);
}
