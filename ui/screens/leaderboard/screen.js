// A leaderboard: its choices, a page of rows with my own always in view, and my own ranked games.

import { get, request } from "../../core/api.js";
import { every, field, fill, find, part, reveal } from "../../core/dom.js";
import { addStyle, load } from "../../core/load.js";
import { build, draw, html, iconButton, options, textButton } from "../../core/markup.js";
import { rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { date, number, splitTime, t } from "../../core/words.js";
import { confirmed, labelled } from "../../parts/dialog.js";
import { leaderboardRoute, markOf, measureOf, nameOf } from "../../parts/race-labels.js";
import { lastKind, RULES, SIDES } from "../../parts/start.js";

addStyle("screens/leaderboard/style.css");

/** @typedef {Kind & {by: string, period: Api.LeaderboardPeriod}} Choice */
/** @typedef {{choice: Choice, offset: number, board: Api.Leaderboard}} State */

const PAGE = 50;
const REFRESH_MS = 10_000;
const PERIODS = /** @type {const} */ (["week", "month", "all"]);
const MEASURES = ["score", ...Array.from({ length: 9 }, (_, i) => String(512 * 2 ** i))];
const SIZES = SIDES.flatMap((rows) => SIDES.map((cols) => `${rows}x${cols}`));

/** @param {Word} word @param {string} name @param {[string, string][]} entries @param {string} chosen */
const menu = (word, name, entries, chosen) =>
  labelled(word, html`<select name="${name}">${options(entries, chosen)}</select>`);

/** @param {Choice} choice */
const markup = ({ rules, size, by, period }) => html`
  <div class="screen stack leaderboard">
    <div class="line"><h1 class="grow">${t("leaderboards")}</h1>${textButton("play", "playRanked", "primary")}</div>
    <form class="choices">
      ${menu(
        "rankBy",
        "by",
        [...new Set([...MEASURES, by])].map((by) => [by, measureOf(by)]),
        by,
      )}
      ${menu(
        "period",
        "period",
        PERIODS.map((name) => [name, t(`period_${name}`)]),
        period,
      )}
      ${menu(
        "rules",
        "rules",
        RULES.map((name) => [name, t(name)]),
        rules,
      )}
      ${menu(
        "size",
        "size",
        SIZES.map((size) => [size, size.replace("x", "×")]),
        size,
      )}
    </form>
    <p class="card muted" data-part="empty">${t("leaderboardEmpty")}</p>
    <div class="stack" data-part="everyone">
      <table class="ranking">
        <thead><tr><th>${t("rankColumn")}</th><th>${t("playerColumn")}</th><th>${t("score")}</th><th>${t("time")}</th><th><span class="unseen">${t("replay")}</span></th></tr></thead>
        <tbody data-part="rows"></tbody>
      </table>
      <div class="line">
        <p class="grow muted" role="status" data-part="count"></p>
        ${textButton("previous", "previousPage")}${textButton("next", "nextPage")}
      </div>
    </div>
    <section class="stack" data-part="own">
      <h2>${t("myRankedGames")}</h2>
      <table class="ranking">
        <thead><tr><th>${t("rankColumn")}</th><th>${t("dateColumn")}</th><th>${t("score")}</th><th>${t("time")}</th><th><span class="unseen">${t("replay")}</span></th></tr></thead>
        <tbody data-part="myGames"></tbody>
      </table>
    </section>
  </div>`;

/** The cells that follow the name. @param {Api.RankedResult} result @param {Markup} [more] */
const resultCells = ({ game, score, time }, more) => html`
  <td data-part="score">${number(score)}</td>
  <td data-part="time">${splitTime(time)}</td>
  <td><a href="#/g/${game}?watch">${t("replay")}</a>${more}</td>`;

/** @param {Api.LeaderboardRow} row */
const playerRow = (row) => html`
  <tr class="${row.mine && "mine"}">
    <td class="number" data-part="rank">${number(row.rank)}</td>
    <td><a href="#/player/${row.player}" data-part="name">${row.mine ? t("me", nameOf(row)) : nameOf(row)}</a> <small>${markOf(row.player)}</small></td>
    ${resultCells(row)}
  </tr>`;

/** @param {Api.RankedResult} result @param {number} i */
const gameRow = (result, i) => html`
  <tr>
    <td class="number">${i + 1}</td>
    <td>${date(new Date(result.ended_at).toISOString())}</td>
    ${resultCells(result, iconButton(["takeOff", result.game], "takeOff", "close", "quiet"))}
  </tr>`;

/** @param {{root: HTMLElement}} view @param {Readonly<State>} state */
function render({ root }, { choice, offset, board: { total, rows, my_games } }) {
  root.dataset.by = choice.by === "score" ? "score" : "time";
  // My row comes last in the answer, even if it belongs before the page.
  draw(part(root, "rows"), rows.toSorted((a, b) => a.rank - b.rank).map(playerRow));
  draw(part(root, "myGames"), my_games.map(gameRow));
  fill(root, {
    count:
      total > PAGE
        ? t("showing", offset + 1, Math.min(offset + PAGE, total), total)
        : t("entrants", total),
  });
  reveal(root, {
    empty: total === 0,
    everyone: total > 0,
    own: my_games.length > 0,
    previous: offset > 0,
    next: offset + PAGE < total,
  });
}

/** @param {Choice} choice @param {number} offset @param {AbortSignal} signal @returns {Promise<State>} */
async function fetchPage(choice, offset, signal) {
  const board = await get(`${leaderboardRoute(choice)}&offset=${offset}&limit=${PAGE}`, signal);
  return { choice, offset, board };
}

/** @param {Visit} visit */
export async function open(visit) {
  const { signal, query } = visit;
  const first = /** @type {Choice} */ ({
    ...lastKind(),
    by: "score",
    period: "all",
    ...Object.fromEntries(query),
  });
  const state = await fetchPage(first, 0, signal);
  const screen = new Screen(visit, { root: build(markup(first)) }, state, render);
  let wanted = { choice: first, offset: 0 };
  /** Of answers that cross, only the one to the last question is shown. @param {AbortSignal} signal */
  const show = async (signal, changes = {}) => {
    wanted = { ...wanted, ...changes };
    const asked = wanted;
    const page = await fetchPage(asked.choice, asked.offset, signal);
    if (asked === wanted) screen.update(page);
  };
  screen.show(
    { tab: "race" },
    {
      choose(signal, choice) {
        rename(leaderboardRoute(JSON.parse(choice)));
        return show(signal, { choice: JSON.parse(choice), offset: 0 });
      },
      previous: (signal) => show(signal, { offset: state.offset - PAGE }),
      next: (signal) => show(signal, { offset: state.offset + PAGE }),
      play: async (signal) =>
        (await load(import("../../dialogs/new-game.js"), signal)).open({
          ...state.choice,
          ranked: true,
        }),
      async takeOff(signal, game) {
        if (!(await confirmed(t("takeOffAbout"), "takeOff"))) return;
        await request(`leaderboard/games/${game}`, { method: "DELETE", signal });
        await show(signal);
      },
    },
  );
  find(screen.root, "form").onchange = () => {
    const value = (/** @type {string} */ name) => [name, field(screen.root, name).value];
    screen.run(
      "choose",
      JSON.stringify(Object.fromEntries(["rules", "size", "by", "period"].map(value))),
    );
  };
  every(REFRESH_MS, signal, () => document.hidden || show(signal));
}
