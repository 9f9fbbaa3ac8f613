// Fetches what the first screen does without: the WebAssembly of `crates/worker`, and the coach's weights.

import { chunks, Refused } from "../core/api.js";
import { fileUrl } from "../core/load.js";
import init, * as functions from "../engine/worker.js";

/** The bytes of each file. A test holds this to `crates/coach`. */
export const WEIGHTS = { "weights.bin": 4069069, "weights-3x4.bin": 2491240 };
export const WEIGHTS_BYTES = Object.values(WEIGHTS).reduce((sum, bytes) => sum + bytes);

const MODULE = "engine/worker_bg.wasm";
export const WORKER = "device/background-worker.js";

/** Keeps what `make` gives, but never a failure. @template T @param {() => Promise<T>} make */
function once(make) {
  /** @type {Promise<T> | undefined} */
  let made;
  return () => {
    made ??= make();
    made.catch(() => (made = undefined));
    return made;
  };
}

/** The service worker keeps it. Where there is none, the browser's cache does. @param {string} path From the top of ui/. @param {(bytes: number) => void} [progress] */
export async function fetchFile(path, progress) {
  const response = await fetch(fileUrl(path)).catch(() => undefined);
  if (!response?.ok) throw new Refused({ code: "unreachable" });
  const parts = [];
  for await (const chunk of chunks(response)) {
    parts.push(chunk);
    progress?.(chunk.length);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

export const compiled = once(async () => WebAssembly.compile(await fetchFile(MODULE)));

const started = once(async () => init({ module_or_path: await compiled() }));

/** Runs quick functions of the module in the page itself, where a key need not wait for a worker. @template T @param {(module: typeof functions) => T} call */
export async function quickly(call) {
  await started();
  try {
    return await call(functions);
  } catch (error) {
    throw typeof error === "string" ? new Refused(JSON.parse(error)) : error;
  }
}

/** Tells of `progress` while the weights come. */
export const fetching = new EventTarget();

/** By their files' names. */
export const weights = once(async () => {
  let done = 0;
  const count = (/** @type {number} */ bytes) => {
    done += bytes;
    fetching.dispatchEvent(new ProgressEvent("progress", { loaded: done, total: WEIGHTS_BYTES }));
  };
  const fetchOne = async (/** @type {[string, number]} */ [name, length]) => {
    const bytes = await fetchFile(`engine/${name}`, count);
    // A network that wants a login answers every request with its own page.
    if (bytes.length !== length) throw new Refused({ code: "unreachable" });
    return /** @type {const} */ ([name, bytes]);
  };
  return new Map(await Promise.all(Object.entries(WEIGHTS).map(fetchOne)));
});

/** Has all that the coach needs fetched, or says that the coach is not here. */
export const fetchCoach = once(() =>
  Promise.all([weights(), compiled(), fetchFile(WORKER)]).catch((error) => {
    throw error instanceof Refused ? new Refused({ code: "no_coach" }) : error;
  }),
);

/** Whether the coach would work with no connection. */
export async function isCoachKept() {
  const isKept = async (/** @type {string} */ path) => {
    const response = await fetch(fileUrl(path), { cache: "only-if-cached", mode: "same-origin" });
    response.body?.cancel();
    return response.ok;
  };
  const paths = [MODULE, WORKER, ...Object.keys(WEIGHTS).map((name) => `engine/${name}`)];
  return (await Promise.all(paths.map((path) => isKept(path).catch(() => false)))).every(Boolean);
}

/** With no service worker, the screens that show the coach's answers have to be fetched too. */
async function fetchPage() {
  const script = new TextDecoder().decode(await fetchFile("../../service-worker.js"));
  /** @type {{files: {path: string}[]}} */
  const { files } = JSON.parse(script.match(/^const RELEASE = (.*);/)?.[1] ?? "");
  const isWanted = (/** @type {string} */ path) =>
    /^(?!desktop\/).*(\/.*\.js|\.css|\.html|\.ttf|\.wasm)$/.test(path);
  await Promise.all(files.filter(({ path }) => isWanted(path)).map(({ path }) => fetchFile(path)));
}

export async function keepCoach() {
  await fetchCoach();
  if (!navigator.serviceWorker) await fetchPage();
}
