// The server's address, HTTP requests, and what can go wrong with them.

import { desktop } from "./desktop.js";
import { sleep } from "./dom.js";
import { isSite } from "./site.js";
import { recall } from "./storage.js";
import { say, t } from "./words.js";

const PROBE_MS = 500;
const PROBE_TIMEOUT_MS = 3000;

/** Errors that may pass by themselves. */
const TEMPORARY = ["unreachable", "busy", "storage", "timeout", "too_fast", "internal", "no_coach"];

let appKey = "";

/** Whether the server was found not to answer, and has not answered since. */
export let isAway = isSite;

/** @param {boolean} away */
function noteAway(away) {
  const isBack = isAway && !away;
  isAway = away;
  if (isBack) dispatchEvent(new Event("tilefold-back"));
}

export const server = {
  url: new URL("/", location.href).href,
  /** Read each time, since another tab may have changed it. */
  get key() {
    return appKey || recall("key");
  },
};

/** The server said no, or could not be asked. */
export class Refused extends Error {
  /** @param {{code: string, message?: string, reason?: string | null, params?: object, note?: Api.MoveNote | null}} refusal */
  constructor({ code, message, reason, params, note }) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.params = params;
    /** The stored note, if a change to it was refused as stale. */
    this.note = note;
  }
}

/** Something that the page itself finds wrong. */
export class Problem extends Error {
  /** @param {Parameters<typeof t>} words */
  constructor(...words) {
    super(t(...words));
  }
}

/** @param {unknown} error */
export const isTemporary = (error) => error instanceof Refused && TEMPORARY.includes(error.code);

/** A sentence in the player's language. The server's own message is English, for programs. @param {unknown} error */
export function explain(error) {
  if (error instanceof Problem) return error.message;
  const { code, reason, params, message = String(error) } = /** @type {Refused} */ (error);
  if (typeof code !== "string") return t("errorWith", message);
  return say(`reason_${reason}`, params) ?? say(`error_${code}`) ?? t("error");
}

/** Asks the app for its server, which changes if the process that held the data folder ends. */
export async function locate() {
  if (!desktop) return;
  const early = window.earlyConnection;
  window.earlyConnection = undefined;
  /** @type {Connection} */
  const { url, key } = (await early) ?? (await desktop.ask("connect"));
  [server.url, appKey] = [url, key];
}

/** The reply that early.js asked for. Only the page's first request may use it, as it soon goes stale. @param {string} path @param {string} key */
function takeEarlyReply(path, key) {
  const early = window.earlyRequest;
  window.earlyRequest = undefined;
  return early?.path === path && early.key === key ? early.reply : undefined;
}

/** @param {string} path @param {RequestOptions} [options] */
export async function askServer(path, { key, ...options } = {}) {
  const send = async () => {
    const bearer = key ?? server.key;
    const headers = new Headers(bearer ? { authorization: `Bearer ${bearer}` } : {});
    const early = takeEarlyReply(path, bearer);
    return (early && (await early)) || fetch(`${server.url}api/${path}`, { ...options, headers });
  };
  const response = await send()
    .catch((error) =>
      desktop && !options.signal?.aborted ? locate().then(send) : Promise.reject(error),
    )
    .catch(asUnreachable);
  if (response.ok) noteAway(false);
  if (response.ok) return response;
  // A proxy answers in its own way when the server is down.
  throw new Refused(await response.json().catch(() => ({ code: "unreachable" })));
}

/** @type {(path: string, options: RequestOptions) => Promise<Response>} */
let answerer = askServer;

/** Has every request go to `answer`, which may ask the server. @param {typeof answerer} answer */
export function answerWith(answer) {
  answerer = answer;
}

/** @param {string} path @param {RequestOptions} [options] */
export const request = (path, options = {}) => answerer(path, options);

/** `fetch` reports a network failure as a TypeError. @param {unknown} error @returns {never} */
export function asUnreachable(error) {
  throw error instanceof TypeError ? new Refused({ code: "unreachable" }) : error;
}

/** @template T @param {string} path @param {AbortSignal} [signal] @param {string} [key] @returns {Promise<T>} */
export const get = async (path, signal, key) =>
  (await request(path, { signal, key })).json().catch(asUnreachable);

/** @template T @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<T>} */
export const send = async (method, path, body = {}, signal = undefined) =>
  (await request(path, { method, signal, body: JSON.stringify(body) })).json().catch(asUnreachable);

/** The parts of a reply as they arrive. @param {Response} response */
export async function* chunks(response) {
  const reader = response.body?.getReader();
  const read = () => reader?.read().catch(asUnreachable);
  for (let part = await read(); part?.value; part = await read()) yield part.value;
}

/** Whether the server itself answers, even if only to say that it is unwell. */
export async function isReachable() {
  if (isSite) return false;
  try {
    await locate();
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const { status, headers } = await fetch(`${server.url}healthz`, { signal });
    noteAway(status >= 500 && headers.get("content-type") !== "application/json");
  } catch {
    noteAway(true);
  }
  return !isAway;
}

/** @type {Promise<void> | undefined} */
let probing;

/** Waits until the server answers. All who wait share one series of probes. */
export function untilReachable() {
  probing ??= (async () => {
    // The jitter spreads out a crowd that lost the same server.
    while (!(await isReachable())) await sleep(PROBE_MS * (0.5 + Math.random()));
    probing = undefined;
  })();
  return probing;
}
