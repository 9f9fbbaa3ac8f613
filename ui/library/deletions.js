// Deleting games, and bringing them back. What can be undone is remembered until the page closes.

import { Refused, request, server } from "../api.js";

/** The server keeps a deleted game for an hour. */
const KEPT_MS = 59 * 60_000;

/** Few enough to leave the key's share of the server for other things. */
const AT_ONCE = 4;

/** @type {{ids: string[], key: string, at: number}[]} The latest is last. */
let deletions = [];

/** The games that Undo would bring back. */
export function lastDeleted() {
  const holds = (/** @type {(typeof deletions)[number]} */ { ids, key, at }) =>
    ids.length > 0 && key === server.key && Date.now() - at < KEPT_MS;
  return deletions.findLast(holds)?.ids ?? [];
}

export function forgetDeletions() {
  deletions = [];
}

/** Stops at the first failure, once those under way have ended. @param {string[]} ids @param {(id: string) => Promise<void>} work */
async function forEach(ids, work) {
  for (let first = 0; first < ids.length; first += AT_ONCE) {
    const results = await Promise.allSettled(ids.slice(first, first + AT_ONCE).map(work));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }
}

/** @param {unknown} error */
const isGone = (error) => error instanceof Refused && error.code === "not_found";

/** @param {string[]} ids @param {AbortSignal} signal @param {(id: string) => void} onDeleted */
export async function deleteGames(ids, signal, onDeleted) {
  /** @type {string[]} */
  const deleted = [];
  deletions.push({ ids: deleted, key: server.key, at: Date.now() });
  await forEach(ids, async (id) => {
    signal.throwIfAborted();
    // A request that was sent is left to finish, so that it is known whether there is anything to undo.
    await request(`games/${id}?undoable=true`, { method: "DELETE" }).catch((error) => {
      if (!isGone(error)) throw error;
    });
    deleted.push(id);
    onDeleted(id);
  });
}

/** One that is gone for good does not hold up the others. @param {AbortSignal} signal */
export async function undoDeletion(signal) {
  const ids = lastDeleted();
  let lost;
  await forEach([...ids], async (id) => {
    await request(`games/${id}/undelete`, { method: "POST", signal }).catch((error) => {
      if (!isGone(error)) throw error;
      lost = error;
    });
    ids.splice(ids.indexOf(id), 1);
  });
  if (lost) throw lost;
}
