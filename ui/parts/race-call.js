// Calling an entrant who is on another screen, when their live race starts or has a rematch.

import { attempt, toast } from "../core/actions.js";
import { get, send } from "../core/api.js";
import { keepDraft } from "../core/drafts.js";
import { go } from "../core/router.js";
import { t } from "../core/words.js";
import { Feed } from "./race-feed.js";
import { myRow } from "./race-labels.js";

/** For how long after its end a race may still have a rematch that is worth a call. */
const LISTEN_MS = 3_600_000;

let listening = new AbortController();

export function stopListening() {
  listening.abort();
  keepDraft("race", undefined);
}

/** Whether I host it, and race only bots. @param {Race} race */
export const isAgainstBots = ({ host, standings }) =>
  host && standings.some((row) => row.bot) && standings.every((row) => row.bot || row.mine);

/** Enters the rematch, if I was in this race, and goes there. @param {Race} race @param {AbortSignal} signal */
export async function followRematch(race, signal) {
  const path = `races/${race.rematch}`;
  if (myRow(race)) {
    // If it is too late to enter, the rematch can still be watched.
    await send("POST", `${path}/entries`, {}, signal).catch(() => {});
    if (isAgainstBots(race)) await send("POST", `${path}/start`, {}, signal).catch(() => {});
  }
  signal.throwIfAborted();
  go(`r/${race.rematch}`);
}

/** Follows a race whose screen has been left, if I may be called back to it. @param {Race} race */
export function listenTo(race) {
  if (!race.live || race.host || race.rematch || !myRow(race)) return;
  stopListening();
  keepDraft("race", race.id);
  listening = new AbortController();
  const { signal } = listening;
  const timer = setTimeout(stopListening, LISTEN_MS);
  signal.addEventListener("abort", () => clearTimeout(timer));
  let hasStarted = race.starts_at !== null;
  const feed = new Feed(race, signal, () => {
    const { id, rematch, starts_at } = feed.race;
    if (feed.deleted || rematch) stopListening();
    if (rematch) {
      const press = () => attempt((signal) => followRematch(feed.race, signal));
      toast(t("rematchCall"), { label: t("enter"), press, stays: true });
    } else if (starts_at && !hasStarted) {
      hasStarted = true;
      toast(t("startCall"), { label: t("toRace"), press: () => go(`r/${id}`), stays: true });
    }
  });
}

/** Goes on listening after the page has been loaded again. @param {string} id */
export async function listenAgain(id) {
  /** @type {Race} */
  const race = await get(`races/${id}`);
  // A rematch that came meanwhile is announced with the feed's first message.
  if (!location.hash.startsWith("#/r/")) listenTo({ ...race, rematch: null });
}
