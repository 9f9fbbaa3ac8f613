// A client's side of the protocol: what to join with, and which commands to keep, resend or drop.
// It does no I/O. The transcripts in tests/transcripts hold it to the same rules as the Rust client.

const MAX_UNSAVED = 500;

/** After these errors, there is no game to come back to. */
const FINAL = ["not_found", "damaged"];

export class Rejoiner {
  /** @type {Command[]} The commands after number `#saved`. */
  unsaved = [];
  #saved = 0;
  /** The last command that the present connection has been given. */
  #sent = 0;
  /** The last command whose result has been heard. */
  #answered = 0;
  /** Whether the present connection has had its `state`. */
  #joined = false;
  /** @type {number | undefined} The turn in the last `state`. Unset until the first `state`. */
  #turn;
  /** Whether the last reconnect found another client playing. */
  #displaced = false;

  /** @param {boolean} plays It turns false once play has gone to another client for good. */
  constructor(plays) {
    this.plays = plays;
  }

  /** The number of the last command. */
  get n() {
    return this.#saved + this.unsaved.length;
  }

  get isFull() {
    return this.unsaved.length >= MAX_UNSAVED;
  }

  get hasJoinedBefore() {
    return this.#turn !== undefined;
  }

  /** The commands that the board does not show yet. */
  get unanswered() {
    return this.unsaved.slice(Math.max(0, this.#answered - this.#saved));
  }

  /** Starts a new connection, and gives the fields of a player's join that depend on the past. */
  connect() {
    this.#joined = false;
    return this.plays ? { resume: this.hasJoinedBefore, turn: this.#turn } : undefined;
  }

  /** Keeps a command until it is saved, and says whether it was taken. @param {Command} command */
  push(command) {
    return this.plays && this.hasJoinedBefore && !this.isFull && this.unsaved.push(command) > 0;
  }

  /** The numbered commands to send now, which count as sent from here on. */
  toSend() {
    if (!this.#joined) return [];
    const first = this.#sent;
    this.#sent = this.n;
    return this.unsaved
      .slice(first - this.#saved)
      .map((command, i) => ({ ...command, n: first + i + 1 }));
  }

  /** Says what to do with the connection. @param {ServerMessage} message @returns {"stay" | "rejoin" | "stop"} */
  hear(message) {
    if (message.t === "state") {
      const continues = message.resumed && message.n >= this.#saved && message.n <= this.n;
      if (!this.hasJoinedBefore || !continues) [this.unsaved, this.#saved] = [[], message.n];
      this.#displaced = this.hasJoinedBefore && !message.resumed;
      this.#turn = message.turn;
      this.#sent = this.#answered = message.n;
      this.#joined = true;
    } else if (message.t === "frame" || message.t === "blocked") {
      this.#answered = message.n;
    } else if (message.t === "saved" && message.n > this.#saved && message.n <= this.#sent) {
      this.unsaved.splice(0, message.n - this.#saved);
      this.#saved = message.n;
    }
    if (message.t !== "error") return "stay";
    // This client's own earlier join may have arrived late and taken play. Rejoining tells whether
    // it was that, or another client.
    if (message.code === "taken_over" && !this.#displaced) return "rejoin";
    if (["taken_over", "not_yours", ...FINAL].includes(message.code)) {
      this.plays = false;
      this.unsaved = [];
      this.#sent = this.#saved;
    }
    return FINAL.includes(message.code) ? "stop" : "stay";
  }
}
