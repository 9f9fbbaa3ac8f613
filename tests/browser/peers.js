// Other parties that a test needs: a slow link to the server, and a program that plays.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

/** Passes every byte on, `delay` milliseconds late each way. */
export class Link {
  delay = 0;
  /** If set, all connections share so many bytes a second each way, and opening one takes a round trip. */
  rate = 0;
  #sockets = [];
  /** When each direction has sent what it was given. */
  #free = [0, 0];

  constructor(server) {
    this.server = server;
  }

  /** After `stop`, it comes back at the same address. */
  async start() {
    this.listener = createServer((near) => {
      const far = connect(this.server.port, "127.0.0.1");
      this.#sockets.push(near, far);
      const opened = performance.now() + (this.rate ? 2 * this.delay : 0);
      for (const [way, from, to] of [
        [0, near, far],
        [1, far, near],
      ]) {
        // Timers of different lengths may fire out of order, so each waits for the one before.
        let passed = Promise.resolve();
        const pass = (length, action) => {
          const now = performance.now();
          this.#free[way] =
            Math.max(now, this.#free[way]) + (this.rate && (1000 * length) / this.rate);
          const due = sleep(Math.max(this.#free[way], opened) - now + this.delay);
          passed = passed.then(() => due).then(action);
        };
        from.setNoDelay();
        from.on("data", (bytes) => pass(bytes.length, () => to.write(bytes)));
        from.on("close", () => pass(0, () => to.end()));
        from.on("error", () => {});
      }
    }).listen(this.url ? new URL(this.url).port : 0, "127.0.0.1");
    await once(this.listener, "listening");
    this.url = `http://127.0.0.1:${this.listener.address().port}`;
    return this;
  }

  stop() {
    this.listener.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}

export class Player {
  constructor(server, { id }) {
    this.server = server;
    this.id = id;
  }

  async join() {
    this.socket = new WebSocket(
      `${this.server.url.replace("http", "ws")}/api/games/${this.id}/live`,
    );
    await once(this.socket, "open");
    this.socket.send(JSON.stringify({ t: "join", key: this.server.key, client: "program" }));
    this.n = (await this.#hear(({ t }) => t === "state")).n;
    return this;
  }

  /** Sends moves, each `ms` after the last, and `u` for an undo. Returns once they are saved. */
  async play(commands, ms = 100) {
    for (const dir of commands) {
      const command = dir === "u" ? { t: "undo" } : { t: "move", dir, ms };
      this.socket.send(JSON.stringify({ ...command, n: ++this.n }));
    }
    await this.#hear(({ t, n }) => t === "saved" && n === this.n);
  }

  leave() {
    this.socket.terminate();
  }

  #hear(wanted) {
    return new Promise((resolve) => {
      const listener = (data) => {
        if (!wanted(JSON.parse(data))) return;
        this.socket.off("message", listener);
        resolve(JSON.parse(data));
      };
      this.socket.on("message", listener);
    });
  }
}
