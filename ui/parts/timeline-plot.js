// What a timeline shows of a stretch of a game: its danger or its score, and its marks.

import { html } from "../core/markup.js";
import { curve, percent } from "./curve.js";

/** About one for every two pixels. More points or marks than this would be one smear. */
const COLUMNS = 500;

/** The share of the width that the name of a top tile needs. */
const LABEL_ROOM = 0.09;

export const BOOKMARK = "M6 3h12v18l-6-5-6 5z";
export const NOTE = "M4 4h16v12h-9l-5 5v-5H4z";

/**
 * @typedef {object} Plotted
 * @property {Api.Timeline["scores"]} [scores]
 * @property {Api.Timeline["scores"]} [steps] The score after every move of the stretch, if it is known.
 * @property {Api.Split[]} [splits]
 * @property {number[]} [danger] By ply. Danger is drawn in place of the scores.
 * @property {Graded[]} [mistakes] Worst first.
 * @property {number | null} [turn] The move at which the game turned.
 * @property {Api.MoveNote[]} [notes]
 */

/** @typedef {[from: number, to: number]} Stretch */

/** Points of ply and height. Each point is the worst of its column, so that no crisis is missed. @param {number[]} danger @param {Stretch} stretch */
function dangerPoints(danger, [from, to]) {
  const [stride, end] = [Math.ceil((to - from + 1) / COLUMNS), Math.min(to + 1, danger.length)];
  const points = [];
  for (let ply = from; ply < end; ply += stride) {
    const column = danger.slice(ply, Math.min(ply + stride, end));
    const height = Math.max(...column);
    points.push([ply, height]);
    if (column.length > 1 && ply + stride >= end) points.push([end - 1, height]);
  }
  return points;
}

/** The score between two known ones. @param {Api.Timeline["scores"]} scores @param {number} ply */
function scoreAt(scores, ply) {
  const next = scores.findIndex(([known]) => known >= ply);
  if (next <= 0) return scores.at(next)?.[1] ?? 0;
  const [[x0, y0], [x1, y1]] = [scores[next - 1], scores[next]];
  return y0 + ((y1 - y0) * (ply - x0)) / (x1 - x0);
}

/** @param {Api.Timeline["scores"]} scores @param {Stretch} stretch */
function scorePoints(scores, [from, to]) {
  const [low, high] = [scoreAt(scores, from), scoreAt(scores, to)];
  const within = scores.filter(([ply]) => ply > from && ply < to);
  return [[from, low], ...within, [to, high]].map(([ply, score]) => [
    ply,
    (score - low) / (high - low || 1),
  ]);
}

/** A score stays level until the next move, and then jumps. @param {Api.Timeline["scores"]} steps @param {Stretch} stretch */
function stepPoints(steps, [from, to]) {
  const within = steps.filter(([ply]) => ply >= from && ply <= to);
  const [low, high] = [within[0][1], within[within.length - 1][1]];
  const height = (/** @type {number} */ score) => (score - low) / (high - low || 1);
  return within.flatMap(([ply, score]) => [
    [ply, height(score)],
    [Math.min(ply + 1, to), height(score)],
  ]);
}

/** @param {Plotted} plotted @param {Stretch} stretch */
export function plot(plotted, stretch) {
  const { scores, steps, splits = [], danger, mistakes = [], turn, notes = [] } = plotted;
  const [from, to] = stretch;
  const share = (/** @type {number} */ ply) => (ply - from) / (to - from || 1);
  const x = (/** @type {number} */ ply) => percent(share(ply));
  const isIn = (/** @type {number} */ ply) => ply >= from && ply <= to;

  const rise = () => (steps ? stepPoints(steps, stretch) : scores && scorePoints(scores, stretch));
  const points = danger ? dangerPoints(danger, stretch) : rise();
  const path = points?.length && `${curve(points.map(([ply, y]) => [share(ply), y]))}V1H0Z`;
  const ticks = mistakes
    .filter(({ ply }) => isIn(ply - 1))
    .slice(0, COLUMNS)
    .reverse()
    .map(
      ({ ply, grade }) =>
        html`<line class="${grade}" x1="${x(ply - 1)}" x2="${x(ply - 1)}" y1="0" y2="${grade === "blunder" ? "26%" : "14%"}"/>`,
    );
  const tops = splits.filter(({ ply }) => isIn(ply));
  let labelled = Infinity;
  const tiles = tops.reverse().map(({ ply, exponent }) => {
    const fits = labelled - share(ply) >= LABEL_ROOM && share(ply) >= LABEL_ROOM / 2;
    if (fits) labelled = share(ply);
    return html`<circle cx="${x(ply)}" cy="100%" r="4" data-exp="${exponent}"/>
      ${fits && html`<text x="${x(ply)}" y="100%" dx="-5" dy="-5">${2 ** exponent}</text>`}`;
  });
  const pins = notes
    .filter(({ ply }) => isIn(ply))
    .map(
      ({ ply, bookmark }) =>
        html`<svg class="pin" x="${x(ply)}" y="30%"><path transform="scale(.7) translate(-12)" d="${bookmark ? BOOKMARK : NOTE}"/></svg>`,
    );
  const turned = Boolean(turn) && isIn(Number(turn) - 1) && x(Number(turn) - 1);
  return html`
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      ${(path && html`<path class="${danger ? "danger" : "plot"}" d="${path}"/>`) || ""}
    </svg>
    <svg aria-hidden="true">
      ${turned && html`<line class="turn" x1="${turned}" x2="${turned}" y1="0" y2="100%"/>`}
      ${ticks}${tiles}${pins}
    </svg>`;
}
