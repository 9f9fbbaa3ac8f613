// Starts the page, and says which address is which screen.

import { get, locate, server } from "./api.js";
import { openDialog } from "./dialogs/dialog.js";
import { applySettings, openSettings } from "./dialogs/settings.js";
import { find, onClick } from "./dom.js";
import { playScreen } from "./game/play.js";
import { reviewScreen } from "./game/review.js";
import { createGame, isPlayable, lastKind } from "./game/start.js";
import { acceptImports } from "./imports.js";
import { onKey } from "./input.js";
import { rename, startRouter } from "./router.js";
import { channelScreen } from "./screens/channel.js";
import { libraryScreen } from "./screens/library.js";
import { lobbyScreen } from "./screens/lobby.js";

/** @type {import("./router.js").Screens} */
async function open(visit, [screen, id, detail], query) {
  document.documentElement.classList.toggle("overlay", detail === "overlay");
  if (!server.key) await locate();
  if (screen === "library") return libraryScreen(visit);
  if (screen === "watch") return lobbyScreen(visit);
  if (screen === "p") return channelScreen(visit, id);
  /** @type {Game} */
  const game = await (screen === "g"
    ? get(`games/${encodeURIComponent(id)}`)
    : screen === "new"
      ? challenge(query)
      : myGame());
  visit.signal.throwIfAborted();
  if (screen !== "g") rename(`g/${game.id}`);
  const ply = screen === "g" && /^\d+$/.test(detail) ? Number(detail) : undefined;
  const plays = isPlayable(game) && ply === undefined && !query.has("watch");
  return plays ? playScreen(visit, game) : reviewScreen(visit, game, { ply, addressed: true });
}

/** The game that I left, or a new one. @returns {Promise<Game>} */
async function myGame() {
  /** @type {Me} */
  const { current } = await get("me");
  // A damaged game must not keep its player from playing another. The library names it.
  const damaged = (/** @type {{code?: string}} */ error) =>
    error.code === "damaged" ? undefined : Promise.reject(error);
  return (current && (await get(`games/${current}`).catch(damaged))) || createGame(lastKind());
}

/** @param {URLSearchParams} query */
function challenge(query) {
  return createGame({
    ...Object.fromEntries(query),
    public: false,
    start_score: Number(query.get("start_score")),
  });
}

const help = () => openDialog("help");

applySettings();
onClick(find(document, ".top"), { help, settings: openSettings });
onKey(undefined, (code, event) => {
  // The board has the focus from the start, but a ring around it is only of use after Tab.
  if (code === "Tab") document.body.classList.add("by-keyboard");
  return (event.key === "?" || event.key === "？") && help();
});
startRouter(open).then(acceptImports);
