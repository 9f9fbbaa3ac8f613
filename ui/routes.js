// Which address is which screen. A screen's code and style are fetched when it is first shown.

import { get } from "./core/api.js";
import { takeNewKey } from "./core/key.js";
import { load } from "./core/load.js";
import { rename } from "./core/router.js";
import { createGame, lastKind } from "./parts/start.js";

const play = () => load(import("./screens/play/screen.js"));
const review = () => load(import("./screens/review/screen.js"));
const race = () => load(import("./screens/race/screen.js"));

/** @type {Route[]} */
export const ROUTES = [
  { path: /^$/, open: (visit) => playAt(visit, myGame(visit.signal)) },
  { path: /^new$/, open: (visit) => playAt(visit, challenge(visit)) },
  { path: /^g\/([^/]+)(?:\/(\d+))?$/, open: openGame },
  { path: /^p\/([^/]+)$/, open: async (visit, id) => (await review()).openChannel(visit, id) },
  {
    path: /^daily(?:\/([^/]+))?$/,
    open: async (visit, day) => (await race()).openDaily(visit, day),
  },
  route(/^r\/([^/]+)$/, race),
  route(/^races$/, () => import("./screens/race/list.js")),
  route(/^leaderboard$/, () => import("./screens/leaderboard/screen.js")),
  route(/^player\/([^/]+)$/, () => import("./screens/leaderboard/player.js")),
  route(/^watch$/, () => import("./screens/lobby/screen.js")),
  route(/^study$/, () => import("./screens/study/list.js")),
  route(/^lesson$/, () => import("./screens/study/lesson.js")),
  route(/^board$/, () => import("./screens/study/board.js")),
  route(/^drill$/, () => import("./screens/study/drill.js")),
  route(/^puzzles$/, () => import("./screens/study/puzzles.js")),
  route(/^pair\/([^/]+)$/, () => import("./screens/pair/screen.js")),
  route(/^library$/, () => import("./screens/library/screen.js")),
  route(/^progress$/, () => import("./screens/progress/screen.js")),
  streamRoute(/^([gp])\/([^/]+)\/overlay$/, () => import("./screens/overlay/screen.js")),
  streamRoute(/^r\/([^/]+)\/overlay$/, () => import("./screens/race/overlay.js")),
];

/** The addresses that need no server, and so are all that the static site has. */
export const SOLO = /^(|new|g\/[^/]+(\/\d+)?|study|lesson|board|drill|puzzles|library)$/;

/** A route to the `open` of a screen's module. @param {RegExp} path @param {() => Promise<Pick<Route, "open">>} importer @returns {Route} */
function route(path, importer) {
  return {
    path,
    open: async (visit, ...groups) => (await load(importer(), visit.signal)).open(visit, ...groups),
  };
}

/** The same, for a screen that streaming software shows. @param {Parameters<typeof route>} parts */
function streamRoute(...parts) {
  return { ...route(...parts), onStream: true };
}

/** @param {Visit} visit @param {string} id @param {string} [ply] */
async function openGame(visit, id, ply) {
  /** @type {Game} */
  const game = await get(`games/${encodeURIComponent(id)}`, visit.signal);
  const plays = game.rights.play && ply === undefined && !visit.query.has("watch");
  if (plays && game.race) return openRace(visit, game.race);
  const screen = await (plays ? play() : review());
  visit.signal.throwIfAborted();
  await screen.open(visit, game, { ply: ply === undefined ? ply : Number(ply), addressed: true });
}

/** @param {Visit} visit @param {string} id */
async function openRace(visit, id) {
  rename(`r/${id}`);
  return (await race()).open(visit, id);
}

/** Plays a game that has no address yet. @param {Visit} visit @param {Promise<Game>} coming */
async function playAt(visit, coming) {
  const [screen, game] = await Promise.all([play(), coming]);
  visit.signal.throwIfAborted();
  if (game.race) return openRace(visit, game.race);
  rename(`g/${game.id}`);
  screen.open(visit, game);
}

/** The game that I left, or a new one. @param {AbortSignal} signal @returns {Promise<Game>} */
async function myGame(signal) {
  // A damaged game must not keep its player from playing another. The library lists it as damaged.
  const unlessDamaged = (/** @type {{code?: string}} */ error) =>
    error.code === "damaged" ? undefined : Promise.reject(error);
  /** @type {Game | null | undefined} */
  const left = takeNewKey() ? null : await get("me/game", signal).catch(unlessDamaged);
  // A ranked game withholds its seed for as long as it can be played on.
  if (left && (!left.race || (left.ranked && !left.rights.seed))) return left;
  // A race has its own screen, so Play leads to the game from before the race.
  /** @type {GameList | undefined} */
  const list = left ? await get("games?status=unfinished", signal) : undefined;
  return (
    list?.games.find(({ race, rights }) => !race && rights.play) ?? createGame(lastKind(), signal)
  );
}

/** @param {Visit} visit */
function challenge({ query, signal }) {
  const start_score = Number(query.get("start_score"));
  return createGame({ ...Object.fromEntries(query), public: false, start_score }, signal);
}
