// Other parties that a test needs: a slow link to the server, and a program that plays.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import WebSocket from "ws";

/** Passes every byte on, `delay` milliseconds late each way. */
export class Link {
  delay = 0;
  #sockets = [];

  constructor(server) {
    this.server = server;
  }

  async start() {
    this.listener = createServer((near) => {
      const far = connect(this.server.port, "127.0.0.1");
      this.#sockets.push(near, far);
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        from.on("data", (bytes) => setTimeout(() => to.write(bytes), this.delay));
        from.on("close", () => setTimeout(() => to.end(), this.delay));
        from.on("error", () => {});
      }
    }).listen(0, "127.0.0.1");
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
