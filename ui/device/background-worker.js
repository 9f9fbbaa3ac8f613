// A web worker that runs one function of `crates/worker` at a time. `background.js` is its other side.

import * as functions from "../engine/worker.js";

/** @param {import("./background.js").Task} task */
function run({ module, weights, name, args, listens }) {
  if (module) functions.initSync({ module });
  for (const [file, bytes] of weights ?? []) functions.set_weights(file, bytes);
  const listener = (/** @type {unknown} */ news) => postMessage({ news });
  const all = listens ? [...args, listener] : args;
  const result = Reflect.apply(Reflect.get(functions, name), null, all);
  if (!(result instanceof functions.Download)) return result;
  const download = { name: result.name, type: result.media_type, note: result.note };
  const file = new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (result.bytes)]);
  result.free();
  return { ...download, file };
}

self.onmessage = ({ data }) => {
  try {
    postMessage({ result: run(data) });
  } catch (error) {
    postMessage(typeof error === "string" ? { refusal: error } : { failure: String(error) });
  }
};
