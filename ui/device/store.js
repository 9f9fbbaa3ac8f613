// The browser's own store: an IndexedDB database for each key. docs/reliability.md has its format.

import { server } from "../core/api.js";
import { sleep } from "../core/dom.js";

const VERSION = 1;
const TABLES = /** @type {const} */ (["games", "logs", "commands", "values", "requests"]);
/** Some browsers never answer when they forbid the store. */
const OPEN_TIMEOUT_MS = 5000;

/** @typedef {Record<(typeof TABLES)[number], IDBObjectStore>} Tables */

/** @type {Map<string, Promise<IDBDatabase>>} */
const databases = new Map();

/** The values that could not be stored, which last until the page closes. @type {Map<string, unknown>} */
const inMemory = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** A database's name may become a file's, so it has a hash of the key and not the key. @param {string} key */
const nameFor = (key) =>
  `tilefold ${[...key].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 2 ** 40, 0)}`;

/** @param {string} key @returns {Promise<IDBDatabase>} */
async function open(key) {
  const opening = indexedDB.open(nameFor(key), VERSION);
  opening.onupgradeneeded = () => {
    for (const name of TABLES) opening.result.createObjectStore(name);
  };
  const opened = resultOf(opening).then((database) => {
    // A tab of a later version must be able to upgrade it.
    database.onversionchange = database.onclose = () => {
      database.close();
      databases.delete(key);
    };
    // It may have come after the timeout.
    databases.set(key, Promise.resolve(database));
    return database;
  });
  const late = sleep(OPEN_TIMEOUT_MS).then(() => Promise.reject(new Error("no store")));
  return Promise.race([opened, late]);
}

/**
 * Runs `work` in one transaction, and waits until that is stored. `work` may only wait for requests.
 * @template T @param {IDBTransactionMode} mode @param {(tables: Tables) => T | Promise<T>} work @returns {Promise<T>}
 */
export async function transact(mode, work, key = server.key) {
  const database = databases.get(key) ?? open(key);
  databases.set(key, database);
  const transaction = (await database).transaction(TABLES, mode);
  const tables = Object.fromEntries(TABLES.map((name) => [name, transaction.objectStore(name)]));
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = (async () => work(/** @type {Tables} */ (tables)))();
  // A write that fails halfway must leave nothing.
  working.catch(() => transaction.abort()).catch(() => {});
  return (await Promise.all([working, ended]))[0];
}

/** All that a table holds; nothing if the store is forbidden. @param {keyof Tables} table */
export const readAll = (table) =>
  transact("readonly", (tables) => resultOf(tables[table].getAll())).catch(() => []);

/** @template T @param {string} name @returns {Promise<T | undefined>} */
export async function readValue(name) {
  if (inMemory.has(name)) return /** @type {T} */ (structuredClone(inMemory.get(name)));
  return transact("readonly", ({ values }) => resultOf(values.get(name))).catch(() => undefined);
}

/**
 * Reads, changes and writes a value at once, so that no other tab's change is lost.
 * @template T @param {string} name @param {(value: T | undefined) => T} change @returns {Promise<T>}
 */
export async function changeValue(name, change) {
  try {
    const changed = await transact("readwrite", async ({ values }) => {
      const stored = await resultOf(values.get(name));
      const value = change(/** @type {T | undefined} */ (inMemory.get(name) ?? stored));
      values.put(value, name);
      return value;
    });
    inMemory.delete(name);
    return changed;
  } catch {
    // If it was `change` that failed, it fails here again.
    const changed = change(await readValue(name));
    inMemory.set(name, changed);
    return changed;
  }
}

/** @param {string} name @param {unknown} value `undefined` removes it. */
export async function writeValue(name, value) {
  inMemory.delete(name);
  await transact("readwrite", ({ values }) =>
    value === undefined ? values.delete(name) : values.put(value, name),
  ).catch(() => inMemory.set(name, value));
}
