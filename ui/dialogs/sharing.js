// Sharing on the local network, from its sign in the top bar.

import { send } from "../core/api.js";
import { me, refreshMe } from "../core/me.js";
import { t } from "../core/words.js";
import { frame, openDialog, paragraphs } from "../parts/dialog.js";

/** @param {boolean} on @param {AbortSignal} signal @param {boolean} [keep] Whether to share again at each start. */
export async function switchSharing(on, signal, keep) {
  await send("PUT", "share", { on, keep }, signal);
  return refreshMe(signal);
}

export function open() {
  const body = paragraphs([
    t("sharingAt", me?.share?.url ?? ""),
    me?.share?.keep && t("sharingKept"),
  ]);
  openDialog(frame(t("sharingOn"), body, "stopSharing"), {
    submit: (signal) => switchSharing(false, signal),
  });
}
