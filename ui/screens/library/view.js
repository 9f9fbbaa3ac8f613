// The library's markup, and drawing its state.

import { topOf } from "../../core/cells.js";
import { button, fill, part, reveal } from "../../core/dom.js";
import { addStyle, addWords } from "../../core/load.js";
import { build, chip, draw, html, iconButton, options, textButton } from "../../core/markup.js";
import { isSite } from "../../core/site.js";
import { date, duration, joined, kindOf, number, t } from "../../core/words.js";
import { bestsCard } from "../../parts/bests.js";
import { Board } from "../../parts/board.js";
import { raceEntry } from "../../parts/race-labels.js";
import { RULES, SIDES } from "../../parts/start.js";
import { analysingLine, renderAnalysing } from "./analysing.js";

addWords("library");
addStyle("screens/library/style.css");

export const PAGE = 24;
/** How many of the latest races are listed. */
export const RACES = 6;
/** The characters of a note that are shown before a word that was found in it. */
const LEAD = 10;

/** The values of each filter. Each list also starts with a choice that filters nothing. @type {Partial<Record<string, string[]>>} */
export const CHOICES = {
  sort: ["added", "oldest", "score", "top", "moves"],
  rules: [...RULES],
  size: SIDES.flatMap((rows) => SIDES.map((cols) => `${rows}x${cols}`)),
  status: ["unfinished", "won", "over"],
  origin: ["standard", "chosen_seed", "fork", "imported", "bot"],
};

/** @param {Word} name @param {Word} any The first choice. @param {(value: string) => string} label */
function filter(name, any, label = (value) => t(/** @type {Word} */ (value))) {
  /** @type {[string, string][]} */
  const entries = (CHOICES[name] ?? []).map((value) => [value, label(value)]);
  return html`<select name="${name}" aria-label="${t(name)}">${options([["", t(any)], ...entries])}</select>`;
}

export const buildLibrary = () => ({
  root: build(html`
    <div class="screen stack library">
      <div class="line heading">
        <h1 class="grow">${t("library")}</h1>
        <a class="button needs-server" href="#/progress">${t("progress")}</a>
        ${textButton("import", "import", "primary")}
      </div>
      <form class="stack" role="search" data-part="finding">
        <div class="line search-bar">
          <input type="search" name="search" maxlength="200" autocomplete="off" aria-label="${t("searchGames")}" title="${t("searchGames")}" placeholder="${t("searchPrompt")}">
          <button type="button" data-do="showFilters">${t("filters")}<span class="badge" data-part="filterCount"></span></button>
          ${textButton("select", "selectGames")}
        </div>
        <div class="line filters" data-part="filters">
          ${filter("sort", "sort_newest", (value) => t(/** @type {Word} */ (`sort_${value}`)))}
          ${filter("rules", "anyRules")}
          ${filter("size", "anySize", (value) => value.replace("x", "×"))}
          ${filter("status", "anyStatus")}
          ${filter("origin", "anyOrigin")}
        </div>
      </form>
      <p class="muted" role="status" data-part="partial"></p>
      <p class="error" data-part="damaged"></p>
      <ul class="cards" data-part="games" data-busy="filter" tabindex="-1" aria-label="${t("library")}"></ul>
      <div class="line">
        <p class="grow muted" role="status" data-part="count"></p>
        ${textButton("clear", "clearFilters")}${textButton("previous", "previousPage")}${textButton("next", "nextPage")}
      </div>
      <p class="muted" data-part="howToImport">${t("importAbout")}</p>
      <details class="deleted" data-part="recentlyDeleted">
        <summary data-part="deletedCount"></summary>
        <p class="muted">${t("deletedAbout")}</p>
        <ul class="cards" data-part="deletedGames"></ul>
      </details>
      <div class="stack" data-part="myBests">
        <h2>${t("myBests")}</h2>
        <ul class="cards" data-part="stats"></ul>
      </div>
      <div class="stack" data-part="racing">
        <div class="line"><h2 class="grow">${t("myRaces")}</h2><a href="#/races">${t("allRaces")}</a></div>
        <ul class="cards" data-part="raceStats"></ul>
        <ul class="cards" data-part="races"></ul>
      </div>
      <div class="bars">
        ${analysingLine()}
        <div class="card line" data-part="deletion">
          <p class="grow" role="status" data-part="deleted"></p>
          ${textButton("undo", "undo", "primary")}${iconButton("dismiss", "dismiss", "close", "quiet")}
        </div>
        <div class="card line" data-part="selection">
          <p class="grow" role="status" data-part="selected"></p>
          ${textButton("selectPage", "selectPage")}${textButton("analyseSelected", "analyse")}${textButton("exportSelected", "export")}${textButton("deleteSelected", "delete")}
        </div>
      </div>
    </div>`),
});

/** A note from just before what was searched for, with the words marked. @param {string} text */
function excerpt(text, search = "") {
  const words = search
    .toLowerCase()
    .split(/\s+/)
    .sort((a, b) => b.length - a.length);
  const places = [search.toLowerCase(), ...words].map((word) => text.toLowerCase().indexOf(word));
  const before = [...text.slice(0, places.find((place) => place >= 0) ?? 0)];
  const shown = text.slice(before.slice(0, -LEAD).join("").length);
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const parts = shown.split(new RegExp(`(${pattern})`, "i"));
  return html`${shown !== text && "…"}${parts.map((part, i) => (i % 2 ? html`<mark>${part}</mark>` : html`${part}`))}`;
}

/** @param {Game} game @param {LibraryState} state */
function entry(game, { list, selected, filters }) {
  const { id, parent } = game;
  const note = list.notes?.find(({ game }) => game === id);
  const name = joined(game.title, kindOf(game), `${t("score")} ${number(game.score)}`);
  const origin = game.race
    ? t(game.ranked ? "ranked" : "race")
    : game.origin !== "standard" && !parent && t(game.origin);
  return html`
    <li class="card entry">
      <div class="stage" data-size="${game.size}" data-cells="${game.cells}"></div>
      <div class="stack">
        ${game.title && html`<h2 dir="auto" data-part="title">${game.title}</h2>`}
        <div class="line"><strong class="number" data-part="score">${number(game.score)}</strong>${chip(topOf(game.cells))}</div>
        <p>${joined(kindOf(game), origin, game.won ? t("won") : game.over && t("over"))}</p>
        <p data-part="length">${joined(t("moves", game.ply), game.time > 0 && duration(game.time), game.undos > 0 && t("undos", game.undos))}</p>
        <p class="muted">${date(game.played_at)}</p>
        ${parent && html`<p><a href="#/g/${parent.game}/${parent.ply}">${t("forkedAt", parent.ply)}</a></p>`}
        ${note && html`<p class="found"><a href="#/g/${id}/${note.ply}">${t("noteAt", note.ply)}</a>${t("colon")}<bdi>${excerpt(note.text, filters.search)}</bdi></p>`}
        <div class="line" ${selected && "inert"}>
          ${game.race && html`<a class="button" href="#/r/${game.race}">${t(!game.ranked ? "race" : game.rights.seed ? "ranked" : "resume")}</a>`}
          ${game.rights.play && !game.over && !game.race && html`<a class="button" href="#/g/${id}">${t("resume")}</a>`}
          <a class="button" href="#/g/${id}/${game.ply}">${t("replay")}</a>
          ${game.rights.edit && iconButton(["delete", id], "delete", "bin", "quiet")}
        </div>
      </div>
      ${selected && html`<label class="pick"><input type="checkbox" value="${id}" aria-label="${name}"></label>`}
    </li>`;
}

/** @param {LibraryState["deleted"]["games"][number]} game */
const deletedEntry = (game) => html`
  <li class="card line">
    <p class="grow">
      <b dir="auto">${game.title || kindOf(game)}</b>
      <small>${joined(t("pointCount", game.score), t("moves", game.ply), date(game.played_at))}</small>
    </p>
    ${textButton(["bringBack", game.id], "bringBack")}
  </li>`;

/** @param {ReturnType<typeof buildLibrary>} view @param {Readonly<LibraryState>} state */
export function render({ root }, state) {
  const { filters, offset, list, stats, raceStats, races, selected, deleted, undoable } = state;
  const { total, games, damaged } = list;
  draw(
    part(root, "raceStats"),
    raceStats.map((stats) => bestsCard(stats, false)),
  );
  draw(part(root, "deletedGames"), deleted.games.map(deletedEntry));
  draw(part(root, "races"), races.races.map(raceEntry));
  draw(
    part(root, "stats"),
    stats.toSorted((a, b) => b.games - a.games).map((stats) => bestsCard(stats, !isSite)),
  );
  draw(
    part(root, "games"),
    games.map((game) => entry(game, state)),
  );
  for (const stage of /** @type {NodeListOf<HTMLElement>} */ (
    root.querySelectorAll(".stage:empty")
  ))
    new Board(stage, stage.dataset.size ?? "").show(stage.dataset.cells ?? "");
  for (const box of part(root, "games").querySelectorAll("input"))
    box.checked = Boolean(selected?.has(box.value));

  const set = Object.keys(filters);
  const filtered = set.some((name) => name !== "sort");
  fill(root, {
    count: total
      ? t("showing", offset + 1, offset + games.length, total)
      : t(filtered ? "noMatch" : "noGames"),
    partial: state.isPartial ? t("onlyOnDevice") : "",
    damaged: damaged.length > 0 ? t("damagedGames", damaged.join(", ")) : "",
    filterCount: `${set.filter((name) => name !== "search").length || ""}`,
    selected: t("selectedGames", selected?.size ?? 0),
    deletedCount: t("recentlyDeleted", deleted.games.length),
    deleted: t("deletedGames", undoable.length),
  });
  reveal(root, {
    filters: state.showsFilters,
    clear: filtered,
    finding: total > 0 || filtered || selected,
    howToImport: !filtered && total === 0,
    myBests: stats.length,
    racing: races.total,
    previous: offset > 0,
    next: offset + PAGE < total,
    selection: selected,
    recentlyDeleted: deleted.games.length,
    deletion: undoable.length,
  });
  renderAnalysing(root);
  button(root, "showFilters").ariaExpanded = `${state.showsFilters}`;
  button(root, "select").ariaPressed = `${Boolean(selected)}`;
  button(root, "exportSelected").dataset.arg = [...(selected?.keys() ?? [])].join(" ");
  for (const name of ["analyseSelected", "exportSelected", "deleteSelected"])
    button(root, name).ariaDisabled = `${!selected?.size}`;
}
