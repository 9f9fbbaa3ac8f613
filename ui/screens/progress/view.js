// The progress screen's markup, and drawing its figures.

import { field, fill, part, reveal } from "../../core/dom.js";
import { addStyle, addWords } from "../../core/load.js";
import { build, chip, draw, html, options } from "../../core/markup.js";
import { joined, kindOf, number, splitTime, t } from "../../core/words.js";
import { figure } from "../../parts/bests.js";
import { bars, overTime } from "./charts.js";

addWords("library");
addStyle("screens/progress/style.css");

/** The most rows in a list of tiles or of endings. */
const ROWS = 8;

/** So many of the furthest stages have a row of their own, however rare they are. */
const BEST_STAGES = 3;

/** @typedef {Api.PlayerProgress} Progress */

/**
 * @typedef {object} ProgressState
 * @property {Progress} progress
 * @property {{kind: string, imported: boolean}} shown What the figures are of. `kind` is a query, or empty for the commonest kind.
 * @property {ProgressState["shown"]} wanted What the player chose last.
 */

/** @param {Word} title @param {string} name */
const section = (title, name) =>
  html`<section class="card stack"><h2>${t(title)}</h2><div class="stack" data-part="${name}"></div></section>`;

export const buildProgress = () => ({
  root: build(html`
    <div class="screen stack progress">
      <h1>${t("progress")}</h1>
      <div class="line choices">
        <select name="kind" data-part="kinds" aria-label="${t("rulesAndSize")}"></select>
        <label class="line" data-part="switch"><input type="checkbox" role="switch" name="imported"><span data-part="countImported"></span></label>
      </div>
      <p class="muted" role="status" data-part="empty"></p>
      <div class="sections" data-part="sections">
        <dl class="card bests" data-part="figures"></dl>
        ${section("history", "scores")}${section("accuracyOverTime", "accuracies")}
        ${section("tilesReached", "reached")}${section("whereGamesEnd", "endings")}
        ${section("bestSplits", "splits")}
      </div>
    </div>`),
});

/** @param {Word} word @param {(string | number)[]} values */
const remark = (word, ...values) => html`<p class="muted">${t(word, ...values)}</p>`;

const points = (/** @type {number} */ value) => number(Math.round(value));
const percentage = (/** @type {number} */ value) => `${Number(value.toFixed(1))}%`;

/** @param {Progress} progress */
const figures = ({ games, average, best, best_unaided, accuracy }) => [
  figure("gameCount", number(games)),
  figure("averageScore", typeof average === "number" ? points(average) : "–"),
  figure("best", number(best)),
  figure("bestUnaided", number(best_unaided)),
  figure("meanAccuracy", typeof accuracy === "number" ? percentage(accuracy) : "–"),
];

/** @param {Progress} progress */
function accuracyPlot({ accuracies, analysed, games }) {
  if (analysed === 0) return remark("noneAnalysed");
  const least = Math.min(...accuracies.map(({ average }) => average));
  const low = Math.min(90, 10 * Math.floor(least / 10));
  return [
    overTime(accuracies, percentage, { low, high: 100 }),
    remark("analysedOf", analysed, games),
  ];
}

/** From the last tile that every game makes. @param {Progress} progress */
function reachedList({ reached }) {
  const always = reached.findLastIndex(({ games, of }) => games === of);
  const rows = reached.slice(Math.max(0, always)).slice(-ROWS);
  return [
    bars(rows.map(({ exponent, ...counts }) => ({ label: chip(exponent), ...counts }))),
    remark("reachedAbout"),
  ];
}

/** A stage is the largest tile, and the second if that is a quarter of it or more. @param {Progress} progress */
function endingList({ endings, finished }) {
  if (finished === 0) return remark("noneFinished");
  /** @type {Map<string, {label: Markup, games: number, of: number}>} */
  const stages = new Map();
  for (const { top, second, games } of endings) {
    const isNear = second >= top - 2;
    const key = `${top} ${isNear && second}`;
    const label = html`${chip(top)}${isNear && html` + ${chip(second)}`}`;
    stages.set(key, { label, games: games + (stages.get(key)?.games ?? 0), of: finished });
  }
  const commonest = [...stages.values()].sort((a, b) => b.games - a.games).slice(0, ROWS);
  const shown = [...commonest, ...[...stages.values()].slice(-BEST_STAGES)];
  const rows = [...stages.values()].filter((stage) => shown.includes(stage));
  const rest = finished - rows.reduce((sum, { games }) => sum + games, 0);
  if (rest > 0) rows.push({ label: html`${t("otherStages")}`, games: rest, of: finished });
  return [bars(rows, Math.max(rest, commonest[0].games) / finished), remark("endingsAbout")];
}

/** @param {Progress} progress */
function splitList({ best_splits, untimed }) {
  const row = (/** @type {Api.BestSplit} */ { exponent, time }) =>
    html`<div><dt>${chip(exponent)}</dt><dd>${splitTime(time)}</dd></div>`;
  return html`
    ${best_splits.length > 0 && html`<dl class="best-splits">${best_splits.slice(-ROWS).map(row)}</dl>`}
    ${untimed > 0 ? remark("stillTiming", untimed) : best_splits.length === 0 && remark("noSplits")}`;
}

/** @param {ReturnType<typeof buildProgress>} view @param {Readonly<ProgressState>} state */
export function render({ root }, { progress, wanted }) {
  const { games, kinds, imported, imported_of_kind, scores } = progress;
  const value = (/** @type {Kind} */ { rules, size }) => `rules=${rules}&size=${size}`;
  const listed = games > 0 ? kinds : [...kinds, progress];
  draw(
    part(root, "kinds"),
    options(listed.map((kind) => [value(kind), joined(kindOf(kind), t("games", kind.games))])),
  );
  field(root, "kind").value = value(progress);
  field(root, "imported").checked = wanted.imported;
  const couldCount = imported > 0 && !wanted.imported;
  fill(root, {
    countImported: imported_of_kind
      ? t("countImported", imported_of_kind)
      : t("countOtherImported"),
    empty: t(couldCount ? "onlyImported" : "noProgress"),
  });
  reveal(root, { kinds: kinds.length, switch: imported, empty: !games, sections: games });
  if (games === 0) return;
  draw(part(root, "figures"), figures(progress));
  draw(
    part(root, "scores"),
    scores.length > 0 ? overTime(scores, points, { hasBest: true }) : remark("noneFinished"),
  );
  draw(part(root, "accuracies"), accuracyPlot(progress));
  draw(part(root, "reached"), reachedList(progress));
  draw(part(root, "endings"), endingList(progress));
  draw(part(root, "splits"), splitList(progress));
}
