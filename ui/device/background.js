// Runs the slow functions of `crates/worker` in web workers. WebAssembly cannot be interrupted, and
// never gives memory back, so a worker is ended to cancel its task, and when it has been idle.

import { Refused } from "../core/api.js";
import { fileUrl } from "../core/load.js";
import { compiled, fetchCoach, WORKER, weights } from "./heavy.js";

const IDLE_MS = 60_000;

/** A cancelled task has this long to end by itself, which costs less than starting another worker. */
const GRACE_MS = 500;

/** @typedef {typeof import("../engine/worker.js")} Module */
/** @typedef {Exclude<keyof Module, "Download">} Name */
/** @typedef {{module?: WebAssembly.Module, weights?: Map<string, Uint8Array>, name: Name, args: unknown[], listens: boolean}} Task */
/** @typedef {{signal?: AbortSignal, needsCoach?: boolean, listener?: (news: never) => void}} Options */

/** A web worker, which starts when it is needed. It takes one task at a time. */
export class Background {
  isBusy = false;
  /** @type {Worker | undefined} */
  #worker;
  #hasWeights = false;
  #timer = 0;
  #idleMs;

  constructor(idleMs = IDLE_MS) {
    this.#idleMs = idleMs;
  }

  /** @template [T=string] @param {Name} name @param {unknown[]} args @param {Options} options @returns {Promise<T>} */
  async run(name, args, { signal, needsCoach, listener }) {
    this.isBusy = true;
    clearTimeout(this.#timer);
    /** @type {Task} */
    const task = { name, args, listens: Boolean(listener) };
    try {
      if (needsCoach) await fetchCoach();
      if (!this.#worker) task.module = await compiled();
      if (needsCoach && !this.#hasWeights) task.weights = await weights();
      signal?.throwIfAborted();
    } catch (error) {
      this.#rest();
      throw error;
    }
    this.#hasWeights ||= Boolean(needsCoach);
    return this.#send(task, signal, listener);
  }

  /** @template T @param {Task} task @param {Options["signal"]} signal @param {Options["listener"]} listener @returns {Promise<T>} */
  #send(task, signal, listener) {
    this.#worker ??= new Worker(fileUrl(WORKER), { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      const cancel = () => {
        this.#timer = setTimeout(() => this.#end(), GRACE_MS);
        reject(signal?.reason);
      };
      const fail = (/** @type {Error} */ error) => {
        signal?.removeEventListener("abort", cancel);
        this.#end();
        reject(error);
      };
      signal?.addEventListener("abort", cancel, { once: true });
      worker.onerror = () => fail(new Refused({ code: "unreachable" }));
      worker.onmessage = ({ data }) => {
        if ("news" in data) return signal?.aborted || listener?.(/** @type {never} */ (data.news));
        // After a panic, such as for lack of memory, the module is not sound.
        if (data.failure) return fail(new Error(data.failure));
        signal?.removeEventListener("abort", cancel);
        this.#rest();
        if (data.refusal) reject(new Refused(JSON.parse(data.refusal)));
        else resolve(data.result);
      };
      worker.postMessage(task);
    });
  }

  #rest() {
    this.isBusy = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#end(), this.#idleMs);
  }

  #end() {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    [this.#worker, this.#hasWeights, this.isBusy] = [undefined, false, false];
  }
}

/** @type {Background[]} */
const pool = [];

/** Runs a task on any worker that is free. @template [T=string] @param {Name} name @param {unknown[]} args @param {Options} options @returns {Promise<T>} */
export function inWorker(name, args, options) {
  if (pool.every(({ isBusy }) => isBusy)) pool.push(new Background());
  return pool.filter(({ isBusy }) => !isBusy)[0].run(name, args, options);
}
