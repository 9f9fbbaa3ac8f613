// A connection to a game that the server folds: one that is watched, or whose seed is withheld.
// It outlives its screen for as long as it has unsaved commands.

import { server } from "../api.js";
import { actionOf, Rejoiner } from "../engine.js";
import { randomHex } from "../storage.js";
import { Socket } from "./socket.js";

/** @typedef {"connecting" | "online" | "offline" | "gone"} Status */
/** @typedef {"player" | "watcher" | "preview"} Role A preview does not count as a watcher. */
/** @typedef {(message?: ServerMessage) => void} Listener */

/** @type {Set<Live>} */
const connections = new Set();

addEventListener("beforeunload", (event) => {
  if ([...connections].some((live) => live.unsaved > 0)) event.preventDefault();
});

export class Live {
  /** @type {Status} */
  status = "connecting";
  /** The last error that the server sent since it last took a join. @type {Refusal | undefined} */
  trouble;
  /** @type {Command[]} Commands given before the first `state`. They are sent once it has come. */
  #early = [];
  /** @type {Slides | undefined} */
  #slides;
  /** The commands that the board does not show yet, after those. @type {Command[]} */
  #sent = [];
  #rejoiner;
  /** @type {{signal: AbortSignal, listener: Listener} | undefined} The screen that uses the connection now. */
  #screen;
  /** @type {Socket<ServerMessage>} */
  #socket;

  /** Use `Live.open`. @param {string} id @param {Role} role @param {() => Promise<unknown>} [before] */
  constructor(id, role, before) {
    this.id = id;
    // It keeps the key, so that moves are still saved after the browser changes its own.
    const key = role === "player" ? server.key : undefined;
    this.#rejoiner = new Rejoiner(key, randomHex(8), role === "preview");
    this.#socket = new Socket(`games/${id}/live`, {
      before,
      opened: () => this.#socket.sendText(this.#rejoiner.connect()),
      heard: (message) => this.#hear(message),
      lost: () => {
        this.status = "offline";
        this.#tell();
      },
    });
  }

  /**
   * A player who comes back to a game with unsaved moves gets the connection that holds them.
   * @param {string} id
   * @param {Role} role
   * @param {AbortSignal} signal Ends the connection, once everything is saved.
   * @param {Listener} listener Also called when only the status changed.
   * @param {() => Promise<unknown>} [before] Each connection waits for it.
   */
  static open(id, role, signal, listener, before) {
    const unfinished = [...connections].find((old) => old.id === id && old.unsaved > 0);
    const live = (role === "player" && unfinished) || new Live(id, role, before);
    live.#screen = { signal, listener };
    signal.addEventListener("abort", () => live.#tell());
    connections.add(live);
    live.#reconnect();
    return live;
  }

  /** False for a watcher, and once play has gone to another client for good. */
  get plays() {
    return this.#rejoiner.plays();
  }

  /** How many commands are not saved yet. */
  get unsaved() {
    return this.#early.length + this.#rejoiner.unsaved();
  }

  /** @returns {Sign} */
  get sign() {
    return this.status === "offline" ? "offline" : this.unsaved > 0 ? "saving" : "saved";
  }

  /** The commands that the board does not show yet. */
  get unanswered() {
    return [...this.#early, ...this.#sent];
  }

  /** Whether a command would be taken now. */
  get takesCommands() {
    const open = this.status === "online" || this.status === "connecting";
    return this.plays && open && !this.#rejoiner.isFull();
  }

  /** Where each legal move sent now would take the tiles, if that is known. */
  get paths() {
    return this.#slides?.n === this.#rejoiner.n() ? this.#slides.paths : undefined;
  }

  /** Says whether the command was taken. @param {Command} command */
  send(command) {
    if (!this.takesCommands) return false;
    (this.#rejoiner.push(actionOf(command)) ? this.#sent : this.#early).push(command);
    if (this.status === "online") this.#flush();
    return true;
  }

  #flush() {
    for (let text = this.#rejoiner.nextToSend(); text; text = this.#rejoiner.nextToSend())
      this.#socket.sendText(text);
  }

  /** A reconnect that the page chose is no outage, so keys still count. */
  #reconnect() {
    if (this.status === "online") this.status = "connecting";
    this.#socket.connect();
  }

  /** @param {ServerMessage} message */
  #hear(message) {
    const [rejoiner, wasPlaying] = [this.#rejoiner, this.plays];
    if (message.t === "slides") {
      this.#slides = message;
      return;
    }
    if (message.t === "state") rejoiner.hearState(message.n, message.resumed, message.turn);
    if (message.t === "saved") rejoiner.hearSaved(message.n);
    if (message.t === "state" || message.t === "frame" || message.t === "blocked")
      this.#sent.splice(0, this.#sent.length - (rejoiner.n() - message.n));
    if (message.t === "state") {
      this.#slides = this.trouble = undefined;
      this.status = "online";
      for (const command of this.#early.splice(0)) this.send(command);
      this.#flush();
    } else if (message.t === "error") {
      const next = rejoiner.hearError(message.code);
      if (next === "rejoin") return this.#reconnect();
      // After a takeover, each command that was still on its way gets `not_yours`.
      if (message.code !== "not_yours" || wasPlaying) this.trouble = message;
      if (!this.plays) [this.#early, this.#sent] = [[], []];
      if (next === "stop") this.#end();
    }
    this.#tell(message);
  }

  #end() {
    this.status = "gone";
    connections.delete(this);
    this.#socket.close();
  }

  /** @param {ServerMessage} [message] */
  #tell(message) {
    if (this.#screen?.signal.aborted === false) this.#screen.listener(message);
    else if (this.unsaved === 0) this.#end();
  }
}
