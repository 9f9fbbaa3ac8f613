// My name, language, theme and key.

import { get, send, server } from "../api.js";
import { desktop } from "../desktop.js";
import { attempt, field, onClick, part, translate } from "../dom.js";
import { go, reload } from "../router.js";
import { recall, remember } from "../storage.js";
import { applyLanguage, t } from "../words.js";
import { confirmed, openDialog } from "./dialog.js";

export function applySettings() {
  applyLanguage();
  document.documentElement.dataset.theme = recall("theme");
  translate(document);
}

export function openSettings() {
  const dialog = openDialog("settings");
  for (const setting of /** @type {const} */ (["language", "theme"])) {
    const choice = field(dialog, setting);
    choice.value = recall(setting);
    choice.onchange = () => {
      remember(setting, choice.value);
      applySettings();
      if (setting === "language") reload();
    };
  }

  const [name, oldName] = [field(dialog, "display"), recall("name")];
  name.value = oldName;
  name.oninput = () => remember("name", name.value.trim());
  // A field that is all there is to submit would not close the form by itself.
  name.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    dialog.close();
  };
  dialog.addEventListener("close", () => recall("name") !== oldName && attempt(renameCurrentGame));

  field(dialog, "key").value = server.key;
  // The app's key is the library's, which the command line shares.
  part(dialog, "otherKey").hidden = Boolean(desktop);
  onClick(dialog, {
    async useKey() {
      const key = field(dialog, "otherKey").value.trim();
      if (!/^[ -~]{16,128}$/.test(key)) throw new Error(t("badKey"));
      if (!(await confirmed(t("replaceKey")))) return;
      server.key = key;
      remember("key", key);
      dialog.close();
      await go("library");
    },
  });
}

async function renameCurrentGame() {
  /** @type {Me} */
  const { current } = await get("me");
  if (current) await send("PATCH", `games/${current}`, { name: recall("name") });
}
