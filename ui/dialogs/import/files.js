// Importing files, one or a whole folder of them, and telling what became of each.

import { toast } from "../../core/actions.js";
import { explain, Problem, Refused, request } from "../../core/api.js";
import { button, fill, find, sleep } from "../../core/dom.js";
import { addStyle, addWords } from "../../core/load.js";
import { html } from "../../core/markup.js";
import { go } from "../../core/router.js";
import { joined, t } from "../../core/words.js";
import { frame, inform, openDialog } from "../../parts/dialog.js";
import { isArchive, isPicture, Opener, startOf } from "../../parts/opener.js";
import { showScreenshot } from "../../parts/screenshot.js";
import { MAX_FILES } from "./folders.js";

addWords("library");
addStyle("dialogs/import/style.css");

/** The server has the same limit, but may close the connection before the page has heard why. */
const MAX_FILE_MIB = 128;

/** As the typed reader's `MAX_BYTES`. */
const MAX_TYPED_BYTES = 32 * 2 ** 10;

/** A server takes five new games a second from one address. */
const PACE_MS = 250;

/** @typedef {{name: string, size: number, read: () => Promise<ArrayBuffer>, isPacked?: boolean}} Source `name` has its folders. */
/** @typedef {{name: string, game?: Api.Imported, board?: Api.Preview, error?: string}} Outcome A `board` was not stored. */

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

/** @param {Source} file */
async function bytesOf({ name, size, read }) {
  if (name.endsWith(".backup")) throw new Problem("isBackup");
  if (size > MAX_FILE_MIB * 2 ** 20) {
    const params = { mib: MAX_FILE_MIB };
    throw new Refused({ code: "too_large", reason: "file_too_large", params });
  }
  return read().catch((error) => {
    throw error instanceof DOMException ? new Problem("reason_cannot_read") : error;
  });
}

/** The board, if the file is a typed one. A stray text may be that by chance. @param {ArrayBuffer} body @param {AbortSignal} signal */
async function typedBoardIn(body, signal) {
  if (body.byteLength > MAX_TYPED_BYTES || /^\x89TFOLD|\{/.test(startOf(body))) return undefined;
  /** @type {Api.Preview} */
  const found = await (await request("replays/preview", { method: "POST", body, signal })).json();
  return found.ply === 0 ? found : undefined;
}

/** @param {string} name @param {ArrayBuffer} body @param {AbortSignal} signal @returns {Promise<Outcome>} */
async function importOne(name, body, signal) {
  if (isPicture(body)) throw new Problem("isPicture");
  const board = await typedBoardIn(body, signal);
  if (board) return { name, board };
  return { name, game: await upload(body, signal, name.split(/[/\\]/).pop()) };
}

/** The files of an archive. @param {string} name @param {ArrayBuffer} body @param {Opener} opener @returns {Promise<Source[]>} */
async function unpacked(name, body, opener) {
  const entries = await opener.ask("archive", body);
  if (entries.length === 0) throw new Problem("emptyArchive");
  return entries.map((entry) => ({
    name: `${name}/${entry.name}`,
    size: entry.size,
    read: () => opener.ask("entry", entry.index),
    isPacked: true,
  }));
}

/** Whether the files that follow would fail in the same way. @param {unknown} error */
const stopsAll = (error) =>
  error instanceof Refused &&
  (["unreachable", "storage"].includes(error.code) || error.reason === "quota_full");

/** A bare position opens for play, and a game with moves as a replay. @param {Game} game */
const routeOf = ({ id, ply }) => (ply ? `g/${id}/${ply}` : `g/${id}`);

/** @param {Api.Preview} board */
export const routeToSetUp = ({ cells, size, rules }) =>
  `board?${new URLSearchParams({ cells, size, rules })}`;

/** What the file did to a game that was here, if anything. @param {Api.Imported} game */
function kinship({ extended, already_here, parent }) {
  if (extended) return t("wasExtended");
  return !already_here && parent ? t("keptAsFork", parent.ply) : undefined;
}

/** @param {Api.Imported} game */
export async function showImported(game) {
  await go(routeOf(game));
  toast(kinship(game) ?? t(game.already_here ? "wasHere" : "importedOne"));
}

/** @param {Outcome[]} outcomes */
function sorted(outcomes) {
  return {
    failed: outcomes.filter(({ error }) => error),
    added: outcomes.filter(({ game }) => game && (game.extended || !game.already_here)),
    known: outcomes.filter(({ game }) => game?.already_here && !game.extended),
    boards: outcomes.filter(({ board }) => board),
  };
}

/** @param {Outcome[]} outcomes */
function summary(outcomes) {
  const { added, known, boards, failed } = sorted(outcomes);
  return [
    t("countAdded", added.length),
    known.length > 0 && t("countKnown", known.length),
    boards.length > 0 && t("countBoards", boards.length),
    failed.length > 0 && t("countFailed", failed.length),
  ]
    .filter(Boolean)
    .join(t("comma"));
}

/** @param {Outcome[]} outcomes @param {number} left The files that were not tried. */
function report(outcomes, left) {
  const { added, known, boards, failed } = sorted(outcomes);
  const line = (/** @type {Outcome} */ { name, game, board, error }) => {
    if (board) return html`<li><a href="#/${routeToSetUp(board)}"><bdi>${name}</bdi></a></li>`;
    return game
      ? html`<li><a href="#/${routeOf(game)}"><bdi>${name}</bdi></a> <small>${joined(t("moves", game.ply), t("pointCount", game.score), kinship(game))}</small></li>`
      : html`<li><bdi>${name}</bdi>${t("colon")}<span class="error">${error}</span></li>`;
  };
  const group = (/** @type {Word} */ word, /** @type {Outcome[]} */ files) =>
    files.length > 0 &&
    html`<details class="outcomes" data-part="${word}" ${(files === failed || outcomes.length <= 10) && "open"}>
      <summary>${t(word, files.length)}</summary><ul>${files.map(line)}</ul></details>`;
  const body = html`
    <p data-part="summary">${summary(outcomes)}</p>
    ${left > 0 && html`<p>${t("filesLeft", left)}</p>`}
    ${group("listFailed", failed)}${group("listBoards", boards)}${group("listAdded", added)}${group("listKnown", known)}`;
  openDialog(frame(t(failed.length + left > 0 ? "importTrouble" : "importDone"), body));
}

/** One bad file does not stop the others. Closing the dialog stops them all. @param {Source[]} files */
async function importMany(files) {
  const body = html`
    <progress aria-label="${t("importTitle")}"></progress>
    <p data-part="summary"></p><p class="muted current" data-part="current"></p>`;
  const { dialog, signal, close } = openDialog(frame(t("importTitle"), body));
  button(dialog, "close").textContent = t("stopImport");
  /** @type {Outcome[]} */
  const outcomes = [];
  /** Holds the archive that is being imported. @type {Opener | undefined} */
  let opener;
  while (outcomes.length < files.length) {
    const file = files[outcomes.length];
    fill(dialog, { summary: summary(outcomes), current: file.name });
    find(dialog, "h2").textContent = t("importingFiles", files.length);
    Object.assign(find(dialog, "progress"), { max: files.length, value: outcomes.length });
    try {
      const bytes = await bytesOf(file);
      if (isArchive(bytes) && !file.isPacked) {
        opener?.close();
        opener = new Opener(signal);
        files.splice(outcomes.length, 1, ...(await unpacked(file.name, bytes, opener)));
      } else outcomes.push(await importOne(file.name, bytes, signal));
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
    const bytes = await bytesOf(files[0]);
    if (isPicture(bytes)) return await showScreenshot(bytes, signal);
    if (isArchive(bytes)) return void importMany([{ ...files[0], read: async () => bytes }]);
    const { game, board } = await importOne(files[0].name, bytes, signal);
    if (game) await showImported(game);
    if (board) await go(routeToSetUp(board));
  } catch (error) {
    signal.throwIfAborted();
    inform(t("importFailed"), [files[0].name + t("colon") + explain(error)]);
  } finally {
    dismiss();
  }
}
