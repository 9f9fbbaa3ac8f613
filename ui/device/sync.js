// Sends up whatever this device has that the server lacks.

import { toast } from "../core/actions.js";
import { explain, isTemporary, untilReachable } from "../core/api.js";
import { sleep } from "../core/dom.js";
import { isSite } from "../core/site.js";
import { t } from "../core/words.js";
import { upload } from "./exchange.js";
import { HeldGame } from "./held.js";
import { keepNote } from "./notes.js";
import { sendNow, waitingRequests } from "./outbox.js";
import { allRows, forget } from "./rows.js";

/** How many games stay on the device once the server has them. */
const KEPT_GAMES = 100;
const RETRY_MS = 2000;
/** A refusal, such as a full quota, lasts until someone does something about it. */
const RETRY_REFUSED_MS = 30_000;

/** The games whose refusal the player has been told of. @type {Set<string>} */
const told = new Set();
/** @type {Promise<unknown>} */
let running = Promise.resolve();
let isScheduled = false;
/** Whether anything may have come to wait since the last round began. */
let isDue = false;

/**
 * Sends what waits, and says whether the server took all of it. It fails if the server could not be asked.
 * @param {string} [only] A game's id.
 */
export async function sendWaiting(only) {
  const rows = await allRows();
  /** @type {string[]} */
  const refused = [];
  for (const { game, deletedAt } of rows.filter((row) => row.isWaiting).reverse()) {
    const held = (only ?? game.id) === game.id && (await HeldGame.find(game.id));
    if (!held) continue;
    await upload(held, { latest: game === rows[0].game }).catch((error) => {
      if (isTemporary(error)) throw error;
      if (deletedAt || error.code === "not_found") return;
      if (!told.has(game.id)) toast(t("keptHere", explain(error)));
      told.add(game.id);
      refused.push(game.id);
    });
  }
  for (const request of await waitingRequests()) {
    const isAbout = (/** @type {string} */ id) => request.path.includes(id);
    if (refused.some(isAbout) || (only && !isAbout(only))) continue;
    const reply = await sendNow(request);
    const [, noted] = request.path.match(/^games\/(\w+)\/notes/) ?? [];
    if (noted && reply) await keepNote(noted, reply);
    const [, deleted] = (request.method === "DELETE" && request.path.match(/^games\/(\w+)/)) || [];
    if (deleted) await (await HeldGame.find(deleted))?.drop();
  }
  return refused.length === 0;
}

/** Sends all that waits, after any round that is under way. */
export function sync() {
  const round = running.then(() => sendWaiting());
  running = round.catch(() => {});
  return round;
}

/** Goes on until the server has everything. */
export async function syncInBackground() {
  isDue = true;
  if (isSite || isScheduled) return;
  isScheduled = true;
  while (isDue) {
    isDue = false;
    try {
      if (await sync()) continue;
      await sleep(RETRY_REFUSED_MS);
    } catch {
      await sleep(RETRY_MS);
      await untilReachable();
    }
    isDue = true;
  }
  isScheduled = false;
  for (const { game } of (await allRows()).filter((row) => !row.isWaiting).slice(KEPT_GAMES))
    await forget(game.id, (row) => !row.isWaiting);
}
