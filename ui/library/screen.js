// My games and my records. The server searches, sorts and filters, and the page holds one page of
// them. The address says which, so Back returns to it.

import { Actions, toast } from "../actions.js";
import { get, Problem, request } from "../api.js";
import { button, field, find, sleep } from "../dom.js";
import { onKey } from "../input.js";
import { dialog, load } from "../load.js";
import { rename } from "../router.js";
import { t } from "../words.js";
import { deleteGames, forgetDeletions, lastDeleted, undoDeletion } from "./deletions.js";
import { buildLibrary, CHOICES, PAGE, RACES, render } from "./view.js";

/** A search starts when typing has paused for this long. */
const TYPING_MS = 200;

/** As `NewArchive::MAX_GAMES`. */
const MAX_EXPORTED = 500;

/** The address that was left last, and how far down it was. */
let left = { route: "", top: 0 };

/** @typedef {Record<string, string>} Filters */

/** Those that are set, and that the server knows. @param {URLSearchParams | FormData} values @returns {Filters} */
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

/** @param {Filters} filters @param {number} offset @param {AbortSignal} signal @returns {Promise<Pick<LibraryState, "filters" | "offset" | "list">>} */
async function fetchPage(filters, offset, signal) {
  const query = `${new URLSearchParams(filters)}&played=true&offset=${offset}&limit=${PAGE}`;
  /** @type {GameList} */
  const list = await get(`games?${query}`, signal);
  // The last games may have been deleted.
  const last = Math.max(0, Math.ceil(list.total / PAGE) - 1) * PAGE;
  return offset > last ? fetchPage(filters, last, signal) : { filters, offset, list };
}

/** @param {Filters} filters @param {number} offset @param {AbortSignal} signal @returns {Promise<Omit<LibraryState, "selected" | "deleted" | "showsFilters">>} */
async function fetchAll(filters, offset, signal) {
  const [page, stats, raceStats, races] = await Promise.all([
    fetchPage(filters, offset, signal),
    get("stats", signal),
    get("stats/races", signal),
    get(`races?limit=${RACES}`, signal),
  ]);
  return { ...page, stats, raceStats, races };
}

/** @param {string[]} games @param {AbortSignal} signal */
async function exportGames(games, signal) {
  if (games.length > MAX_EXPORTED) throw new Problem("tooManyToExport", MAX_EXPORTED);
  const { receive, save } = await load(() => import("../dialogs/saving.js"));
  const body = JSON.stringify({ games });
  const file = await receive(await request("archives", { method: "POST", body, signal }));
  if (await save(file, "zip", `tilefold-${games.length}-games.zip`)) toast(t("exported"));
}

/** @param {Visit} visit */
export async function open({ signal, show, query }) {
  const filters = filtersOf(query);
  const page = Math.min(Math.max(1, Math.floor(Number(query.get("page"))) || 1), 1e6);
  /** @type {LibraryState} */
  const state = {
    ...(await fetchAll(filters, (page - 1) * PAGE, signal)),
    showsFilters: Object.keys(filters).some((name) => name !== "search" && name !== "sort"),
    deleted: 0,
  };
  const root = buildLibrary();
  const form = /** @type {HTMLFormElement} */ (find(root, "form"));
  for (const [name, value] of Object.entries(filters)) field(form, name).value = value;

  function update(/** @type {Partial<LibraryState>} */ changes = {}) {
    if (signal.aborted) return;
    render(root, Object.assign(state, changes, { deleted: lastDeleted().length }));
    if (root.isConnected && location.hash !== `#/${routeOf(state)}`) rename(routeOf(state));
  }

  /** The filters and the page that were asked for last. An answer to anything else is dropped. */
  let wanted = { filters, offset: state.offset };
  /** @param {AbortSignal} signal @param {Partial<typeof wanted>} changes @param {typeof fetchPage} fetch */
  async function look(signal, changes, fetch = fetchPage) {
    const own = { ...wanted, ...changes };
    wanted = own;
    const found = await fetch(own.filters, own.offset, signal);
    if (wanted !== own) return;
    wanted.offset = found.offset;
    update(found);
  }

  const turn = (/** @type {number} */ by) => async (/** @type {AbortSignal} */ signal) => {
    await look(signal, { offset: Math.max(0, state.offset + by) });
    form.scrollIntoView();
    find(root, "[data-part=games]").focus({ preventScroll: true });
  };

  /** Shows what is left even if `work` stops halfway. @param {Promise<void>} work */
  async function change(work) {
    try {
      await work;
    } finally {
      update();
      await look(signal, {}, fetchAll);
    }
  }

  /** @param {Game[]} games @param {AbortSignal} signal */
  async function remove(games, signal) {
    // Only once a race has finished may its seed be seen.
    if (games.some(({ race, rights }) => race && !rights.seed)) {
      const { confirmed } = await dialog("dialog", signal);
      if (!(await confirmed(t("deleteRaceGame"), "delete"))) return;
    }
    const ids = games.map(({ id }) => id);
    await change(deleteGames(ids, signal, (id) => state.selected?.delete(id)));
    if (state.selected?.size === 0) update({ selected: undefined });
    button(root, "undo").focus({ preventScroll: true });
  }

  const chosen = () => filtersOf(new FormData(form));
  const selected = () => [...(state.selected?.values() ?? [])];
  const actions = new Actions(root, signal, {
    ...Object.fromEntries(
      Array.from({ length: PAGE }, (_, place) => [
        `delete${place}`,
        (/** @type {AbortSignal} */ signal) => remove([state.list.games[place]], signal),
      ]),
    ),
    previous: turn(-PAGE),
    next: turn(PAGE),
    async filter(signal) {
      // The filters may change again while their games are on the way.
      while (JSON.stringify(chosen()) !== JSON.stringify(state.filters)) {
        if (chosen().search !== state.filters.search) await sleep(TYPING_MS);
        await look(signal, { filters: chosen(), offset: 0 });
      }
    },
    showFilters: () => update({ showsFilters: !state.showsFilters }),
    clear() {
      form.reset();
      field(form, "search").focus();
      actions.run("filter");
    },
    select: () => update({ selected: state.selected ? undefined : new Map() }),
    selectPage() {
      const { games } = state.list;
      const all = games.every(({ id }) => state.selected?.has(id));
      for (const game of games)
        all ? state.selected?.delete(game.id) : state.selected?.set(game.id, game);
      update();
    },
    exportSelected: (signal) => exportGames([...(state.selected?.keys() ?? [])], signal),
    deleteSelected: (signal) => remove(selected(), signal),
    async undo(signal) {
      if (lastDeleted().length === 0) return update();
      await change(undoDeletion(signal));
      if (!state.deleted) find(root, "[data-part=games]").focus({ preventScroll: true });
    },
    dismiss() {
      forgetDeletions();
      update();
    },
    import: async () => (await load(() => import("../import/dialog.js"))).open(),
  });
  // Older WebKit sends a select no `input`.
  form.oninput = form.onchange = () => actions.run("filter");
  form.onsubmit = (event) => {
    event.preventDefault();
    actions.run("filter");
  };
  find(root, "[data-part=games]").onchange = ({ target }) => {
    const { value, checked } = /** @type {HTMLInputElement} */ (target);
    const game = state.list.games.find(({ id }) => id === value);
    game && checked ? state.selected?.set(value, game) : state.selected?.delete(value);
    update();
  };
  onKey(signal, (code, { key }) => {
    if (key === "/") field(form, "search").focus();
    else if (code === "Undo") actions.run("undo");
    else if (code === "Escape" && state.selected) actions.run("select");
    else return false;
    return true;
  });
  update();
  show(root, { tab: "library", actions });
  const main = find(document, "main");
  main.scrollTop = left.route === routeOf(state) ? left.top : 0;
  signal.addEventListener("abort", () => {
    left = { route: routeOf(state), top: main.scrollTop };
  });
}
