// A connection to one game. It outlives its screen for as long as it has unsaved commands.

import { server } from "../api.js";
import { randomHex } from "../storage.js";
import { Rejoiner } from "./rejoiner.js";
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
  /** Kept from the start, so that moves are still saved after the browser changes its key. */
  #identity = { key: server.key, client: randomHex(8) };
  /** @type {{signal: AbortSignal, listener: Listener} | undefined} The screen that uses the connection now. */
  #screen;
  /** @type {Socket<ServerMessage>} */
  #socket;

  /** Use `Live.open`. @param {string} id @param {Role} role */
  constructor(id, role) {
    this.id = id;
    this.role = role;
    this.rejoiner = new Rejoiner(role === "player");
    this.#socket = new Socket(`games/${id}/live`, {
      opened: () => this.#join(),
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
   */
  static open(id, role, signal, listener) {
    const unfinished = [...connections].find((old) => old.id === id && old.unsaved > 0);
    const live = (role === "player" && unfinished) || new Live(id, role);
    live.#screen = { signal, listener };
    signal.addEventListener("abort", () => live.#tell());
    connections.add(live);
    live.#reconnect();
    return live;
  }

  /** How many commands are not saved yet. */
  get unsaved() {
    return this.#early.length + this.rejoiner.unsaved.length;
  }

  /** The commands that the board does not show yet. */
  get unanswered() {
    return [...this.#early, ...this.rejoiner.unanswered];
  }

  /** Whether a command would be taken now. */
  get takesCommands() {
    const open = this.status === "online" || this.status === "connecting";
    return this.rejoiner.plays && open && !this.rejoiner.isFull;
  }

  /** Where each legal move sent now would take the tiles, if that is known. */
  get paths() {
    return this.#slides?.n === this.rejoiner.n ? this.#slides.paths : undefined;
  }

  /** Says whether the command was taken. @param {Command} command */
  send(command) {
    if (!this.takesCommands) return false;
    if (!this.rejoiner.push(command)) this.#early.push(command);
    if (this.status === "online") this.#flush();
    return true;
  }

  #flush() {
    for (const command of this.rejoiner.toSend()) this.#socket.send(command);
  }

  /** A reconnect that the page chose is no outage, so keys still count. */
  #reconnect() {
    if (this.status === "online") this.status = "connecting";
    this.#socket.connect();
  }

  #join() {
    const past = this.rejoiner.connect();
    const player = past && { ...this.#identity, ...past, slides: true };
    this.#socket.send({ t: "join", presence: true, preview: this.role === "preview", ...player });
  }

  /** @param {ServerMessage} message */
  #hear(message) {
    if (message.t === "slides") {
      this.#slides = message;
      return;
    }
    const wasPlaying = this.rejoiner.plays;
    const next = this.rejoiner.hear(message);
    if (next === "rejoin") return this.#reconnect();
    if (message.t === "state") {
      this.#slides = this.trouble = undefined;
      this.status = "online";
      for (const command of this.#early.splice(0)) this.rejoiner.push(command);
      this.#flush();
    } else if (message.t === "error") {
      // After a takeover, each command that was still on its way gets `not_yours`.
      if (message.code !== "not_yours" || wasPlaying) this.trouble = message;
      if (!this.rejoiner.plays) this.#early = [];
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
