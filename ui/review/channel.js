// The link that follows whichever game one player is playing.

import { get } from "../api.js";
import { follow } from "../live/channel.js";
import { message, showFailure } from "../router.js";
import { t } from "../words.js";
import { open as review } from "./screen.js";

/** @param {Visit} visit @param {string} channel */
export async function open(visit, channel) {
  // A socket would wait in silence for a server that is down. This fails, so the router says so.
  await get(`channels/${encodeURIComponent(channel)}`, visit.signal);
  follow(channel, visit.signal, {
    show(game, signal) {
      if (game) review({ ...visit, signal }, game, { addressed: false });
      else visit.show(message(t("waiting"), t("waitingAbout")), { tab: "watch" });
    },
    fail: (error) => showFailure(visit, error),
  });
}
