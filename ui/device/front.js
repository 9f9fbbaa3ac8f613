// Decides who answers a request: the server while it is there, and otherwise this device.

import { askServer, isAway, isReachable, Refused, server, untilReachable } from "../core/api.js";
import { sleep } from "../core/dom.js";
import { load } from "../core/load.js";
import { isSite } from "../core/site.js";
import { allRows, rowOf } from "./rows.js";
import { readAll } from "./store.js";

/** When a reply takes this long, the page asks whether the server is there at all. */
const PATIENCE_MS = 1500;

/** What follows from all of a player's games and records, and so waits until they have gone up. */
const OF_ALL = /^(games(\?|$)|stats|progress|drills$|puzzles|me\/deleted)/;

const device = () => load(import("./routes.js"));

/** The device must be ready before the server goes. */
const prepare = () => device().then(({ syncInBackground }) => syncInBackground());
addEventListener("tilefold-screen", () => prepare().catch(() => {}), { once: true });
for (const type of ["tilefold-waiting", "tilefold-back"])
  addEventListener(type, () => prepare().catch(() => {}));

/** Ends once the server is found to be away, unless `reply` has come by then. @param {Promise<unknown>} reply */
async function silence(reply) {
  let hasCome = false;
  reply.finally(() => (hasCome = true)).catch(() => {});
  do await sleep(PATIENCE_MS);
  while (!hasCome && (await isReachable()));
}

/** Whether the device knows this game better than the server. @param {string} path @param {string} method @param {string | undefined} id */
async function isAhead(path, method, id) {
  if (path === "me/game") return (await allRows())[0]?.isWaiting;
  return method === "GET" && path === `games/${id}` && id && (await rowOf(id))?.isWaiting;
}

/** Sends up what the answer depends on. Says whether the server has all of it. @param {string} path @param {string} method @param {string | undefined} id */
async function catchUp(path, method, id) {
  if (!id && !(method === "GET" ? OF_ALL.test(path) : path === "archives")) return true;
  const rows = id ? [await rowOf(id)] : await allRows();
  if (!rows.some((row) => row?.isWaiting) && (await readAll("requests")).length === 0) return true;
  const { sync, syncGame } = await device();
  return (id ? syncGame(id) : sync()).catch(() => false);
}

/** @param {string} path @param {RequestOptions} options @param {string | undefined} id */
async function fromServer(path, options, id) {
  const method = options.method ?? "GET";
  const isWhole = await catchUp(path, method, id);
  const own = !isWhole && id && (await (await device()).answer(path, options));
  if (own) return own;
  const response = await askServer(path, options).catch((error) => {
    if (id && error.reason?.match(/^(no_game|game_deleted)$/))
      device().then(
        ({ noticeGone }) => noticeGone(id),
        () => {},
      );
    throw error;
  });
  if (!isWhole && path.startsWith("games")) return (await device()).withWaiting(path, response);
  // The first screen does not wait for the device's code.
  if (
    /^(games\/\w+(\/(standing|notes.*))?|stats.*|drills(\/(attempts|\w{20}))?)(\?|$)/.test(path)
  ) {
    const noticing = device().then(({ notice }) => notice(method, path, copy));
    const copy = response.clone();
    if (method === "GET") noticing.catch(() => {});
    else await noticing.catch(() => {});
  }
  return response;
}

/** Takes the place of a request to the server. @param {string} path @param {RequestOptions} options @returns {Promise<Response>} */
export async function answer(path, options) {
  const [method, id] = [options.method ?? "GET", path.match(/^games\/(\w+)/)?.[1]];
  const fromDevice = async () => (await device()).answer(path, options);
  if (isSite) return (await fromDevice()) ?? Promise.reject(new Refused({ code: "needs_server" }));
  if (options.key && options.key !== server.key) return askServer(path, options);
  if (isAway) untilReachable();
  // A key must show its result in the next frame, on any link.
  const isFirst = /^(drills\/)?moves$/.test(path) || isAway || (await isAhead(path, method, id));
  const first = isFirst && (await fromDevice().catch(unlessUnreachable));
  if (first) return first;
  const reply = fromServer(path, options, id);
  try {
    const response = await Promise.race([reply, silence(reply)]);
    if (response) return response;
  } catch (error) {
    unlessUnreachable(error);
    if (await isReachable()) throw error;
  }
  untilReachable();
  return (!isFirst && (await fromDevice().catch(unlessUnreachable))) || reply;
}

/** @param {unknown} error @returns {undefined} */
function unlessUnreachable(error) {
  if (!(error instanceof Refused && error.code === "unreachable")) throw error;
  return undefined;
}
