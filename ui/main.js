// Starts the page.

import { attempt, report, retrying } from "./actions.js";
import { desktop } from "./desktop.js";
import { load } from "./load.js";
import { go, reload, startRouter } from "./router.js";
import { ROUTES } from "./routes.js";
import { startShell } from "./shell/shell.js";
import { onSetting } from "./storage.js";
import { loadLanguage } from "./words.js";

const ready = loadLanguage().then(startShell);
const started = startRouter(ROUTES, ready);

/** @param {AbortSignal} signal */
async function changeLanguage(signal) {
  await load(loadLanguage).catch((error) => {
    report(error);
    return retrying(signal, () => load(loadLanguage));
  });
  reload();
}

onSetting((setting) => {
  if (setting === "language") attempt(changeLanguage);
  // A game that was being played belongs to the key before.
  if (setting === "key" && document.querySelector(".playing")) go("");
  else if (setting === "key") reload();
});

if (desktop)
  attempt(async () => (await load(() => import("./app/app.js"))).startApp(ready, started));
