// Starts the page.

import { attempt, report, retrying, toast } from "./core/actions.js";
import { answerWith } from "./core/api.js";
import { desktop } from "./core/desktop.js";
import { draftOf, keepDraft } from "./core/drafts.js";
import { startInstalling } from "./core/install.js";
import { load } from "./core/load.js";
import { go, reload, startRouter } from "./core/router.js";
import { onSetting } from "./core/storage.js";
import { loadLanguage, t } from "./core/words.js";
import { answer } from "./device/front.js";
import { ROUTES, SOLO } from "./routes.js";
import { startShell } from "./shell/shell.js";

answerWith(answer);
const ready = loadLanguage().then(startShell);
const started = startRouter(ROUTES, SOLO, ready);
addEventListener("tilefold-screen", startInstalling, { once: true });

/** @param {AbortSignal} signal */
async function changeLanguage(signal) {
  await load(loadLanguage()).catch((error) => {
    report(error);
    return retrying(signal, () => load(loadLanguage()));
  });
  reload();
}

onSetting((setting) => {
  if (setting === "language") attempt(changeLanguage);
  // The game on the play screen belongs to the earlier key.
  if (setting === "key" && document.querySelector(".playing")) go("");
  else if (setting === "key") reload();
});

if (draftOf("upgraded")) started.then(() => toast(t("upgraded")));
keepDraft("upgraded", undefined);

// Someone who has left a live race's screen is called back to it, also after a reload.
const race = draftOf("race");
if (typeof race === "string")
  started
    .then(async () => (await load(import("./parts/race-call.js"))).listenAgain(race))
    .catch(() => {});

if (desktop) attempt(async () => (await load(import("./desktop/app.js"))).startApp(ready, started));
