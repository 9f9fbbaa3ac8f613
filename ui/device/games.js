// Making, reading and changing single games, with no server.

import { Refused } from "../core/api.js";
import { GameCopy, idOfBranch, randomSeed } from "../core/engine.js";
import { isSite } from "../core/site.js";
import { HeldGame, newBranch } from "./held.js";
import { notesOf, writeNote } from "./notes.js";
import { sendLater, takeBack } from "./outbox.js";
import { allRows } from "./rows.js";

/** @typedef {Partial<Api.GameLog>} Log */

/** A game that is not here may be on the server, if there is one. @param {string} id */
async function heldGame(id, evenIfDeleted = false) {
  const held = await HeldGame.find(id);
  if (held && (evenIfDeleted || !held.row.deletedAt)) return held;
  throw new Refused(
    isSite || held ? { code: "not_found", reason: "no_game" } : { code: "unreachable" },
  );
}

/** As `GET games/{id}`. @param {string} id */
export const gameOf = async (id) => (await heldGame(id)).row.game;

/** @param {string} id */
export const countHint = async (id) => void (await (await heldGame(id)).takeHint());

/** @param {Log} log */
function newCopy(log) {
  try {
    return new GameCopy(JSON.stringify({ log }));
  } catch (error) {
    throw new Refused({ code: "bad_request", reason: /seed/.test(`${error}`) ? "bad_seed" : null });
  }
}

/** Stores a game that begins on this device. @param {GameCopy} copy @param {Partial<Game> & Pick<Game, "origin">} about */
async function add(copy, about) {
  /** @type {Api.GameLog} */
  const { rules, size, seed, start, start_score } = JSON.parse(copy.log());
  const [branch, plays] = [newBranch(), Boolean(seed)];
  const rights = { play: plays, undo: plays, edit: true, analyse: true, fork: true, seed: true };
  const game = /** @type {Game} */ ({
    ...{ id: idOfBranch(branch), rules, size, start_score, recorded: !seed, race: null },
    ...{ seed: seed ?? undefined, start: start ?? undefined, cells: "" },
    ...{ mine: true, public: false, share_notes: false, title: "" },
    rights: { ...rights, counts: about.origin === "standard" },
    ...about,
    name: about.name ?? "",
    played_at: about.played_at ?? new Date().toISOString(),
  });
  const held = new HeldGame({ game, branch, isNew: true }, copy);
  await held.storeWhole();
  return held.row.game;
}

/** @param {Api.NewGame & {ranked?: boolean}} options */
async function create({ rules, size, seed, start, start_score, name, ranked }) {
  if (ranked) return undefined;
  const origin = start || start_score ? "fork" : seed ? "chosen_seed" : "standard";
  const copy = newCopy({ rules, size, seed: seed ?? randomSeed(), start, start_score });
  return add(copy, { origin, name: name ?? "" });
}

/** @param {string} id @param {Api.NewFork} fork */
async function fork(id, { at, seed, moves, name }) {
  const { copy: parent, row } = await heldGame(id);
  const [{ cells, score }, { rules, size }] = [JSON.parse(parent.frame(at)), row.game];
  const copy = newCopy({
    rules,
    size,
    seed: seed ?? randomSeed(),
    start: cells,
    start_score: score,
  });
  for (const dir of moves ?? "") copy.apply(JSON.stringify({ Move: [dir, null] }));
  return add(copy, { origin: "fork", name: name ?? "", parent: { game: id, ply: at } });
}

/** @param {string} id @param {Api.GameEdit} edit */
async function edit(id, { name, title, ...sharing }) {
  // Only a server has anyone to share with.
  if (Object.keys(sharing).length > 0) return undefined;
  const held = await heldGame(id);
  const { game } = held.row;
  await sendLater("PATCH", `games/${id}`, JSON.parse(JSON.stringify({ name, title })));
  await held.store({ game: { ...game, name: name ?? game.name, title: title ?? game.title } });
  return held.row.game;
}

/** The game as Replay JSON, with its title and notes. @param {string} id */
export async function replayOf(id) {
  const { copy, row } = await heldGame(id);
  /** @type {Api.GameLog} */
  const { moves, ms, spawns, redo, hints, unaided, ...setup } = JSON.parse(copy.log());
  const { ply, name, played_at, title, origin } = row.game;
  const played = { moves: moves.slice(0, ply), ms: ms.slice(0, ply) };
  const aided = origin === "imported" && hints > 0 && unaided === 0;
  const about = { name, played_at, title, aided, notes: await notesOf(id) };
  return JSON.stringify({
    tilefold: 1,
    ...setup,
    ...(!setup.seed && { spawns }),
    ...played,
    ...about,
  });
}

/** The game here that has all of this copy's moves, or that the copy carries on. @param {GameCopy} copy */
async function twinOf(copy) {
  /** @type {Api.GameLog} */
  const { seed, start, moves } = JSON.parse(copy.log());
  for (const { game, deletedAt } of await allRows()) {
    if (deletedAt || game.seed !== (seed ?? undefined) || game.start !== (start ?? undefined))
      continue;
    const held = await heldGame(game.id);
    const meeting = copy.meet(held.copy);
    const fits = meeting === "extends" ? seed && game.ply > 0 : meeting !== "diverges" && moves;
    if (meeting === "same" || fits) return { held, meeting };
  }
  return undefined;
}

/** Imports Replay JSON by the rule for two copies. @param {string} text @returns {Promise<Api.Imported>} */
export async function addReplay(text) {
  const { name, played_at, title, aided, notes = [], ...file } = JSON.parse(text);
  const ms = file.ms ?? Array.from(file.moves, () => null);
  // A file that is only a position gets tiles of its own.
  const seed = file.seed ?? (file.moves ? null : randomSeed());
  const copy = newCopy({ ...file, ms, seed, ...(aided && { hints: 1, unaided: 0 }) });
  const twin = await twinOf(copy);
  if (twin?.meeting === "extends") {
    // Moves that came in a file are not unaided.
    await twin.held.takeHint();
    for (let { ply } = twin.held.state; ply < ms.length; ply++)
      twin.held.apply({ t: "move", dir: file.moves[ply], ms: ms[ply] });
  }
  const { id } = twin?.held ?? (await add(copy, { origin: "imported", name, played_at }));
  if (title && !(await gameOf(id)).title) await edit(id, { title });
  const written = await notesOf(id);
  for (const note of notes)
    if (!written.some(({ ply }) => ply === note.ply)) await writeNote(id, note.ply, note);
  return {
    ...(await gameOf(id)),
    already_here: Boolean(twin),
    extended: twin?.meeting === "extends",
  };
}

/** @param {string} id @param {URLSearchParams} query */
async function frames(id, query) {
  const { copy, state } = await heldGame(id);
  const from = Math.min(Number(query.get("from")), state.ply);
  const length = Math.min(Number(query.get("count")), state.ply + 1 - from);
  return Array.from({ length }, (_, index) => JSON.parse(copy.frame(from + index)));
}

/** @param {string} id @param {boolean} isDeleted */
async function setDeleted(id, isDeleted) {
  const [held, path] = [await heldGame(id, true), `games/${id}?undoable=true`];
  await (isDeleted ? sendLater("DELETE", path) : takeBack("DELETE", path));
  await held.store({ deletedAt: isDeleted ? Date.now() : undefined });
  return held.row.game;
}

/** @type {DeviceRoute[]} */
export const ROUTES = [
  ["POST", /^games$/, ({ body }) => create(body)],
  ["GET", /^games\/(\w+)$/, ({ groups: [id] }) => gameOf(id)],
  ["PATCH", /^games\/(\w+)$/, ({ groups: [id], body }) => edit(id, body)],
  ["DELETE", /^games\/(\w+)$/, ({ groups: [id] }) => setDeleted(id, true)],
  ["POST", /^games\/(\w+)\/undelete$/, ({ groups: [id] }) => setDeleted(id, false)],
  ["POST", /^games\/(\w+)\/forks$/, ({ groups: [id], body }) => fork(id, body)],
  ["GET", /^games\/(\w+)\/frames$/, ({ groups: [id], query }) => frames(id, query)],
  [
    "GET",
    /^games\/(\w+)\/timeline$/,
    async ({ groups: [id] }) => new Response((await heldGame(id)).copy.timeline()),
  ],
];
