// My games and my bests. The server searches, sorts and filters, and the screen holds one page of
// games. The address names the filters and the page, so Back returns to them.

import { inBackground, retrying, toast } from "../../core/actions.js";
import { get, isAway, Problem, Refused, request } from "../../core/api.js";
import { button, field, find, part, sleep } from "../../core/dom.js";
import { load } from "../../core/load.js";
import { rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { isSite } from "../../core/site.js";
import { date, joined, kindOf, t } from "../../core/words.js";
import { analyseAll, renderAnalysing, stopAnalysing, watchAnalysing } from "./analysing.js";
import { bringBack, deleteGames, forgetDeletions, lastDeleted } from "./deletions.js";
import { buildLibrary, CHOICES, PAGE, RACES, render } from "./view.js";

/** A search starts when typing has paused for this long. */
const TYPING_MS = 200;

/** As `NewArchive::MAX_GAMES`. */
const MAX_EXPORTED = 500;

/** @type {Keys} */
const KEYS = { "/": "search", Undo: "undo" };
const SELECTING_KEYS = { ...KEYS, Escape: "select" };

/** The address that was left last, and how far down it was scrolled. */
let left = { route: "", top: 0 };

/** @typedef {Record<string, string>} Filters */

/** The filters that are set to a value that the server knows. @param {URLSearchParams | FormData} values @returns {Filters} */
function filtersOf(values) {
  const entries = ["search", ...Object.keys(CHOICES)].map((name) => [
    name,
    `${values.get(name) ?? ""}`.trim(),
  ]);
  return Object.fromEntries(
    entries.filter(([name, value]) => value && (CHOICES[name]?.includes(value) ?? true)),
  );
}

/** @param {LibraryState} state */
function routeOf({ filters, offset }) {
  const query = new URLSearchParams({
    ...filters,
    ...(offset && { page: `${offset / PAGE + 1}` }),
  });
  return `library?${query}`.replace(/\?$/, "");
}

/** @param {Filters} filters @param {number} offset @param {AbortSignal} signal @returns {Promise<Pick<LibraryState, "filters" | "offset" | "list" | "isPartial">>} */
async function fetchPage(filters, offset, signal) {
  const query = `${new URLSearchParams(filters)}&played=true&offset=${offset}&limit=${PAGE}`;
  /** @type {GameList} */
  const list = await get(`games?${query}`, signal);
  // The last games may have been deleted.
  const last = Math.max(0, Math.ceil(list.total / PAGE) - 1) * PAGE;
  if (offset > last) return fetchPage(filters, last, signal);
  return { filters, offset, list, isPartial: isAway && !isSite };
}

/** @param {Filters} filters @param {number} offset @param {AbortSignal} signal @returns {Promise<Omit<LibraryState, "selected" | "undoable" | "showsFilters">>} */
async function fetchAll(filters, offset, signal) {
  const [page, stats, raceStats, races, deleted] = await Promise.all([
    fetchPage(filters, offset, signal),
    get("stats", signal),
    get("stats/races", signal),
    get(`races?limit=${RACES}`, signal),
    get("me/deleted", signal),
  ]);
  return { ...page, stats, raceStats, races, deleted };
}

/** @param {string[]} games @param {AbortSignal} signal */
async function exportGames(games, signal) {
  if (games.length > MAX_EXPORTED) throw new Problem("tooManyToExport", MAX_EXPORTED);
  const { receive, save } = await load(import("../../dialogs/saving.js"));
  const body = JSON.stringify({ games, utc_offset: -new Date().getTimezoneOffset() });
  const file = await receive(await request("archives", { method: "POST", body, signal }));
  if (await save(file, "zip", `tilefold-${games.length}-games.zip`)) toast(t("exported"));
}

/** @param {unknown} error */
const isNoGame = (error) => error instanceof Refused && error.code === "not_found";

/** Those of the games that have been deleted. @param {string[]} games @param {AbortSignal} signal */
async function goneOf(games, signal) {
  /** @type {string[]} */
  const gone = [];
  for (const id of games)
    await get(`games/${id}`, signal).catch((error) =>
      isNoGame(error) ? gone.push(id) : Promise.reject(error),
    );
  return gone;
}

/** @param {Visit} visit */
export async function open(visit) {
  const filters = filtersOf(visit.query);
  const page = Math.min(Math.max(1, Math.floor(Number(visit.query.get("page"))) || 1), 1e6);
  new LibraryScreen(visit, {
    ...(await fetchAll(filters, (page - 1) * PAGE, visit.signal)),
    showsFilters: Object.keys(filters).some((name) => name !== "search" && name !== "sort"),
    undoable: [],
  });
}

/** @extends {Screen<ReturnType<typeof buildLibrary>, LibraryState>} */
class LibraryScreen extends Screen {
  /** @param {Visit} visit @param {LibraryState} state */
  constructor(visit, state) {
    super(visit, buildLibrary(), state, render);
    const { root, signal } = this;
    const form = /** @type {HTMLFormElement} */ (find(root, "form"));
    this.form = form;
    /** The filters and the page that were asked for last. An answer to anything else is dropped. */
    this.wanted = { filters: state.filters, offset: state.offset };
    for (const [name, value] of Object.entries(state.filters)) field(form, name).value = value;
    // Older WebKit sends a select no `input`.
    form.oninput = form.onchange = () => this.run("filter");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.run("filter");
    };
    part(root, "games").onchange = ({ target }) => {
      const { value, checked } = /** @type {HTMLInputElement} */ (target);
      this.tick(
        state.list.games.filter(({ id }) => id === value),
        checked,
      );
    };
    this.show(
      { tab: "library", keys: () => (state.selected ? SELECTING_KEYS : KEYS) },
      this.#actions(),
    );
    watchAnalysing(signal, () => renderAnalysing(root));
    const refresh = inBackground(signal, (own) => this.look(own, {}, fetchAll));
    addEventListener("tilefold-back", () => state.isPartial && refresh(), { signal });
    const main = find(document, "main");
    main.scrollTop = left.route === routeOf(state) ? left.top : 0;
    signal.addEventListener("abort", () => {
      left = { route: routeOf(state), top: main.scrollTop };
    });
  }

  react() {
    const route = routeOf(this.state);
    this.state.undoable = lastDeleted(this.state.deleted.games);
    if (this.root.isConnected && location.hash !== `#/${route}`) rename(route);
  }

  /** @param {Game[]} games @param {boolean} ticked */
  tick(games, ticked) {
    const { selected } = this.state;
    for (const game of games) ticked ? selected?.set(game.id, game) : selected?.delete(game.id);
    this.update();
  }

  /** @param {AbortSignal} signal @param {{filters?: Filters, offset?: number}} changes @param {typeof fetchPage} fetch */
  async look(signal, changes, fetch = fetchPage) {
    const own = { ...this.wanted, ...changes };
    this.wanted = own;
    const found = await fetch(own.filters, own.offset, signal);
    if (this.wanted !== own) return;
    own.offset = found.offset;
    this.update(found);
  }

  /** @param {number} by @param {AbortSignal} signal */
  async turn(by, signal) {
    await this.look(signal, { offset: Math.max(0, this.state.offset + by) });
    this.form.scrollIntoView();
    part(this.root, "games").focus({ preventScroll: true });
  }

  /** Shows the library as it is after `work`, even if that stops halfway. @param {Promise<void>} work */
  async refreshAfter(work) {
    try {
      await work;
    } finally {
      this.update();
      await this.look(this.signal, {}, fetchAll);
    }
  }

  /** A selected game may have been deleted on another device. @param {string[]} ids @param {AbortSignal} signal */
  async exportWhatIsLeft(ids, signal) {
    try {
      return await exportGames(ids, signal);
    } catch (error) {
      if (!isNoGame(error)) throw error;
    }
    const [{ selected }, gone] = [this.state, await goneOf(ids, signal)];
    const left = ids.filter((id) => !gone.includes(id));
    const names = gone
      .flatMap((id) => selected?.get(id) ?? [])
      .map((game) =>
        joined(game.title || kindOf(game), t("pointCount", game.score), date(game.played_at)),
      );
    if (left.length > 0) await exportGames(left, signal);
    for (const id of gone) selected?.delete(id);
    const { inform } = await load(import("../../parts/dialog.js"), signal);
    inform(t("exportedWithout"), [t("goneMeanwhile"), ...names]);
    await this.look(signal, {}, fetchAll);
  }

  /** Asks first if a game is out of view, or is in a race that is still on. @param {Game[]} games @param {AbortSignal} signal */
  async confirmDeletion(games, signal) {
    const shown = new Set(this.state.list.games.map(({ id }) => id));
    const unseen = games.filter(({ id }) => !shown.has(id)).length;
    const warnings = [
      unseen > 0 && t("deleteUnseen", unseen, games.length),
      // Only once a race has finished may its seed be seen.
      games.some(({ race, rights }) => race && !rights.seed) && t("deleteRaceGame"),
    ].filter(Boolean);
    if (warnings.length > 0) {
      const { confirmed } = await load(import("../../parts/dialog.js"), signal);
      if (!(await confirmed(warnings.join(" "), "delete"))) return;
    }
    // The deletion is an action of its own, so Retry repeats it for these games and asks nothing.
    if (games.length > 0) await this.run("deleteGames", games.map(({ id }) => id).join(" "));
  }

  /** @returns {Record<string, Action>} */
  #actions() {
    const { root, form, state } = this;
    const chosen = () => filtersOf(new FormData(form));
    const selected = () => [...(state.selected?.values() ?? [])];
    return {
      previous: (signal) => this.turn(-PAGE, signal),
      next: (signal) => this.turn(PAGE, signal),
      search: () => field(form, "search").focus(),
      filter: async (signal) => {
        // The filters may change again while their games are on the way.
        while (JSON.stringify(chosen()) !== JSON.stringify(state.filters)) {
          if (chosen().search !== state.filters.search) await sleep(TYPING_MS);
          await retrying(signal, () => this.look(signal, { filters: chosen(), offset: 0 }));
        }
      },
      showFilters: () => this.update({ showsFilters: !state.showsFilters }),
      clear: () => {
        form.reset();
        this.run("search");
        this.run("filter");
      },
      select: () => this.update({ selected: state.selected ? undefined : new Map() }),
      selectPage: () => {
        const { games } = state.list;
        this.tick(games, !games.every(({ id }) => state.selected?.has(id)));
      },
      exportSelected: (signal, ids) => this.exportWhatIsLeft(ids.split(" "), signal),
      delete: (signal, id) =>
        this.confirmDeletion(
          state.list.games.filter((game) => game.id === id),
          signal,
        ),
      analyseSelected: () => {
        analyseAll(selected().map(({ id }) => id));
        this.update({ selected: undefined });
        button(root, "stopAnalysing").focus({ preventScroll: true });
      },
      stopAnalysing,
      deleteSelected: (signal) => this.confirmDeletion(selected(), signal),
      deleteGames: async (signal, ids) => {
        await this.refreshAfter(
          deleteGames(ids.split(" "), signal, (id) => state.selected?.delete(id)),
        );
        if (state.selected?.size === 0) this.update({ selected: undefined });
        button(root, "undo").focus({ preventScroll: true });
      },
      undo: () => state.undoable.length > 0 && this.run("bringBack", state.undoable.join(" ")),
      bringBack: async (signal, ids) => {
        await this.refreshAfter(bringBack(ids.split(" "), signal));
        if (state.undoable.length === 0) part(root, "games").focus({ preventScroll: true });
      },
      dismiss: () => {
        forgetDeletions();
        this.update();
      },
      import: async (signal) =>
        (await load(import("../../dialogs/import/dialog.js"), signal)).open(),
    };
  }
}
