// What a repair of the data folder brought back, and what it did not.

import { request } from "../core/api.js";
import { me, refreshMe } from "../core/me.js";
import { date, t } from "../core/words.js";
import { frame, openDialog, paragraphs } from "../parts/dialog.js";

/** More ids than this are only counted. */
const MOST_NAMED = 12;

export function open() {
  if (!me?.repair) return;
  const { at, games, lost, unknown_loss, backup_at, set_aside } = me.repair;
  const named = lost.slice(0, MOST_NAMED).join(", ") + (lost.length > MOST_NAMED ? "…" : "");
  const body = paragraphs([
    t("repairWhen", date(at)),
    t("repairGames", games),
    lost.length > 0 && t("repairLost", lost.length, named),
    unknown_loss && (backup_at ? t("repairSince", date(backup_at)) : t("repairNoBackup")),
    lost.length === 0 && !unknown_loss && t("repairWhole"),
    t("repairAside", set_aside),
  ]);
  openDialog(frame(t("repairTitle"), body, "dismiss"), {
    async submit(signal) {
      await request("repair", { method: "DELETE", signal });
      await refreshMe(signal);
    },
  });
}
