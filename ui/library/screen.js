// My games and my records. The server sorts and filters, and the page holds one page of them.

import { Actions } from "../actions.js";
import { get, request } from "../api.js";
import { desktop } from "../desktop.js";
import { field, find } from "../dom.js";
import { importFiles } from "../imports.js";
import { dialog, load } from "../load.js";
import { t } from "../words.js";
import { buildLibrary, PAGE, RACES, render } from "./view.js";

/** @param {Record<string, string>} filters @param {number} offset @param {AbortSignal} signal @returns {Promise<Omit<LibraryState, "stats" | "raceStats" | "races">>} */
async function fetchPage(filters, offset, signal) {
  const query = `${new URLSearchParams(filters)}&played=true&offset=${offset}&limit=${PAGE}`;
  /** @type {GameList} */
  const list = await get(`games?${query}`, signal);
  // The last game of the last page may have been deleted.
  const beyond = list.games.length === 0 && offset > 0;
  return beyond ? fetchPage(filters, offset - PAGE, signal) : { filters, offset, list };
}

/** @param {Record<string, string>} filters @param {number} offset @param {AbortSignal} signal @returns {Promise<LibraryState>} */
async function fetchAll(filters, offset, signal) {
  const [page, stats, raceStats, races] = await Promise.all([
    fetchPage(filters, offset, signal),
    get("stats", signal),
    get("stats/races", signal),
    get(`races?limit=${RACES}`, signal),
  ]);
  return { ...page, stats, raceStats, races };
}

/** @param {Visit} visit */
export async function open({ signal, show }) {
  const state = await fetchAll({}, 0, signal);
  const root = buildLibrary();
  const [form, files] = [/** @type {HTMLFormElement} */ (find(root, "form")), field(root, "files")];
  const update = (/** @type {Partial<LibraryState>} */ changes) =>
    render(root, Object.assign(state, changes));
  const chosen = () =>
    Object.fromEntries(
      [...new FormData(form)].flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])),
    );
  const turn = (/** @type {number} */ by) => async (/** @type {AbortSignal} */ signal) => {
    update(await fetchPage(state.filters, state.offset + by, signal));
    form.scrollIntoView();
  };
  const remove = (/** @type {number} */ place) => async (/** @type {AbortSignal} */ signal) => {
    const { id, score } = state.list.games[place];
    const { confirmed } = await dialog("dialog", signal);
    if (!(await confirmed(t("deleteGame", score), "delete"))) return;
    await request(`games/${id}`, { method: "DELETE", signal });
    update(await fetchAll(state.filters, state.offset, signal));
  };

  const actions = new Actions(root, signal, {
    ...Object.fromEntries(Array.from({ length: PAGE }, (_, i) => [`delete${i}`, remove(i)])),
    previous: turn(-PAGE),
    next: turn(PAGE),
    async filter(signal) {
      // The filters may change again while their games are on the way.
      while (JSON.stringify(chosen()) !== JSON.stringify(state.filters))
        update(await fetchPage(chosen(), 0, signal));
    },
    async import() {
      if (desktop) await (await load(() => import("../app/files.js"))).openFiles();
      else files.click();
    },
    async files(signal) {
      await importFiles([...(files.files ?? [])], signal).finally(() => {
        files.value = "";
      });
    },
  });
  form.onchange = () => actions.run("filter");
  files.onchange = () => actions.run("files");
  render(root, state);
  show(root, { tab: "library", actions });
}
