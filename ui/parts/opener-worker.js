// The other side of `opener.js`: runs `crates/opener` off the page's thread.

import init, { Archive, readPicture } from "../engine/opener.js";

/** @type {Archive | undefined} */
let archive;

export const TASKS = {
  /** @param {ArrayBuffer} file @returns {Api.Reading[]} */
  picture: (file) => JSON.parse(readPicture(new Uint8Array(file))),
  /** @param {ArrayBuffer} file @returns {{name: string, size: number, index: number}[]} */
  archive(file) {
    archive = new Archive(new Uint8Array(file));
    return JSON.parse(archive.entries());
  },
  /** A file of the archive. @param {number} index */
  entry: (index) => /** @type {ArrayBuffer} */ (archive?.read(index).buffer),
};

const isReady = init().then(
  () => true,
  () => false,
);

addEventListener("message", async ({ data: { task, argument }, ports: [port] }) => {
  if (!(await isReady)) return port.postMessage({ refusal: { code: "unreachable" } });
  try {
    port.postMessage({
      result: TASKS[/** @type {keyof typeof TASKS} */ (task)](/** @type {never} */ (argument)),
    });
  } catch (error) {
    // Anything but a refusal is a trap, which a file too large for this device's memory may cause.
    const refusal = typeof error === "string" ? JSON.parse(error) : { code: "too_large" };
    port.postMessage({ refusal });
  }
});
