// The server's address, my key, and HTTP requests.

import { desktop } from "./desktop.js";
import { randomHex, recall, remember } from "./storage.js";

export const server = { url: new URL("/", location.href).href, key: "" };

export class Refusal extends Error {
  /** @param {{code: string, message: string}} body */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** Finds the server. In the app it may have changed, if the process that held the library ended. */
export async function locate() {
  if (desktop) {
    Object.assign(server, await desktop.connect());
  } else if (!server.key) {
    server.key = recall("key") || randomHex(20);
    remember("key", server.key);
  }
}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const send = () =>
    fetch(`${server.url}api/${path}`, {
      ...options,
      headers: { authorization: `Bearer ${server.key}` },
    });
  const response = await send()
    .catch((error) =>
      desktop && !options?.signal?.aborted ? locate().then(send) : Promise.reject(error),
    )
    .catch((error) =>
      Promise.reject(
        error instanceof TypeError ? new Refusal({ code: "unreachable", message: "" }) : error,
      ),
    );
  if (response.ok) return response;
  throw new Refusal(
    await response
      .json()
      .catch(() => ({ code: "unreachable", message: `HTTP ${response.status}` })),
  );
}

/** @template T @param {string} path @param {AbortSignal} [signal] @returns {Promise<T>} */
export const get = async (path, signal) => (await request(path, { signal })).json();

/** @template T @param {string} method @param {string} path @param {object} [body] @returns {Promise<T>} */
export const send = async (method, path, body = {}) =>
  (await request(path, { method, body: JSON.stringify(body) })).json();

/** The parts of a reply as they arrive. @param {Response} response */
export async function* chunks(response) {
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) yield part.value;
}
