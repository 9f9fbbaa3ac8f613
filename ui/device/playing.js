// Playing a game that this device holds. A command's frame comes at once, and a connection passes
// the command on while there is one. To a screen it looks like a `Live`.

import { retrying } from "../core/actions.js";
import { isAway, isTemporary, Refused, server } from "../core/api.js";
import { sleep } from "../core/dom.js";
import { Streamer } from "../core/engine.js";
import { Socket } from "../core/live/socket.js";
import { isSite } from "../core/site.js";
import { randomHex } from "../core/storage.js";
import { download, hold, reserveForStream, upload } from "./exchange.js";

/** How long a refused game waits before it is sent again. */
const REFUSED_MS = 15_000;

export class Playing {
  /** @type {import("../core/live/live.js").Status} */
  status = isSite ? "offline" : "connecting";
  /** Why the server does not take the game, since it last did. @type {Refusal | undefined} */
  trouble;
  /** The commands given before the log has come. @type {Command[]} */
  unanswered = [];
  /** @type {import("./held.js").HeldGame | undefined} */
  #held;
  #client = randomHex(8);
  #streamer = new Streamer(server.key, this.#client);
  /** The server's last `state`, for when play turns out to have gone elsewhere. @type {ServerMessage | undefined} */
  #serverState;
  /** @type {Socket<ServerMessage>} */
  #socket;
  /** @type {import("../core/live/live.js").Listener} */
  #tell;
  #signal;

  /** @param {Game} game @param {AbortSignal} signal @param {import("../core/live/live.js").Listener} listener */
  constructor(game, signal, listener) {
    this.#signal = signal;
    this.#tell = (message) => signal.aborted || listener(message);
    this.#socket = new Socket(`games/${game.id}/live`, {
      before: () => this.#exchange(),
      opened: () => this.#socket.sendText(this.#streamer.connect()),
      heard: (message) => this.#hear(message),
      lost: () => this.#disconnect("offline"),
    });
    this.#start(game, signal).catch((error) => {
      [this.status, this.trouble] = ["gone", error];
      this.#tell();
    });
  }

  get plays() {
    return this.#streamer.plays();
  }

  get takesCommands() {
    return this.plays && this.status !== "gone" && (this.#held ? true : this.status !== "offline");
  }

  /** Where the game's moves are. @returns {Sign} */
  get sign() {
    const held = this.#held;
    if (!held && this.status === "offline") return "offline";
    // The copy that is being read may have moves that the server lacks.
    if (!held && this.status === "connecting") return "saving";
    if (!held?.row.isWaiting) return this.unanswered.length > 0 ? "saving" : "saved";
    if (this.status !== "offline" && !isAway) return "saving";
    if (held.isUnstorable) return "notSaved";
    return held.isOnlyInMemory ? "savingHere" : "savedHere";
  }

  /** Says whether the command was taken. @param {Command} command */
  send(command) {
    if (!this.takesCommands) return false;
    if (!this.#held) return this.unanswered.push(command) > 0;
    const frame = this.#held.apply(command);
    this.#flush();
    this.#tell(frame ? { t: "frame", ...frame } : { t: "blocked", n: 0 });
    return true;
  }

  /** @param {Game} game @param {AbortSignal} signal */
  async #start(game, signal) {
    const { key } = server;
    const held = await retrying(signal, () =>
      hold(game, key).catch((error) => {
        this.#disconnect("offline");
        throw error;
      }),
    );
    this.#held = held;
    this.#show();
    for (const command of this.unanswered.splice(0)) this.send(command);
    if (signal.aborted) return void dispatchEvent(new Event("tilefold-waiting"));
    signal.addEventListener("abort", () => this.#leave());
    const showAndReconnect = () => {
      if (!this.plays) return;
      this.#show();
      if (held.isStreaming) this.#reconnect();
    };
    for (const type of ["replaced", "hint"])
      held.addEventListener(type, showAndReconnect, { signal });
    const showSign = () => ["savedHere", "notSaved"].includes(this.sign) && this.#tell();
    held.addEventListener("written", showSign, { signal });
    this.#socket.connect();
  }

  /** Tells the screen how the copy stands. @param {object} [more] What only the server knows. */
  #show(more) {
    const state = { ...more, t: "state", playing: true, ...this.#held?.state };
    this.#tell(/** @type {ServerMessage} */ (state));
  }

  /** Brings the server and the copy to the same game, which a connection needs. */
  async #exchange() {
    const held = this.#held;
    if (!held || !this.plays) return;
    try {
      await upload(held, { client: this.#client, latest: true });
      if (this.#streamer.isStale()) await download(held);
      await reserveForStream(held, this.#signal);
    } catch (error) {
      // The connection will tell that the game is gone.
      if (error instanceof Refused && error.code === "not_found") return;
      const isRefusal = error instanceof Refused && error.code !== "unreachable";
      this.trouble = isRefusal ? /** @type {Refusal} */ (error) : undefined;
      if (this.#signal.aborted) throw error;
      this.#disconnect("offline");
      if (!isTemporary(error)) await sleep(REFUSED_MS);
      throw error;
    }
  }

  #leave() {
    this.#socket.close();
    this.#disconnect(this.status);
    dispatchEvent(new Event("tilefold-waiting"));
  }

  /** @param {Playing["status"]} status */
  #disconnect(status) {
    if (this.#held && this.plays) this.#held.isStreaming = false;
    this.#streamer.disconnect();
    this.status = status;
    this.#tell();
  }

  #reconnect() {
    this.#disconnect("connecting");
    this.#socket.connect();
  }

  #flush() {
    const next = () => this.#held && this.#streamer.nextToSend(this.#held.copy);
    for (let text = next(); text; text = next()) this.#socket.sendText(text);
  }

  /** @param {ServerMessage} message */
  #hear(message) {
    const held = this.#held;
    if (!held) return;
    if (message.t === "error") return this.#hearError(message, held);
    if (message.t === "state") this.status = "online";
    if (!this.plays) return void this.#tell(message);
    if (message.t === "state") {
      this.#serverState = message;
      const next = this.#streamer.hearState(held.copy, JSON.stringify(message));
      if (next === "rejoin") this.#reconnect();
    } else if (message.t === "saved") {
      const wasSeated = this.#streamer.isSeated();
      if (this.#streamer.hearSaved(held.copy, message.n) === "rejoin") return this.#reconnect();
      held.store();
      this.#flush();
      this.trouble = undefined;
      if (wasSeated) this.#tell(message);
      else this.#hearPresence(this.#serverState, held);
    } else if (message.t === "presence") {
      this.#hearPresence(message, held);
    }
  }

  /** @param {ServerMessage | undefined} message @param {import("./held.js").HeldGame} held */
  #hearPresence(message, held) {
    if (message?.t !== "state" && message?.t !== "presence") return;
    if (message.hints > held.state.hints) {
      held.copy.hearHints(message.hints);
      held.storeWhole();
    }
    if (message.t === "state") return this.#show(message);
    const { undos, hints } = held.state;
    this.#tell({ ...message, undos, hints });
  }

  /** @param {ServerMessage & Refusal} error @param {import("./held.js").HeldGame} held */
  #hearError(error, held) {
    const wasPlaying = this.plays;
    const next = this.#streamer.hearError(error.code);
    if (next === "rejoin") return this.#reconnect();
    if (error.code !== "not_yours" || wasPlaying) this.trouble = error;
    if (wasPlaying && !this.plays) {
      held.isStreaming = false;
      dispatchEvent(new Event("tilefold-waiting"));
      if (next === "stay") this.#tell(this.#serverState);
    }
    if (next === "stop") {
      this.status = "gone";
      this.#socket.close();
      if (error.code === "not_found" && !held.row.isWaiting) held.drop();
    }
    this.#tell(error);
  }
}
