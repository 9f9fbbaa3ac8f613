// What the dialogs that make files share: their words, their style, and receiving and saving a file.

import { chunks, Refused, request } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { addStyle, addWords } from "../core/load.js";
import { recall } from "../core/storage.js";

addStyle("dialogs/saving.css");
addWords("export");

const NEW_LINE = 10;

/** Asks for a file in the colours that the page has. @param {string} path @param {Record<string, string>} options @param {AbortSignal} signal */
export function requestFile(path, options, signal) {
  const query = new URLSearchParams(options);
  if (recall("theme") === "original") query.set("theme", "original");
  return request(`${path}?${query}`, { signal });
}

/** @param {Response} response */
export const nameOf = (response) => response.headers.get("content-disposition")?.split('"')[1];

/** Only a whole file is offered for saving. @param {Response} response @param {(kb: number) => void} [progress] */
export async function receive(response, progress) {
  const parts = [];
  let bytes = 0;
  for await (const chunk of chunks(response)) {
    parts.push(chunk);
    bytes += chunk.length;
    progress?.(Math.ceil(bytes / 1024));
  }
  return new Blob(parts, { type: response.headers.get("content-type") ?? "" });
}

/** Like `receive`, for a clip, whose bytes come after lines of progress. @param {Response} response @param {(share: number) => void} progress */
export async function receiveClip(response, progress) {
  /** @type {Uint8Array<ArrayBuffer>[] | undefined} Set once the file has begun. */
  let parts;
  let rest = new Uint8Array();
  for await (const chunk of chunks(response)) {
    if (parts) parts.push(chunk);
    else rest = Uint8Array.from([...rest, ...chunk]);
    while (!parts && rest.includes(NEW_LINE)) {
      const end = rest.indexOf(NEW_LINE);
      /** @type {Api.ClipLine} */
      const line = JSON.parse(new TextDecoder().decode(rest.subarray(0, end)));
      rest = rest.subarray(end + 1);
      if (line.t === "failed") throw new Refused(line.error);
      if (line.t === "progress") progress(line.done / line.total);
      if (line.t === "file") parts = [rest];
    }
  }
  if (!parts) throw new Refused({ code: "unreachable" });
  return new Blob(parts);
}

/** Says whether the file was saved. @param {Blob} file @param {Word} format @param {string} [name] */
export async function save(file, format, name = `tilefold.${format}`) {
  if (desktop) return (await import("../desktop/files.js")).saveFile(file, name, format);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return true;
}
