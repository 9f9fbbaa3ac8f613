// The library's markup, and drawing its state.

import { Board, topOf } from "../board.js";
import { fill, part, reveal } from "../dom.js";
import { curve, percent } from "../game/plot.js";
import { canWin, RULES, SIDES } from "../game/start.js";
import { addStyle } from "../load.js";
import { build, chip, draw, html, iconButton, options, textButton } from "../markup.js";
import { raceEntry } from "../race/labels.js";
import { date, joined, kindOf, number, t } from "../words.js";

addStyle("library/style.css");

export const PAGE = 24;
/** How many of the latest races are listed. */
export const RACES = 6;

/** @param {string} name @param {Word} word @param {Word} any The choice that filters nothing. @param {[string, string][]} entries */
const filter = (name, word, any, entries) =>
  html`<select name="${name}" aria-label="${t(word)}">${options([["", t(any)], ...entries])}</select>`;

/** @param {readonly Word[]} words @returns {[string, string][]} */
const named = (words) => words.map((word) => [word, t(word)]);

/** @type {[string, string][]} */
const SIZES = SIDES.flatMap((rows) =>
  SIDES.map((cols) => /** @type {[string, string]} */ ([`${rows}x${cols}`, `${rows}×${cols}`])),
);

export const buildLibrary = () =>
  build(html`
    <div class="screen stack">
      <div class="line">
        <h1 class="grow">${t("library")}</h1>
        ${textButton("import", "import", "primary")}
        <input type="file" name="files" multiple hidden>
      </div>
      <p class="muted">${t("importAbout")}</p>
      <ul class="cards" data-part="stats"></ul>
      <form class="line filters">
        ${filter("sort", "sort", "newest", [
          ["oldest", t("oldest")],
          ["score", t("byScore")],
          ["top", t("byTop")],
          ["moves", t("byMoves")],
        ])}
        ${filter("rules", "rules", "anyRules", named(RULES))}
        ${filter("size", "size", "anySize", SIZES)}
        ${filter("status", "status", "anyStatus", named(["unfinished", "won", "over"]))}
        ${filter("origin", "origin", "anyOrigin", named(["standard", "chosen_seed", "fork", "imported", "bot"]))}
      </form>
      <p class="error" data-part="damaged"></p>
      <ul class="cards" data-part="games"></ul>
      <div class="line">
        <p class="grow muted" role="status" data-part="count"></p>
        ${textButton("previous", "previousPage")}${textButton("next", "nextPage")}
      </div>
      <div class="stack" data-part="racing">
        <div class="line"><h2 class="grow">${t("myRaces")}</h2><a href="#/races">${t("allRaces")}</a></div>
        <ul class="cards" data-part="raceStats"></ul>
        <ul class="cards" data-part="races"></ul>
      </div>
    </div>`);

/** @param {Stats} stats */
function history({ scores, best }) {
  const last = scores.length - 1;
  const points = scores.map(([, score], i) => [i / last, Number(score) / (best || 1)]);
  return html`
    <svg class="history" role="img" aria-label="${t("history")}">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" overflow="visible" aria-hidden="true"><path d="${curve(points)}"/></svg>
      ${points.map(([x, y]) => html`<circle cx="${percent(x)}" cy="${percent(1 - y)}" r="${last < 40 ? 2.5 : 1}"/>`)}
    </svg>`;
}

/** @param {Stats} stats */
function statsCard(stats) {
  const figure = (/** @type {Word} */ word, /** @type {string} */ value) =>
    html`<div><dt>${t(word)}</dt><dd class="number">${value}</dd></div>`;
  const wins =
    stats.decided && canWin(stats) ? `${Math.round((100 * stats.wins) / stats.decided)}%` : "–";
  return html`
    <li class="card stack">
      <h2>${joined(kindOf(stats), t("games", stats.games))}</h2>
      <dl class="records">
        ${figure("best", number(stats.best))}${figure("bestUnaided", number(stats.best_unaided))}${figure("winRate", wins)}
      </dl>
      ${stats.scores.length > 1 && history(stats)}
    </li>`;
}

/** @param {Game} game @param {number} place */
const entry = (game, place) => html`
  <li class="card entry">
    <div class="stage" data-size="${game.size}" data-cells="${game.cells}"></div>
    <div class="stack">
      <div class="line"><strong class="number" data-part="score">${number(game.score)}</strong>${chip(topOf(game.cells))}</div>
      <p>${joined(kindOf(game), game.race ? t("race") : game.origin !== "standard" && t(game.origin), game.won ? t("won") : game.over && t("over"))}</p>
      <p class="muted">${joined(date(game.played_at), t("undos", game.undos))}</p>
      <div class="line">
        ${game.race && html`<a class="button" href="#/r/${game.race}">${t("race")}</a>`}
        ${game.rights.play && !game.over && !game.race && html`<a class="button" href="#/g/${game.id}">${t("resume")}</a>`}
        <a class="button" href="#/g/${game.id}/${game.ply}">${t("replay")}</a>
        ${game.rights.edit && iconButton(`delete${place}`, "delete", "bin", "quiet")}
      </div>
    </div>
  </li>`;

/** @param {HTMLElement} root @param {LibraryState} state */
export function render(root, { filters, offset, list, stats, raceStats, races }) {
  const { total, games, damaged } = list;
  draw(part(root, "raceStats"), raceStats.map(statsCard));
  draw(part(root, "races"), races.races.map(raceEntry));
  draw(part(root, "stats"), stats.toSorted((a, b) => b.games - a.games).map(statsCard));
  draw(part(root, "games"), games.map(entry));
  for (const stage of /** @type {NodeListOf<HTMLElement>} */ (
    root.querySelectorAll(".stage:empty")
  ))
    new Board(stage, stage.dataset.size ?? "").show(stage.dataset.cells ?? "");
  const filtered = Object.keys(filters).some((name) => name !== "sort");
  fill(root, {
    count: total
      ? t("showing", offset + 1, offset + games.length, total)
      : t(filtered ? "noMatch" : "noGames"),
    damaged: damaged.length > 0 ? t("damagedGames", damaged.join(", ")) : "",
  });
  reveal(root, { racing: races.total, previous: offset > 0, next: offset + PAGE < total });
}
