// Watch: the server's public games as small moving boards, the bot, and a box for a link.

import { get } from "../../core/api.js";
import { child, every, field, find, part } from "../../core/dom.js";
import { Screen } from "../../core/screen.js";
import { bot, watchBot } from "../../parts/bot.js";
import { showListedRaces } from "../../parts/listed-races.js";
import { openLink } from "../../parts/open-link.js";
import { RECORDING } from "./recording.js";
import { buildCard, buildLobby, render, renderCard } from "./view.js";

/** @typedef {import("./view.js").LobbyState} LobbyState */

const REFRESH_MS = 2000;
const RECORDING_MS = 260;
/** For how many of its steps the recording rests on its last board. */
const REST = 12;

/** @param {Visit} visit */
export async function open(visit) {
  new LobbyScreen(visit, await get("lobby", visit.signal));
}

/** @extends {Screen<ReturnType<typeof buildLobby>, LobbyState>} */
class LobbyScreen extends Screen {
  /** @param {Visit} visit @param {LobbyGame[]} games */
  constructor(visit, games) {
    super(visit, buildLobby(), { games, previews: new Map(), frame: 0, running: true }, render);
    const { root, signal, state } = this;
    this.show(
      { tab: "watch" },
      {
        bot: watchBot,
        link: (_, text) => openLink(text),
        toggle: () => this.update({ running: !state.running }),
      },
    );
    field(root, "pace").onchange = () => {
      bot.pace = Number(field(root, "pace").value);
    };
    find(root, "form").onsubmit = (event) => {
      event.preventDefault();
      this.run("link", field(root, "link").value);
    };
    showListedRaces(part(root, "listed"), signal);
    every(REFRESH_MS, signal, async () => this.update({ games: await get("lobby", signal) }));
    every(RECORDING_MS, signal, () => {
      if (!state.running || document.hidden) return;
      const frame = (state.frame + 1) % (RECORDING.length + REST);
      this.update({ frame }, frame ? RECORDING[frame] : undefined);
    });
  }

  /** Each listed game has a connection. As a preview, it does not count as a watcher. */
  react() {
    const { games, previews } = this.state;
    for (const [id, { leaving }] of previews)
      if (!games.some((game) => game.id === id) && previews.delete(id)) leaving.abort();
    for (const game of games.filter(({ id }) => !previews.has(id))) {
      const [card, leaving] = [buildCard(game), child(this.signal)];
      previews.set(game.id, { ...card, leaving });
      card.liveBoard.connect("preview", leaving.signal, () => {
        const listed = this.state.games.find(({ id }) => id === game.id);
        renderCard(card, listed ?? game);
      });
    }
  }
}
