// Deleting games, and bringing them back. What Undo brings back is remembered until the page closes.

import { Refused, request, server } from "../../core/api.js";

/** The server keeps a deleted game for an hour. */
const KEPT_MS = 59 * 60_000;

/** Few enough requests to leave the key's share of the server for other things. */
const AT_ONCE = 4;

/**
 * @typedef {object} Deletion One press of Delete, with its retries.
 * @property {string[]} ids
 * @property {Map<string, boolean>} sent For each game whose request left, whether its reply came.
 * @property {string} key
 * @property {number} at
 */

/** @type {Deletion[]} The latest is last. */
let deletions = [];

/** The games that Undo would bring back. @param {{id: string}[]} deleted The server's list, which settles the deletions whose replies were lost. */
export function lastDeleted(deleted) {
  const listed = new Set(deleted.map(({ id }) => id));
  return (
    deletions
      .filter(({ key, at }) => key === server.key && Date.now() - at < KEPT_MS)
      .map(({ sent }) => [...sent.keys()].filter((id) => sent.get(id) || listed.has(id)))
      .findLast((ids) => ids.length > 0) ?? []
  );
}

export function forgetDeletions() {
  deletions = [];
}

/** Stops at the first failure, once the requests under way have ended. @param {string[]} ids @param {(id: string) => Promise<void>} work */
async function forEach(ids, work) {
  for (let first = 0; first < ids.length; first += AT_ONCE) {
    const results = await Promise.allSettled(ids.slice(first, first + AT_ONCE).map(work));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }
}

/** @param {unknown} error */
const isGone = (error) => error instanceof Refused && error.code === "not_found";

/** Deleting the same games again goes on with the same deletion. @param {string[]} ids @param {AbortSignal} signal @param {(id: string) => void} onDeleted */
export async function deleteGames(ids, signal, onDeleted) {
  const earlier = deletions.find((deletion) => String(deletion.ids) === String(ids));
  const sent = earlier?.sent ?? new Map();
  deletions = deletions.filter((deletion) => deletion !== earlier);
  deletions.push({ ids, sent, key: server.key, at: Date.now() });
  await forEach(ids, async (id) => {
    signal.throwIfAborted();
    sent.set(id, sent.get(id) ?? false);
    await request(`games/${id}?undoable=true`, { method: "DELETE" }).catch((error) => {
      if (!isGone(error)) throw error;
    });
    sent.set(id, true);
    onDeleted(id);
  });
}

/** A game that is gone for good does not hold up the others. @param {string[]} ids @param {AbortSignal} signal */
export async function bringBack(ids, signal) {
  let lost;
  await forEach(ids, async (id) => {
    await request(`games/${id}/undelete`, { method: "POST", signal }).catch((error) => {
      if (!isGone(error)) throw error;
      lost = error;
    });
    for (const { sent } of deletions) sent.delete(id);
  });
  if (lost) throw lost;
}
