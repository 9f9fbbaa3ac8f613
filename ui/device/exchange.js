// A held game's way to and from the server, over HTTP.

import { toast } from "../core/actions.js";
import { askServer, asUnreachable, Refused } from "../core/api.js";
import { GameCopy } from "../core/engine.js";
import { go, reload, rename } from "../core/router.js";
import { t } from "../core/words.js";
import { HeldGame, newBranch } from "./held.js";
import { redirect } from "./outbox.js";

/** Long enough for the longest game on a slow link. After it, a silent link is given up. */
const TIMEOUT_MS = 120_000;

/** @type {WeakMap<HeldGame, Promise<void>>} */
const uploads = new WeakMap();

// Any screen that shows a game follows it to its new id.
addEventListener("tilefold-moved", (event) => {
  /** @type {{from: import("./rows.js").Row, to: Game}} */
  const { from, to } = /** @type {CustomEvent} */ (event).detail;
  const isShown = location.hash.includes(from.game.id);
  if (isShown) {
    rename(location.hash.slice(2).replace(from.game.id, to.id));
    reload();
  }
  // A file that turns out to be in the library is no news.
  if (from.deletedAt || (from.game.origin === "imported" && to.origin !== "fork")) return;
  const open = { label: t("open"), press: () => go(`g/${to.id}`), stays: true };
  const close = { label: t("close"), press() {}, stays: true };
  toast(t(to.origin === "fork" ? "wentAnotherWay" : "cameBack"), isShown ? close : open);
});

/** @param {string} path @param {RequestInit & {key: string}} options */
async function ask(path, options) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = askServer(path, { ...options, signal }).then((reply) => reply.json());
  return reply.catch((error) => asUnreachable(signal.aborted ? new TypeError() : error));
}

/** A copy that lacks nothing and has nothing new. @param {Partial<Api.GameLog>} log */
export const copyOf = (log) => new GameCopy(JSON.stringify({ log, told_hints: log.hints ?? 0 }));

/** @param {Game} game @param {string} key @returns {Promise<{game: Game, log: Partial<Api.GameLog>}>} */
async function withLog(game, key) {
  const { rules, size, seed, start, start_score, hints } = game;
  const isUnplayed = game.ply === 0 && game.undos + hints === 0 && seed;
  if (!isUnplayed) return ask(`games/${game.id}/log`, { key });
  // A screen's game also has what a connection has told of it.
  const { playing, watchers, redo, ...plain } = /** @type {Now} */ (game);
  return { game: plain, log: { rules, size, seed, start, start_score } };
}

/** This device's copy of my game. It is fetched, unless the one here is as new. @param {Game} game @param {string} key */
export async function hold(game, key) {
  const known = await HeldGame.find(game.id);
  const { ply, undos, cells } = known?.state ?? {};
  const isSame = ply === game.ply && undos === game.undos && cells === game.cells;
  if (known && (isSame || known.row.isWaiting)) {
    known.copy.hearHints(game.hints);
    const { name, title, share_notes } = game;
    known.storeWhole({
      game: { ...known.row.game, name, title, share_notes, public: game.public },
    });
    return known;
  }
  const fetched = await withLog(game, key);
  const copy = copyOf(fetched.log);
  const held = (await HeldGame.find(game.id)) ?? new HeldGame({ game, branch: newBranch() }, copy);
  if (!held.copy.isWaiting()) held.replace(copy, { game: fetched.game });
  return held;
}

/** Takes the server's game, unless the copy has been played on meanwhile. @param {HeldGame} held */
export async function download(held) {
  /** @type {Api.GameWithLog} */
  const { game, log } = await ask(`games/${held.id}/log`, { key: held.key });
  if (!held.copy.isWaiting()) held.replace(copyOf(log), { game });
}

/**
 * Sends what waits. All who ask meanwhile share the request.
 * @param {HeldGame} held @param {{client?: string, latest: boolean}} about
 */
export function upload(held, about) {
  if (!held.copy.isWaiting() || held.isStreaming) return Promise.resolve();
  const running = uploads.get(held) ?? send(held, about).finally(() => uploads.delete(held));
  uploads.set(held, running);
  return running;
}

/** Has a connection pass the game's commands on, once no upload does. @param {HeldGame} held @param {AbortSignal} signal */
export async function reserveForStream(held, signal) {
  while (uploads.has(held)) await uploads.get(held);
  signal.throwIfAborted();
  held.isStreaming = true;
}

/** Sends what waits of a game, if this device holds it. @param {string} id */
export async function uploadOf(id) {
  const held = await HeldGame.find(id);
  if (held) await upload(held, { latest: false });
}

/** @param {HeldGame} held @param {object} about */
async function send(held, about) {
  // A branch must never name two ways, so a clash with another tab is settled first.
  await held.refresh();
  await held.store();
  const { id, copy, key, row } = held;
  const { origin, name, played_at, parent } = row.game;
  const [sent, { log, commands }] = [copy.beginUpload(), JSON.parse(copy.stored())];
  const beginning = { is_new: row.isNew, origin, name, played_at, parent };
  const body = { ...about, ...beginning, branch: row.branch, log, commands };
  /** @type {Api.CopyReceipt} */
  const { game, ahead } = await ask(`games/${id}/copy`, {
    method: "PUT",
    body: JSON.stringify(body),
    key,
  }).catch(async (error) => {
    // The game was deleted, and the copy has no move that would bring it back.
    if (error instanceof Refused && error.code === "not_found" && held.copy.unsaved() === 0)
      await held.drop();
    throw error;
  });
  if (game.id !== id) {
    await redirect(`games/${id}`, `games/${game.id}`);
    // From here until the move, nothing is played or written under the old id.
    await held.store();
  }
  if (copy !== held.copy) return;
  copy.endUpload(sent);
  held.row.isNew = false;
  if (game.id === id) {
    await held.storeWhole({ game: { ...game, title: game.title || row.game.title } });
  } else {
    await held.moveTo(game);
  }
  if (ahead) await download(held);
}
