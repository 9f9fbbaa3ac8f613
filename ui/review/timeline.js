// The plot of the score under the slider, with its marks.

import { curve, percent } from "../game/plot.js";
import { html } from "../markup.js";

/** More marks than this would be one smear. */
const MOST_MARKS = 300;

/** @param {Timeline} timeline @param {Graded[]} mistakes */
export function plot({ scores, splits }, mistakes) {
  const [[, low], [length, high]] = [scores[0], scores[scores.length - 1]];
  const point = (/** @type {number} */ ply, /** @type {number} */ score) => [
    ply / (length || 1),
    (score - low) / (high - low || 1),
  ];
  const stride = Math.ceil(mistakes.length / MOST_MARKS);
  const lines = mistakes
    .filter((_, i) => i % stride === 0)
    .map(({ ply, grade }) => {
      const x = percent((ply - 1) / length);
      return html`<line class="${grade}" x1="${x}" x2="${x}" y1="0" y2="${grade === "blunder" ? "45%" : "25%"}"/>`;
    });
  const marks = splits.map(({ ply, score, exponent }) => {
    const [x, y] = point(ply, score);
    return html`<circle cx="${percent(x)}" cy="${percent(1 - y)}" r="4" data-exp="${exponent}"/>`;
  });
  const path = curve(scores.map(([ply, score]) => point(ply, score)));
  return html`
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"><path class="plot" d="${path}V1H0"/></svg>
    <svg aria-hidden="true">${lines}${marks}</svg>`;
}
