// The link that follows whichever game one player is playing.

import { get } from "../api.js";
import { every } from "../dom.js";
import { reviewScreen } from "../game/review.js";
import { message, reload } from "../router.js";
import { t } from "../words.js";

const POLL_MS = 1000;

/** @param {Visit} visit @param {string} channel */
export async function channelScreen(visit, channel) {
  /** @returns {Promise<string | null>} */
  const current = async () =>
    /** @type {{game: string | null}} */ (
      await get(`channels/${encodeURIComponent(channel)}`, visit.signal)
    ).game;
  /** @type {string | null | undefined} Stays undefined if the server is away, and so is tried again. */
  let shown;
  every(POLL_MS, visit.signal, async () => (await current()) !== shown && reload());
  shown = await current();
  if (shown) reviewScreen(visit, await get(`games/${shown}`), { addressed: false });
  else visit.show(message(t("waiting"), t("waitingAbout")), "watch");
}
