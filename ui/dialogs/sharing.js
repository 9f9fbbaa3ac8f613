// Sharing on the local network, from its sign in the top bar.

import { send } from "../core/api.js";
import { me, refreshMe } from "../core/me.js";
import { t } from "../core/words.js";
import { frame, openDialog, paragraphs } from "../parts/dialog.js";

/** @param {boolean} on @param {AbortSignal} signal */
export async function switchSharing(on, signal) {
  await send("PUT", "share", { on }, signal);
  return refreshMe(signal);
}

export function open() {
  const body = paragraphs([t("sharingAt", me?.share?.url ?? "")]);
  openDialog(frame(t("sharingOn"), body, "stopSharing"), {
    submit: (signal) => switchSharing(false, signal),
  });
}
