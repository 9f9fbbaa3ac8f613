// Lists and bests, from the games on this device and from what the server said last.

import { topOf } from "../core/cells.js";
import { isSite } from "../core/site.js";
import { notesOf } from "./notes.js";
import { allRows, forget, rowOf } from "./rows.js";
import { readValue } from "./store.js";

/** @typedef {import("./rows.js").Row} Row */

/** A deleted game can be brought back for an hour, as on a server. */
const KEPT_DELETED_MS = 3_600_000;

/** For each order of a list, what is largest at its top. @type {Record<string, (row: Row) => number>} */
const ORDERS = {
  newest: ({ game }) => Date.parse(game.played_at),
  added: (row) => (row.game.origin === "imported" ? row.touched : ORDERS.newest(row)),
  oldest: (row) => -ORDERS.newest(row),
  score: ({ game }) => game.score,
  top: ({ game }) => topOf(game.cells),
  moves: ({ game }) => game.ply,
};

/** @param {Game} game */
const wasPlayed = ({ ply, undos }) => ply + undos > 0;

/** @param {Kind} one @param {Kind} other */
const isSameKind = (one, other) => one.rules === other.rules && one.size === other.size;

const countingRows = async () =>
  (await allRows()).filter(
    (row) => !row.deletedAt && row.game.rights.counts && wasPlayed(row.game),
  );

/** The games that pass a list's filters and its search, in its order. @param {Row[]} rows @param {URLSearchParams} query */
async function select(rows, query) {
  const passes = (/** @type {Row} */ { game, everWon, deletedAt }) => {
    const statuses = { unfinished: !game.over, won: everWon, over: game.over };
    const fields = /** @type {const} */ (["rules", "size", "origin"]);
    return (
      !deletedAt &&
      fields.every((name) => (query.get(name) ?? game[name]) === game[name]) &&
      (Reflect.get(statuses, query.get("status") ?? "") ?? true) &&
      !(query.get("played") === "true" && game.origin === "standard" && !wasPlayed(game))
    );
  };
  const order = ORDERS[query.get("sort") ?? "newest"];
  const words = (query.get("search") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const games = [];
  for (const { game } of rows.filter(passes).sort((a, b) => order(b) - order(a))) {
    const notes = words.length > 0 ? await notesOf(game.id) : [];
    const text = [game.title, ...notes.map((note) => note.text)].join("\n").toLowerCase();
    if (words.every((word) => text.includes(word))) games.push(game);
  }
  return games;
}

/** @param {URLSearchParams} query @returns {Promise<GameList>} */
async function list(query) {
  const games = await select(await allRows(), query);
  const [offset, limit] = [Number(query.get("offset")), Number(query.get("limit") ?? 50)];
  return {
    total: games.length,
    games: games.slice(offset, offset + limit),
    damaged: [],
    notes: [],
  };
}

/** A list of the server's, with the games that the server has refused at its top. @param {URLSearchParams} query @param {Response} response */
export async function withWaiting(query, response) {
  if (Number(query.get("offset")) > 0) return response;
  /** @type {GameList} */
  const list = await response.json();
  const rows = (await allRows()).filter((row) => row.isWaiting);
  const waiting = await select(rows, query);
  const others = list.games.filter(({ id }) => !waiting.some((game) => game.id === id));
  const total = list.total + waiting.length + others.length - list.games.length;
  return new Response(JSON.stringify({ ...list, total, games: [...waiting, ...others] }));
}

/** @returns {Promise<Stats[]>} */
async function bests() {
  /** @type {Stats[]} */
  const all = (await readValue("stats")) ?? [];
  const rows = (await countingRows()).sort((a, b) => ORDERS.oldest(b) - ORDERS.oldest(a));
  for (const { game, peak, everWon, isNew } of rows) {
    const { rules, size } = game;
    const blank = { rules, size, games: 0, decided: 0, wins: 0, best: 0, best_unaided: 0 };
    if (!all.some((stats) => isSameKind(stats, game))) all.push({ ...blank, scores: [] });
    const [stats] = all.filter((stats) => isSameKind(stats, game));
    stats.best = Math.max(stats.best, peak);
    stats.best_unaided = Math.max(stats.best_unaided, game.unaided);
    // The server has counted the others.
    if (!isNew) continue;
    stats.games++;
    stats.decided += Number(everWon || game.over);
    stats.wins += Number(everWon);
    stats.scores.push([game.played_at, peak]);
  }
  return all;
}

/** @param {string} id @returns {Promise<Comparison | undefined>} */
async function compare(id) {
  const own = await rowOf(id);
  if (!own) return undefined;
  const { game } = own;
  /** @type {Comparison | undefined} */
  const known = await readValue(`standing ${game.rules} ${game.size}`);
  const others = (await countingRows()).filter(
    (row) => row.game.id !== id && isSameKind(row.game, game),
  );
  const splits = [...(known?.best_splits ?? []), ...others.flatMap((row) => row.splits)];
  const slowestFirst = splits.filter(({ time }) => time > 0).sort((a, b) => b.time - a.time);
  const counts = game.rights.counts && wasPlayed(game);
  return {
    // Only the static site has all of a player's games.
    rank: isSite && counts ? others.filter(({ peak }) => peak > own.peak).length + 1 : null,
    peak: own.peak,
    of: others.length + Number(counts),
    best: Math.max(known?.best ?? 0, ...others.map(({ peak }) => peak)),
    best_splits: [...new Map(slowestFirst.map((split) => [split.exponent, split])).values()],
  };
}

async function deleted() {
  const games = [];
  for (const { game, deletedAt } of await allRows()) {
    if (!deletedAt) continue;
    const [deleted_at, expires_at] = [0, KEPT_DELETED_MS].map((ms) => new Date(deletedAt + ms));
    if (expires_at.getTime() > Date.now()) games.push({ ...game, deleted_at, expires_at });
    else if (isSite) await forget(game.id);
  }
  return { games };
}

async function lastPlayed() {
  const rows = await allRows();
  return rows.find(({ game, deletedAt }) => game.rights.play && !deletedAt)?.game ?? null;
}

/** @type {DeviceRoute[]} */
export const ROUTES = [
  ["GET", /^games$/, ({ query }) => list(query)],
  ["GET", /^games\/(\w+)\/standing$/, ({ groups: [id] }) => compare(id)],
  ["GET", /^stats$/, bests],
  ["GET", /^stats\/races$/, async () => (await readValue("stats/races")) ?? []],
  ["GET", /^races$/, async () => ({ races: [], total: 0 })],
  ["GET", /^me\/game$/, lastPlayed],
  ["GET", /^me\/deleted$/, deleted],
  // Elsewhere a cookie may have the key, and a new one must not take its place.
  ["GET", /^key$/, async () => (isSite ? { key: null } : undefined)],
];
