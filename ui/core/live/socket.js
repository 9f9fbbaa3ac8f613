// A websocket that reconnects by itself.

import { server, untilReachable } from "../api.js";
import { isSite } from "../site.js";

/** The server sends something every 3 s, so a silence this long means that it is gone. */
const SILENCE_MS = 7000;
const FIRST_RETRY_MS = 50;
const SLOWEST_RETRY_MS = 1000;

/**
 * @template Message
 * @typedef {object} Handlers
 * @property {() => Promise<unknown>} [before] Each connection waits for it. If it fails, the connection is lost.
 * @property {() => void} [opened]
 * @property {(message: Message) => void} heard
 * @property {() => void} [lost]
 */

/** @template {{t: string}} Message */
export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  /** Rises with each close, which ends a wait for `before`. */
  #closes = 0;
  #retryMs = FIRST_RETRY_MS;
  #path;
  #handlers;

  /** @param {string} path @param {Handlers<Message>} handlers */
  constructor(path, handlers) {
    this.#path = path;
    this.#handlers = handlers;
  }

  /** Opens a new connection, in place of any that there is. */
  connect() {
    this.close();
    if (isSite) return;
    const [{ before }, closes] = [this.#handlers, this.#closes];
    if (!before) return this.#open();
    before().then(
      () => closes === this.#closes && this.#open(),
      () => closes === this.#closes && this.#lose(),
    );
  }

  #open() {
    const socket = new WebSocket(`${server.url.replace("http", "ws")}api/${this.#path}`);
    socket.onopen = () => this.#handlers.opened?.();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.t !== "error") this.#retryMs = FIRST_RETRY_MS;
      this.#after(SILENCE_MS, () => this.#lose());
      this.#handlers.heard(message);
    };
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#after(SILENCE_MS, () => this.#lose());
  }

  /** @param {object} message */
  send(message) {
    this.sendText(JSON.stringify(message));
  }

  /** @param {string} text */
  sendText(text) {
    this.#socket?.send(text);
  }

  close() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#closes++;
    if (this.#socket)
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  #lose() {
    this.close();
    // The jitter spreads out a crowd that lost the same server.
    this.#after(this.#retryMs * (0.5 + Math.random()), async () => {
      const timer = this.#timer;
      // Firefox holds back a websocket for up to a minute after several have failed, so none is
      // tried until plain HTTP gets through.
      await untilReachable();
      if (timer === this.#timer) this.connect();
    });
    this.#retryMs = Math.min(this.#retryMs * 2, SLOWEST_RETRY_MS);
    this.#handlers.lost?.();
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
