// The cards beside a board that playing and racing share.

import { explain, Refused } from "../core/api.js";
import { html, textButton } from "../core/markup.js";
import { me } from "../core/me.js";
import { t } from "../core/words.js";

/** @param {"info" | "won" | "trouble"} kind @param {string} text @param {Markup} [button] */
export const noticeCard = (kind, text, button) =>
  html`<div class="notice" data-kind="${kind}"><p>${text}</p>${button}</div>`;

/** A card that says why I cannot play. There is none during a pause. @param {{live: PlayState["live"], paused: boolean}} state */
export function obstacle({ live, paused }) {
  const { status, trouble, plays, takesCommands } = live;
  if (paused) return undefined;
  if (status === "gone")
    return noticeCard("trouble", trouble ? explain(new Refused(trouble)) : t("gone"));
  if (!plays && trouble?.code === "not_yours") return noticeCard("trouble", t("deviceRemoved"));
  if (!plays) return noticeCard("trouble", t("takenOver"), textButton("takeBack", "takeBack"));
  if (takesCommands) return undefined;
  const lost = status === "offline" && trouble?.code !== "storage";
  const why = lost ? "connectionLost" : me?.read_only ? "pausedReadOnly" : "cannotSave";
  return noticeCard("trouble", t(why));
}
