// The routes of the API that this device answers by itself, and all else that `front.js` fetches when needed.

import { ROUTES as coach } from "./coach.js";
import { ROUTES as drills } from "./drills.js";
import { ROUTES as files } from "./files.js";
import { ROUTES as games } from "./games.js";
import { ROUTES as library } from "./library.js";
import { ROUTES as notes } from "./notes.js";
import { ROUTES as puzzles } from "./puzzles.js";
import { syncInBackground } from "./sync.js";

export { withWaiting } from "./library.js";
export { noticeGone, REPLIES } from "./replies.js";
export { sendWaiting, sync, syncInBackground } from "./sync.js";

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
