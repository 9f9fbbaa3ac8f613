// Decides who answers a request: the server while it is there, and otherwise this device.

import { askServer, isAway, isReachable, Refused, server, untilReachable } from "../core/api.js";
import { sleep } from "../core/dom.js";
import { load } from "../core/load.js";
import { isSite } from "../core/site.js";
import { allRows, rowOf } from "./rows.js";
import { readAll } from "./store.js";

/** When a reply takes this long, the page asks whether the server is there at all. */
const PATIENCE_MS = 1500;

/**
 * @typedef {object} Rule
 * @property {boolean} [isInstant] The device answers, since a key must show its result in the next frame.
 * @property {boolean} [needsAll] It follows from all of a player's games and records, so they go up first.
 * @property {keyof typeof import("./replies.js").REPLIES} [keeps] What the device keeps of the reply.
 */

/** The routes that are not simply passed on. One about a game also waits for that game to go up. @type {[RegExp, Rule][]} */
const RULES = [
  [/^POST (drills\/)?moves$/, { isInstant: true }],
  [/^GET (games|progress|puzzles|me\/deleted)$/, { needsAll: true }],
  [/^POST archives$/, { needsAll: true }],
  [/^GET (stats|stats\/races|drills)$/, { needsAll: true, keeps: "whole" }],
  [/^GET games\/\w+\/notes$/, { keeps: "notes" }],
  [/^PUT games\/\w+\/notes\/\d+$/, { keeps: "note" }],
  [/^GET games\/\w+\/standing$/, { keeps: "standing" }],
  [/^PATCH games\/\w+$/, { keeps: "edit" }],
  [/^DELETE games\/\w+$/, { keeps: "deletion" }],
  [/^POST drills\/attempts$/, { keeps: "attempt" }],
  [/^DELETE drills\/\w+$/, { keeps: "drillDeletion" }],
];

/** @typedef {ReturnType<typeof describe>} Asked */

/** @param {string} path @param {RequestOptions} options */
function describe(path, options) {
  const [address, query] = path.split("?");
  const route = `${options.method ?? "GET"} ${address}`;
  const rule = RULES.find(([pattern]) => pattern.test(route))?.[1];
  return { ...rule, path, options, route, query, id: path.match(/^games\/(\w+)/)?.[1] ?? "" };
}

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

/** Whether the device knows this game better than the server. @param {Asked} asked */
async function isAhead({ route, id, query }) {
  if (route === "GET me/game") return (await allRows())[0]?.isWaiting;
  return route === `GET games/${id}` && !query && (await rowOf(id))?.isWaiting;
}

/** Sends up what the answer depends on. Says whether the server has all of it. @param {Asked} asked */
async function catchUp({ id, needsAll }) {
  if (!id && !needsAll) return true;
  const rows = id ? [await rowOf(id)] : await allRows();
  if (!rows.some((row) => row?.isWaiting) && (await readAll("requests")).length === 0) return true;
  const { sync, sendWaiting } = await device();
  return (id ? sendWaiting(id) : sync()).catch(() => false);
}

/** @param {Asked} asked */
async function fromServer(asked) {
  const { path, options, route, id, keeps } = asked;
  const isWhole = await catchUp(asked);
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
  if (!isWhole && route === "GET games")
    return (await device()).withWaiting(new URLSearchParams(asked.query), response);
  if (keeps) {
    const copy = response.clone();
    const keeping = device()
      .then(({ REPLIES }) => /** @type {Promise<unknown>} */ (REPLIES[keeps](copy, asked)))
      .catch(() => {});
    // The first screen does not wait for the device's code.
    if (!route.startsWith("GET")) await keeping;
  }
  return response;
}

/** Takes the place of a request to the server. @param {string} path @param {RequestOptions} options @returns {Promise<Response>} */
export async function answer(path, options) {
  const asked = describe(path, options);
  const fromDevice = async () => (await device()).answer(path, options);
  if (isSite) return (await fromDevice()) ?? Promise.reject(new Refused({ code: "needs_server" }));
  if (options.key && options.key !== server.key) return askServer(path, options);
  if (isAway) untilReachable();
  const isFirst = asked.isInstant || isAway || (await isAhead(asked));
  const first = isFirst && (await fromDevice().catch(unlessUnreachable));
  if (first) return first;
  const reply = fromServer(asked);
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
