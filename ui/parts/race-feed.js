// A race, kept up to date through its one websocket.

import { server } from "../core/api.js";
import { Socket } from "../core/live/socket.js";

export class Feed {
  online = true;
  /** Set once the host has deleted the race. */
  deleted = false;
  /** The server's clock, less `performance.now()`. The estimate lags, so no move is sent before the start. */
  #offset;

  /** @param {Race} race @param {AbortSignal} signal @param {() => void} changed */
  constructor(race, signal, changed) {
    this.race = race;
    this.#offset = race.now - performance.now();
    // A connection first gets the race as anyone sees it, and then as the key that joined does.
    let forAnyone = true;
    /** @type {Socket<Api.RaceMessage>} */
    const socket = new Socket(`races/${race.id}/live`, {
      opened() {
        forAnyone = true;
        socket.send({ t: "join", key: server.key || null });
      },
      heard: (message) => {
        if (message.t === "error" && message.code === "not_found") {
          this.deleted = true;
          socket.close();
          return changed();
        }
        if (message.t !== "race" && message.t !== "boards") return;
        const skipped = forAnyone;
        forAnyone = false;
        if (skipped) return;
        this.online = true;
        this.#offset = message.now - performance.now();
        this.race = message.t === "race" ? message : withBoards(this.race, message);
        changed();
      },
      lost: () => {
        this.online = false;
        changed();
      },
    });
    signal.addEventListener("abort", () => socket.close());
    socket.connect();
  }

  /** The server's time. */
  get now() {
    return this.#offset + performance.now();
  }

  /** Milliseconds until a live race starts, during its countdown. */
  get countdown() {
    const { state, starts_at } = this.race;
    return state === "waiting" && starts_at ? Math.max(0, starts_at - this.now) : 0;
  }

  /** The race's state, which does not wait for the server to say that the countdown is over. */
  get phase() {
    const { state, starts_at } = this.race;
    return state !== "waiting" || !starts_at ? state : this.countdown ? "countdown" : "running";
  }
}

/** @param {Race} race @param {Api.Boards} boards @returns {Race} */
function withBoards(race, { moved, ranks }) {
  const changes = new Map(moved.map((change) => [change.entrant, change]));
  const standings = race.standings
    .toSorted((a, b) => (a.entrant < b.entrant ? -1 : 1))
    .map((row, i) => ({ ...row, ...changes.get(row.entrant), rank: ranks[i] ?? row.rank }))
    .sort((a, b) => a.rank - b.rank);
  return { ...race, standings };
}
