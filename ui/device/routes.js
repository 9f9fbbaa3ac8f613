// The routes of the API that this device answers by itself, and what it notes of the server's answers.

import { ROUTES as coach } from "./coach.js";
import { ROUTES as drills, dropHistory, keepHistory } from "./drills.js";
import { ROUTES as files } from "./files.js";
import { ROUTES as games } from "./games.js";
import { HeldGame } from "./held.js";
import { ROUTES as library, select } from "./library.js";
import { keepNote, ROUTES as notes } from "./notes.js";
import { ROUTES as puzzles } from "./puzzles.js";
import { allRows, rowOf } from "./rows.js";
import { writeValue } from "./store.js";
import { syncInBackground } from "./sync.js";

export { sync, syncGame, syncInBackground } from "./sync.js";

const ROUTES = [...games, ...library, ...notes, ...coach, ...drills, ...puzzles, ...files];

/** Nothing if only the server can answer. @param {string} path @param {RequestOptions} options */
export async function answer(path, { method = "GET", body, signal }) {
  const [route, search] = path.split("?");
  const [, pattern, handle] = ROUTES.find((row) => row[0] === method && row[1].test(route)) ?? [];
  const result = await handle?.({
    groups: route.match(pattern ?? "")?.slice(1) ?? [],
    query: new URLSearchParams(search),
    // A file's content is never parsed here, even if it was given as text.
    body: typeof body === "string" && !route.startsWith("replays") ? JSON.parse(body) : body,
    signal: signal ?? new AbortController().signal,
  });
  if (result === undefined) return undefined;
  if (method !== "GET") syncInBackground();
  return result instanceof Response ? result : new Response(JSON.stringify(result));
}

/** Keeps what the device needs of a reply, to answer as well as it can later. @param {string} method @param {string} path @param {Response} response */
export async function notice(method, path, response) {
  if (path === "drills/attempts") return keepHistory(await response.json());
  if (path.startsWith("drills/")) return dropHistory(path.split("/")[1]);
  const [, id, rest] = path.match(/^games\/(\w+)\/?([^?]*)/) ?? [];
  if (!id || rest === "notes") {
    const answer = await response.json();
    return writeValue(path, answer.notes?.length === 0 ? undefined : answer);
  }
  if (rest.startsWith("notes/")) return keepNote(id, await response.json());
  if (rest === "standing") {
    const { game } = (await rowOf(id)) ?? {};
    return game && writeValue(`standing ${game.rules} ${game.size}`, await response.json());
  }
  const held = method !== "GET" && (await HeldGame.find(id));
  if (held && method === "DELETE") await held.drop();
  else if (held) await held.store({ game: await response.json() });
}

/** The server has no such game, so a copy with nothing new goes too. @param {string} id */
export async function noticeGone(id) {
  const held = await HeldGame.find(id);
  if (held && !held.row.isWaiting) await held.drop();
}

/** A list of the server's, with the games that the server has refused at its top. @param {string} path @param {Response} response */
export async function withWaiting(path, response) {
  const query = new URLSearchParams(path.split("?")[1]);
  if (!/^games(\?|$)/.test(path) || Number(query.get("offset")) > 0) return response;
  /** @type {GameList} */
  const list = await response.json();
  const rows = (await allRows()).filter((row) => row.isWaiting);
  const waiting = select(rows, query).map((row) => row.game);
  const others = list.games.filter(({ id }) => !waiting.some((game) => game.id === id));
  const total = list.total + waiting.length + others.length - list.games.length;
  return new Response(JSON.stringify({ ...list, total, games: [...waiting, ...others] }));
}
