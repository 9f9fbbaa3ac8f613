// My key in a browser: finding it, keeping it, and changing to another.

import { get, locate, Refused, request, server } from "./api.js";
import { desktop } from "./desktop.js";
import { randomHex, recall, remember } from "./storage.js";

/** @typedef {{key: string, name: string, games: number}} Identity What a key owns. */

/** The key that the server was last asked to keep in a cookie. */
let kept = "";

/** A key that this page has just made. */
let fresh = "";

/** Whether this page has just made the key, which then owns no game yet. True only once. */
export function takeNewKey() {
  const isNew = fresh !== "" && fresh === server.key;
  fresh = "";
  return isNew;
}

// The cookie is renewed after the first screen is shown, so as not to delay that screen.
addEventListener("tilefold-screen", () => {
  fresh = "";
  if (desktop || !server.key || kept === server.key) return;
  kept = server.key;
  const earlier = earlierKeys().map(({ key }) => key);
  request("key", { method: "PUT", body: JSON.stringify({ earlier }) }).catch(() => {
    kept = "";
  });
});

/** Whether the port for sharing has refused a key, which is the sharing computer's own. @param {unknown} error */
export const isRefusedKey = (error) =>
  error instanceof Refused && error.reason === "local_key_on_network";

/** A refused key is not kept among the earlier ones. The sharing computer still has it. */
export function replaceRefusedKey() {
  fresh = randomHex(20);
  remember("key", fresh, { quietly: true });
}

/** @param {unknown} error */
const unlessRefusedKey = (error) => (isRefusedKey(error) ? undefined : Promise.reject(error));

/**
 * Makes sure that there is a key. Safari clears what a script stored after a week away, but not a
 * cookie that the server set, so the key and the earlier ones are in both.
 */
export async function findKey() {
  if (desktop) return server.key ? undefined : locate();
  if (server.key) return;
  /** @type {Api.KeptKey} */
  const { key, earlier = [] } = await get("key");
  if (earlier.length > 0 && earlierKeys().length === 0) {
    const identities = await Promise.all(
      earlier.map((key) => identify(key).catch(unlessRefusedKey)),
    );
    remember("earlierKeys", JSON.stringify(identities.filter(Boolean)), { quietly: true });
  }
  const name = key && (await nameOf(key).catch(unlessRefusedKey));
  if (name && !recall("name")) remember("name", name);
  // Another tab may have been quicker.
  if (server.key) return;
  if (!key) fresh = randomHex(20);
  remember("key", key ?? fresh, { quietly: true });
}

/** The name on the game that this key played last. @param {string} key @param {AbortSignal} [signal] */
export async function nameOf(key, signal) {
  const { current } = /** @type {Me} */ (await get("me", signal, key));
  /** @type {Partial<Game> | null} */
  const game = current ? await get(`games/${current}`, signal, key).catch(() => null) : null;
  return game?.name ?? "";
}

/** @param {string} key @param {AbortSignal} [signal] @returns {Promise<Identity>} */
export async function identify(key, signal) {
  /** @type {[GameList, string]} */
  const [{ total }, name] = await Promise.all([
    get("games?played=true&limit=1", signal, key),
    nameOf(key, signal),
  ]);
  return { key, name, games: total };
}

/** Newest first. @returns {Identity[]} */
export const earlierKeys = () => JSON.parse(recall("earlierKeys") || "[]");

/** Changes the key in every tab. @param {Identity} next @param {AbortSignal} signal */
export async function changeKey(next, signal) {
  const present = { ...(await identify(server.key, signal)), name: recall("name") };
  const earlier = [present, ...earlierKeys()].filter(({ key }) => key !== next.key);
  remember("earlierKeys", JSON.stringify(earlier));
  remember("name", next.name);
  remember("key", next.key);
}
