// Importing and exporting, with no server.

import { Refused } from "../core/api.js";
import { inWorker } from "./background.js";
import { addReplay, replayOf } from "./games.js";
import { fetchFile, quickly } from "./heavy.js";

/** The formats that need fonts, or `ffmpeg`. */
const DRAWN = ["png", "gif", "mp4"];
const NEEDS_SERVER = { code: "needs_server" };

/** @typedef {{name: string, type: string, note?: string, file: Blob}} Download */

/** With the server's headers. @param {Download} download */
const respondWith = ({ name, type, note, file }) =>
  new Response(file, {
    headers: {
      "content-type": type,
      "content-disposition": `attachment; filename="${name}"`,
      ...(note && { "tilefold-note": note }),
    },
  });

/** @param {BodyInit} body */
const bytesOf = async (body) => new Uint8Array(await new Response(body).arrayBuffer());

/** @param {BodyInit} body @param {string | null} name @param {AbortSignal} signal */
const importFile = async (body, name, signal) =>
  addReplay(await inWorker("import_file", [await bytesOf(body), name], { signal }));

/** @param {BodyInit} body @param {AbortSignal} signal */
const preview = async (body, signal) =>
  new Response(await inWorker("preview", [await bytesOf(body)], { signal }));

/** @param {string} id @param {AbortSignal} signal */
async function listExports(id, signal) {
  const exports = JSON.parse(await inWorker("list_exports", [await replayOf(id)], { signal }));
  for (const extension of DRAWN) exports.refused[extension] = NEEDS_SERVER;
  return exports;
}

/** @param {string} id @param {string} extension @param {URLSearchParams} query @param {AbortSignal} signal */
async function exportGame(id, extension, query, signal) {
  if (DRAWN.includes(extension)) throw new Refused(NEEDS_SERVER);
  const paths = extension === "html" ? await quickly(({ page_paths }) => page_paths()) : [];
  const pageFiles = await Promise.all(paths.map((path) => fetchFile(path)));
  const options = JSON.stringify({ theme: query.get("theme") ?? undefined });
  const args = [id, await replayOf(id), extension, options, pageFiles];
  return respondWith(await inWorker("export_game", args, { signal }));
}

/** @param {Api.NewArchive} archive @param {AbortSignal} signal */
async function exportArchive(archive, signal) {
  const replays = [];
  for (const id of archive.games) {
    signal.throwIfAborted();
    replays.push(await replayOf(id));
  }
  // WebAssembly cannot ask for the system's zone.
  const body = JSON.stringify({ utc_offset: -new Date().getTimezoneOffset(), ...archive });
  return respondWith(await inWorker("archive", [body, replays], { signal }));
}

/** @type {DeviceRoute[]} */
export const ROUTES = [
  ["POST", /^replays$/, ({ body, query, signal }) => importFile(body, query.get("file"), signal)],
  ["POST", /^replays\/preview$/, ({ body, signal }) => preview(body, signal)],
  ["GET", /^games\/(\w+)\/exports$/, ({ groups: [id], signal }) => listExports(id, signal)],
  [
    "GET",
    /^games\/(\w+)\/replay\.(\w+)$/,
    ({ groups: [id, extension], query, signal }) => exportGame(id, extension, query, signal),
  ],
  ["POST", /^archives$/, ({ body, signal }) => exportArchive(body, signal)],
];
