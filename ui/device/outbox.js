// Requests that were made without the server, and wait in the browser's store until it is back.

import { report, toast } from "../core/actions.js";
import { askServer, isTemporary, Refused } from "../core/api.js";
import { isSite } from "../core/site.js";
import { randomHex } from "../core/storage.js";
import { t } from "../core/words.js";
import { readAll, resultOf, transact } from "./store.js";

/**
 * @typedef {object} Waiting
 * @property {string} name
 * @property {number} at
 * @property {string} method
 * @property {string} path
 * @property {Record<string, unknown>} [body]
 * @property {string[]} [replaces] The texts that a note's new text may overwrite, since it was typed over them.
 */

/** Both texts of a note. Lines that they share come once, or two tabs would double the note at each turn. @param {string} stored @param {string} typed */
export function joinTexts(stored, typed) {
  const known = new Set(stored.split("\n").filter(Boolean));
  const added = typed.split("\n").filter((line) => !known.has(line));
  return added.some(Boolean) ? [stored, ...added].filter(Boolean).join("\n") : stored;
}

/**
 * Keeps a request. Changes to one thing become one request, which names the first one's `version`.
 * If the store refuses it, so does this, and the caller goes on trying as it would with the server.
 * @param {string} method @param {string} path @param {Record<string, unknown>} [body]
 * @param {string[]} [replaced]
 */
export async function sendLater(method, path, body, replaced = []) {
  if (isSite) return;
  const name = method === "POST" ? randomHex(8) : `${method} ${path}`;
  await transact("readwrite", async ({ requests }) => {
    /** @type {Waiting | undefined} */
    const earlier = await resultOf(requests.get(name));
    const version = earlier?.body?.version ?? body?.version;
    const merged = body && { ...earlier?.body, ...body, version };
    const replaces = [...(earlier?.replaces ?? []), ...replaced];
    // The fraction keeps the order within a millisecond.
    const at = performance.timeOrigin + performance.now();
    requests.put({ name, at, method, path, body: merged, replaces }, name);
  }).catch(() => Promise.reject(new Refused({ code: "unreachable" })));
}

/** @param {string} method @param {string} path */
export const takeBack = (method, path) =>
  transact("readwrite", ({ requests }) => void requests.delete(`${method} ${path}`));

/** Has the requests about one game go to another. @param {string} from @param {string} to */
export async function redirect(from, to) {
  await transact("readwrite", async ({ requests }) => {
    for (const request of /** @type {Waiting[]} */ (await resultOf(requests.getAll()))) {
      const [name, path] = [request.name, request.path].map((text) => text.replace(from, to));
      requests.delete(request.name);
      requests.put({ ...request, name, path }, name);
    }
  }).catch(() => {});
}

/** Oldest first. @returns {Promise<Waiting[]>} */
export const waitingRequests = async () => (await readAll("requests")).sort((a, b) => a.at - b.at);

/** @param {Waiting} request @returns {Promise<Response>} */
async function deliver(request) {
  const { method, path, body, replaces } = request;
  try {
    return await askServer(path, { method, body: body && JSON.stringify(body) });
  } catch (error) {
    if (!(error instanceof Refused && error.note)) throw error;
    // A bookmark or an earlier text from here raises the version too, and calls for no joining.
    const [typed, stored] = [String(body?.text ?? ""), error.note];
    const text = replaces?.includes(stored.text) ? typed : joinTexts(stored.text, typed);
    if (text !== typed) toast(t("noteJoined"));
    return deliver({ ...request, body: { ...body, text, version: stored.version } });
  }
}

/** The refusals that the player has been told of. @type {Set<string>} */
const told = new Set();

/**
 * Gives the server's answer, unless the request has been changed meanwhile. A refused request stays,
 * unless what it is about is gone.
 * @param {Waiting} request @returns {Promise<Api.MoveNote | undefined>}
 */
export async function sendNow(request) {
  /** @type {Api.MoveNote | undefined} */
  let answer;
  try {
    answer = await (await deliver(request)).json().catch(() => undefined);
  } catch (error) {
    if (isTemporary(error)) throw error;
    if (!(error instanceof Refused && error.code === "not_found")) {
      if (!told.has(request.name)) report(error);
      told.add(request.name);
      return undefined;
    }
  }
  return transact("readwrite", async ({ requests }) => {
    /** @type {Waiting | undefined} */
    const now = await resultOf(requests.get(request.name));
    if (now && now.at !== request.at) return undefined;
    requests.delete(request.name);
    return answer;
  });
}
