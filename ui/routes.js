// Which address is which screen. A screen's code and style are fetched when it is first shown.

import { get } from "./api.js";
import { createGame, lastKind } from "./game/start.js";
import { takeNewKey } from "./key.js";
import { load } from "./load.js";
import { rename } from "./router.js";

const play = () => load(() => import("./play/screen.js"));
const review = () => load(() => import("./review/screen.js"));
const channel = () => load(() => import("./review/channel.js"));
const overlay = () => load(() => import("./overlay/screen.js"));
const lobby = () => load(() => import("./lobby/screen.js"));
const race = () => load(() => import("./race/screen.js"));
const races = () => load(() => import("./race/list.js"));
const raceOverlay = () => load(() => import("./race/overlay.js"));
const library = () => load(() => import("./library/screen.js"));
const progress = () => load(() => import("./progress/screen.js"));

/** @type {Route[]} */
export const ROUTES = [
  { path: /^$/, open: (visit) => playAt(visit, myGame(visit.signal)) },
  { path: /^new$/, open: (visit) => playAt(visit, challenge(visit)) },
  { path: /^g\/([^/]+)(?:\/(\d+))?$/, open: openGame },
  { path: /^p\/([^/]+)$/, open: async (visit, id) => (await channel()).open(visit, id) },
  {
    path: /^([gp])\/([^/]+)\/overlay$/,
    open: async (visit, kind, id) => (await overlay()).open(visit, kind, id),
    onStream: true,
  },
  { path: /^r\/([^/]+)$/, open: async (visit, id) => (await race()).open(visit, id) },
  {
    path: /^r\/([^/]+)\/overlay$/,
    open: async (visit, id) => (await raceOverlay()).open(visit, id),
    onStream: true,
  },
  {
    path: /^daily(?:\/([^/]+))?$/,
    open: async (visit, day) => (await race()).openDaily(visit, day),
  },
  { path: /^races$/, open: async (visit) => (await races()).open(visit) },
  { path: /^watch$/, open: async (visit) => (await lobby()).open(visit) },
  {
    path: /^(study|board|drill|puzzles)$/,
    open: async (visit, name) => (await load(() => import(`./study/${name}.js`))).open(visit),
  },
  { path: /^library$/, open: async (visit) => (await library()).open(visit) },
  { path: /^progress$/, open: async (visit) => (await progress()).open(visit) },
];

/** @param {Visit} visit @param {string} id @param {string} [ply] */
async function openGame(visit, id, ply) {
  /** @type {Game} */
  const game = await get(`games/${encodeURIComponent(id)}`, visit.signal);
  const plays = game.rights.play && ply === undefined && !visit.query.has("watch");
  if (plays && game.race) {
    rename(`r/${game.race}`);
    return (await race()).open(visit, game.race);
  }
  const screen = await (plays ? play() : review());
  visit.signal.throwIfAborted();
  await screen.open(visit, game, { ply: ply === undefined ? ply : Number(ply), addressed: true });
}

/** Plays a game that has no address yet. @param {Visit} visit @param {Promise<Game>} coming */
async function playAt(visit, coming) {
  const [screen, game] = await Promise.all([play(), coming]);
  visit.signal.throwIfAborted();
  rename(`g/${game.id}`);
  screen.open(visit, game);
}

/** The game that I left, or a new one. @param {AbortSignal} signal @returns {Promise<Game>} */
async function myGame(signal) {
  // A damaged game must not keep its player from playing another. The library names it.
  const unlessDamaged = (/** @type {{code?: string}} */ error) =>
    error.code === "damaged" ? undefined : Promise.reject(error);
  /** @type {Game | null | undefined} */
  const left = takeNewKey() ? null : await get("me/game", signal).catch(unlessDamaged);
  if (left && !left.race) return left;
  // A race has its own screen, so Play leads to the game from before it.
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
