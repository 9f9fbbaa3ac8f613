// Plots over time, and lists of bars.

import { html } from "../../core/markup.js";
import { joined, t } from "../../core/words.js";
import { curve, percent } from "../../parts/curve.js";

/** The line of the average goes through the mean of this many points. */
const SMOOTHED = 8;

/** @param {string} time */
const day = (time) =>
  new Date(time).toLocaleDateString(document.documentElement.lang, { dateStyle: "medium" });

/** Rounds up to a number whose half is round too, for the top of a scale. @param {number} value */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((step) => step * unit >= value) ?? 10);
}

/** @param {Api.Period[]} periods */
function mean(periods) {
  const sum = (/** @type {(period: Api.Period) => number} */ value) =>
    periods.reduce((sum, period) => sum + value(period), 0);
  return sum(({ average, games }) => average * games) / sum(({ games }) => games);
}

/**
 * The games run from left to right in the order of play.
 * @param {Api.Period[]} periods At least one.
 * @param {(value: number) => string} label
 * @param {{low?: number, high?: number, hasBest?: boolean}} scale
 */
export function overTime(periods, label, { low = 0, high = undefined, hasBest = false }) {
  const [first, last] = [periods[0], periods[periods.length - 1]];
  const top = high ?? roundUp(last.best);
  const x = (/** @type {number} */ i) => (periods.length > 1 ? i / (periods.length - 1) : 0.5);
  const y = (/** @type {number} */ value) => (value - low) / (top - low);
  const averages = periods.map((_, i) => mean(periods.slice(Math.max(0, i + 1 - SMOOTHED), i + 1)));
  const steps = periods.flatMap(({ best }, i) => [
    [x(i), y(periods[i - 1]?.best ?? best)],
    [x(i), y(best)],
  ]);
  const [from, to] = [
    averages[Math.min(SMOOTHED, averages.length) - 1],
    averages[averages.length - 1],
  ];
  const dot = (
    /** @type {Api.Period} */ { until, games, average },
    /** @type {number} */ i,
  ) => html`
    <circle cx="${percent(x(i))}" cy="${percent(1 - y(average))}" r="3.5"><title>${joined(day(until), games > 1 && t("games", games), label(average))}</title></circle>`;
  return html`
    <div class="over-time">
      <div class="scale muted" aria-hidden="true">${[top, (top + low) / 2, low].map((value) => html`<span>${label(value)}</span>`)}</div>
      <svg role="img" aria-label="${t("averageWent", label(from), label(to))}">
        ${["0%", "50%", "100%"].map((at) => html`<line x2="100%" y1="${at}" y2="${at}"/>`)}
        ${periods.map(dot)}
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" overflow="visible">
          ${hasBest && html`<path class="best" d="${curve(steps)}"/>`}
          <path d="${curve(averages.map((value, i) => [x(i), y(value)]))}"/>
        </svg>
      </svg>
      <div class="days muted"><span>${day(first.until)}</span><span>${day(last.until) !== day(first.until) && day(last.until)}</span></div>
    </div>
    <p class="legend muted">
      <span data-mark="dot">${t(last.games > 1 ? "dotIsPeriod" : "dotIsGame", last.games)}</span>
      <span data-mark="average">${t("recentAverage")}</span>
      ${hasBest && html`<span data-mark="best">${t("best")}</span>`}
    </p>`;
}

/** A percentage that reads 0% or 100% only if it is exactly that. @param {number} part @param {number} whole */
export const share = (part, whole) =>
  `${part === 0 || part === whole ? (100 * part) / whole : Math.min(99, Math.round((100 * part) / whole)) || "<1"}%`;

/** @param {{label: Markup, games: number, of: number}[]} rows @param {number} full The share that fills a bar. */
export const bars = (rows, full = 1) => html`
  <table class="shares">${rows.map(
    ({ label, games, of }) => html`
      <tr>
        <th scope="row">${label}</th>
        <td class="length"><svg aria-hidden="true"><rect width="${percent(games / of / full)}" height="100%" rx="3"/></svg></td>
        <td>${share(games, of)}</td>
        <td class="muted">${t("partOf", games, of)}</td>
      </tr>`,
  )}</table>`;
