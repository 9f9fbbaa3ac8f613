// A game's websocket. It keeps each command until it is saved, reconnects by itself, and resends.

import { locate, server } from "./api.js";
import { randomHex } from "./storage.js";

const MAX_UNSAVED = 500;

/** The server sends a presence every 3 s, so a silence this long means that it is gone. */
const SILENCE_MS = 7000;
const SLOWEST_RETRY_MS = 1500;

/** After these, there is no game to come back to. */
const FINAL = ["not_found", "damaged"];

/** @typedef {"connecting" | "online" | "offline" | "gone"} Status */

/** @typedef {(message?: ServerMessage) => void} Listener */

/** @type {Set<Live>} */
const connections = new Set();

addEventListener("beforeunload", (event) => {
  if ([...connections].some((live) => live.unsaved.length > 0)) event.preventDefault();
});

export class Live {
  /** @type {Status} */
  status = "connecting";
  /** Whether this connection plays, rather than watches. */
  playing;
  /** The last error that the server sent since it last took a join. */
  trouble = "";
  /** @type {Command[]} The commands after number `#saved`. */
  unsaved = [];
  #saved = 0;
  /** @type {Slides | undefined} */
  #slides;
  #client = randomHex(8);
  #resume = false;
  /** @type {number | undefined} */
  #turn;
  /** Whether the last reconnect found another client playing. */
  #displaced = false;
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #retryMs = 50;
  #id;
  /** @type {{signal: AbortSignal, listener: Listener} | undefined} The screen that has it now. */
  #screen;

  /** Use `Live.open`. @param {string} id @param {boolean} playing */
  constructor(id, playing) {
    this.#id = id;
    this.playing = playing;
  }

  /**
   * A player who comes back to a game with unsaved moves gets the connection that holds them.
   * @param {string} id
   * @param {boolean} playing
   * @param {AbortSignal} signal Ends the connection, once everything is saved.
   * @param {Listener} listener Also called when only the status changed.
   */
  static open(id, playing, signal, listener) {
    const unfinished = [...connections].find((old) => old.#id === id && old.unsaved.length > 0);
    const live = (playing && unfinished) || new Live(id, playing);
    live.#screen = { signal, listener };
    signal.addEventListener("abort", () => live.#tell());
    connections.add(live);
    live.#close(live.#resume ? "offline" : "connecting");
    live.#connect();
    return live;
  }

  get isFull() {
    return this.unsaved.length >= MAX_UNSAVED;
  }

  /** Where a move sent now would take the tiles, if that is known. @param {Dir} dir */
  pathsOf(dir) {
    const current = this.#slides?.n === this.#saved + this.unsaved.length;
    return current ? this.#slides?.paths[dir] : undefined;
  }

  /** Says whether the command was taken. Before the first `state` it is kept. @param {Command} command */
  send(command) {
    const open = this.status === "online" || this.status === "connecting";
    if (!this.playing || !open || this.isFull) return false;
    this.unsaved.push(command);
    if (this.status === "online") this.#sendFrom(this.unsaved.length - 1);
    return true;
  }

  /** @param {number} index */
  #sendFrom(index) {
    for (let i = index; i < this.unsaved.length; i++) {
      this.#socket?.send(JSON.stringify({ ...this.unsaved[i], n: this.#saved + i + 1 }));
    }
  }

  #connect() {
    const socket = new WebSocket(`${server.url.replace("http", "ws")}api/games/${this.#id}/live`);
    const seat = this.playing && {
      key: server.key,
      client: this.#client,
      resume: this.#resume,
      turn: this.#turn,
    };
    socket.onopen = () =>
      socket.send(JSON.stringify({ t: "join", presence: true, slides: true, ...seat }));
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#after(SILENCE_MS, () => this.#lose());
  }

  /** @param {ServerMessage} message */
  #hear(message) {
    this.#after(SILENCE_MS, () => this.#lose());
    if (message.t === "slides") {
      this.#slides = message;
      return;
    }
    if (message.t === "state") {
      this.#slides = undefined;
      const first = !this.#resume;
      const applied = message.n - this.#saved;
      const resumed = message.resumed && applied >= 0 && applied <= this.unsaved.length;
      if (first || !resumed) this.#saved = message.n;
      this.#displaced = !first && !message.resumed;
      if (!first && !resumed) this.unsaved = [];
      Object.assign(this, { status: "online", trouble: "" });
      this.#resume = true;
      this.#turn = message.turn;
      this.#retryMs = 50;
      this.#sendFrom(message.n - this.#saved);
    } else if (message.t === "saved" && message.n > this.#saved) {
      this.unsaved.splice(0, message.n - this.#saved);
      this.#saved = message.n;
    } else if (message.t === "error" && message.code === "taken_over" && !this.#displaced) {
      // It may have been this client's own earlier join, arriving late. Rejoining tells which.
      this.#close("offline");
      this.#connect();
      return;
    } else if (message.t === "error") {
      if (message.code !== "not_yours") this.trouble = message.code;
      if (["taken_over", "not_yours", ...FINAL].includes(message.code))
        Object.assign(this, { playing: false, unsaved: [] });
      if (FINAL.includes(message.code)) this.#close("gone");
    }
    this.#tell(message);
  }

  #lose() {
    const lost = this.#socket;
    this.#close("offline");
    // The jitter spreads out a crowd that lost the same server.
    this.#after(this.#retryMs * (0.5 + Math.random()), async () => {
      await locate().catch(() => {});
      if (this.#socket === lost && this.status === "offline") this.#connect();
    });
    this.#retryMs = Math.min(this.#retryMs * 2, SLOWEST_RETRY_MS);
    this.#tell();
  }

  /** @param {Status} status */
  #close(status) {
    this.status = status;
    if (status === "gone") connections.delete(this);
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
  }

  /** @param {ServerMessage} [message] */
  #tell(message) {
    if (this.#screen?.signal.aborted === false) this.#screen.listener(message);
    else if (this.unsaved.length === 0) this.#close("gone");
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
