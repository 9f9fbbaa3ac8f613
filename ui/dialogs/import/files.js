// Importing files, one or a whole folder of them, and telling what became of each.

import { toast } from "../../core/actions.js";
import { explain, Problem, Refused, request } from "../../core/api.js";
import { button, fill, find, sleep } from "../../core/dom.js";
import { addStyle, addWords } from "../../core/load.js";
import { html } from "../../core/markup.js";
import { go } from "../../core/router.js";
import { joined, t } from "../../core/words.js";
import { frame, inform, openDialog } from "../../parts/dialog.js";
import { MAX_FILES } from "./folders.js";

addWords("library");
addStyle("dialogs/import/style.css");

/** The server has the same limit, but may close the connection before the page has heard why. */
const MAX_FILE_MIB = 128;

/** A server takes five new games a second from one address. */
const PACE_MS = 250;

/** @typedef {{name: string, size: number, read: () => Promise<ArrayBuffer>}} Source `name` has its folders. */
/** @typedef {{name: string, game?: Api.Imported, error?: string}} Outcome */

/** @param {BodyInit} body @param {AbortSignal} signal @param {string} [file] Its name. @returns {Promise<Api.Imported>} */
export async function upload(body, signal, file) {
  const query = new URLSearchParams({ by_tiles: "true", ...(file && { file }) });
  for (; ; await sleep(PACE_MS)) {
    try {
      return await (await request(`replays?${query}`, { method: "POST", body, signal })).json();
    } catch (error) {
      if (!(error instanceof Refused && error.code === "too_fast")) throw error;
    }
  }
}

/** @param {Source} file @param {AbortSignal} signal */
async function importOne({ name, size, read }, signal) {
  if (name.endsWith(".backup")) throw new Problem("isBackup");
  if (size > MAX_FILE_MIB * 2 ** 20) {
    const params = { mib: MAX_FILE_MIB };
    throw new Refused({ code: "too_large", reason: "file_too_large", params });
  }
  const body = await read().catch((error) => {
    throw error instanceof DOMException ? new Problem("reason_cannot_read") : error;
  });
  return upload(body, signal, name.split(/[/\\]/).pop());
}

/** Whether the files that follow would fail in the same way. @param {unknown} error */
const stopsAll = (error) =>
  error instanceof Refused &&
  (["unreachable", "storage"].includes(error.code) || error.reason === "quota_full");

/** A bare position opens for play, and a game with moves as a replay. @param {Game} game */
const routeOf = ({ id, ply }) => (ply ? `g/${id}/${ply}` : `g/${id}`);

/** @param {Api.Imported} game */
export async function showImported(game) {
  await go(routeOf(game));
  toast(t(game.already_here ? "wasHere" : "importedOne"));
}

/** @param {Outcome[]} outcomes */
function sorted(outcomes) {
  return {
    failed: outcomes.filter(({ error }) => error),
    added: outcomes.filter(({ game }) => game && !game.already_here),
    known: outcomes.filter(({ game }) => game?.already_here),
  };
}

/** @param {Outcome[]} outcomes */
function summary(outcomes) {
  const { added, known, failed } = sorted(outcomes);
  return [
    t("countAdded", added.length),
    known.length > 0 && t("countKnown", known.length),
    failed.length > 0 && t("countFailed", failed.length),
  ]
    .filter(Boolean)
    .join(t("comma"));
}

/** @param {Outcome[]} outcomes @param {number} left The files that were not tried. */
function report(outcomes, left) {
  const { added, known, failed } = sorted(outcomes);
  const line = (/** @type {Outcome} */ { name, game, error }) =>
    game
      ? html`<li><a href="#/${routeOf(game)}"><bdi>${name}</bdi></a> <small>${joined(t("moves", game.ply), t("pointCount", game.score))}</small></li>`
      : html`<li><bdi>${name}</bdi>${t("colon")}<span class="error">${error}</span></li>`;
  const group = (/** @type {Word} */ word, /** @type {Outcome[]} */ files) =>
    files.length > 0 &&
    html`<details class="outcomes" data-part="${word}" ${(files === failed || outcomes.length <= 10) && "open"}>
      <summary>${t(word, files.length)}</summary><ul>${files.map(line)}</ul></details>`;
  const body = html`
    <p data-part="summary">${summary(outcomes)}</p>
    ${left > 0 && html`<p>${t("filesLeft", left)}</p>`}
    ${group("listFailed", failed)}${group("listAdded", added)}${group("listKnown", known)}`;
  openDialog(frame(t(failed.length + left > 0 ? "importTrouble" : "importDone"), body));
}

/** One bad file does not stop the others. Closing the dialog stops them all. @param {Source[]} files */
async function importMany(files) {
  const body = html`
    <progress max="${files.length}" value="0" aria-label="${t("importingFiles", files.length)}"></progress>
    <p data-part="summary"></p><p class="muted current" data-part="current"></p>`;
  const { dialog, signal, close } = openDialog(frame(t("importingFiles", files.length), body));
  button(dialog, "close").textContent = t("stopImport");
  /** @type {Outcome[]} */
  const outcomes = [];
  for (const file of files) {
    fill(dialog, { summary: summary(outcomes), current: file.name });
    find(dialog, "progress").setAttribute("value", `${outcomes.length}`);
    try {
      outcomes.push({ name: file.name, game: await importOne(file, signal) });
    } catch (error) {
      if (!signal.aborted) outcomes.push({ name: file.name, error: explain(error) });
      if (signal.aborted || stopsAll(error)) break;
    }
  }
  close();
  const games = outcomes.flatMap(({ game }) => game ?? []);
  if (games.length > 0) {
    const isOne = games.every(({ id }) => id === games[0].id);
    // The report must not wait for a screen that an outage holds up.
    const shown = go(isOne ? routeOf(games[0]) : "library?sort=added");
    await Promise.race([shown, sleep(PACE_MS * 4)]);
  }
  report(outcomes, files.length - outcomes.length);
}

/** @param {Source[]} files @param {AbortSignal} signal */
export async function importFiles(files, signal) {
  if (files.length === 0) throw new Problem("noFiles");
  if (files.length > MAX_FILES)
    throw new Refused({
      code: "too_large",
      reason: "too_many_files",
      params: { limit: MAX_FILES },
    });
  if (files.length > 1) return importMany(files);
  const dismiss = toast(t("importing", files[0].name));
  try {
    await showImported(await importOne(files[0], signal));
  } catch (error) {
    signal.throwIfAborted();
    inform(t("importFailed"), [files[0].name + t("colon") + explain(error)]);
  } finally {
    dismiss();
  }
}
