// Opens a screenshot or an archive in a worker, with no server. A worker serves one file, since its
// memory is given back only when it ends.

import { Refused } from "../core/api.js";
import { fileUrl } from "../core/load.js";

/** @typedef {typeof import("./opener-worker.js").TASKS} Tasks */

/** A file's first bytes, a character each. @param {ArrayBuffer} file */
export const startOf = (file) => String.fromCharCode(...new Uint8Array(file.slice(0, 12)));

/** @param {ArrayBuffer} file */
export const isPicture = (file) => /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s.test(startOf(file));

/** @param {ArrayBuffer} file */
export const isArchive = (file) => ["PK\x03\x04", "PK\x05\x06"].includes(startOf(file).slice(0, 4));

export class Opener {
  #worker = new Worker(fileUrl("parts/opener-worker.js"), { type: "module" });
  #signal;
  /** Ends the task that is under way. @type {(why: unknown) => void} */
  #fail = () => {};

  /** @param {AbortSignal} signal Closes it. */
  constructor(signal) {
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      this.close();
      this.#fail(signal.reason);
    });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(new Refused({ code: "unreachable" }));
    };
  }

  /**
   * @template {keyof Tasks} Task
   * @param {Task} task @param {Parameters<Tasks[Task]>[0]} argument
   * @returns {Promise<ReturnType<Tasks[Task]>>}
   */
  ask(task, argument) {
    return new Promise((done, fail) => {
      this.#signal.throwIfAborted();
      this.#fail = fail;
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        if (data.refusal) fail(new Refused(data.refusal));
        else done(data.result);
      };
      this.#worker.postMessage({ task, argument }, [port2]);
    });
  }

  close() {
    this.#worker.terminate();
  }
}
