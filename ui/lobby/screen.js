// Watch: the server's public games as small moving boards, the bot, and a box for a link.

import { Actions } from "../actions.js";
import { get } from "../api.js";
import { Board } from "../board.js";
import { button, child, every, field, fill, find, part, reveal } from "../dom.js";
import { bot, watchBot } from "../game/bot.js";
import { LiveBoard } from "../game/live-board.js";
import { openLink } from "../imports.js";
import { addStyle } from "../load.js";
import { build, draw, html, icon, iconButton, options, textButton } from "../markup.js";
import { joined, kindOf, number, playerOf, t } from "../words.js";
import { RECORDING } from "./recording.js";

addStyle("lobby/style.css");

const REFRESH_MS = 2000;
const RECORDING_MS = 260;
/** For how many of its steps the recording rests on its last board. */
const REST = 12;
const BOT_PACES = [1, 2, 5, 10, 30, 100];

const markup = () => html`
  <div class="screen stack">
    <h1>${t("watch")}</h1>
    <ul class="cards lobby" data-part="games"></ul>
    <div class="feature">
      <div class="card stack show">
        <div class="stage" data-part="recording"></div>
        <p class="line">
          <small class="grow">${t("recording")}</small><b class="number" data-part="recordingScore"></b>
          ${iconButton("toggle", "playPause", "pause", "quiet")}
        </p>
      </div>
      <div class="stack offers">
        <section class="card stack">
          <h2>${t("botTitle")}</h2>
          <p class="muted">${t("botAbout")}</p>
          <div class="line">
            <label class="grow">${t("pace")} <select name="pace">${options(
              BOT_PACES.map((rate) => [rate, t("perSecond", rate)]),
              bot.pace,
            )}</select></label>
            ${textButton("bot", "watchBot", "primary")}
          </div>
        </section>
        <form class="card stack" novalidate>
          <h2><label for="link">${t("pasteLink")}</label></h2>
          <div class="line">
            <input class="grow" id="link" name="link" type="url" autocomplete="off" placeholder="https://…">
            <button type="submit" data-busy="link">${t("open")}</button>
          </div>
        </form>
        <section class="card stack" data-part="empty">
          <h2>${t("lobbyEmpty")}</h2>
          <p class="muted">${t("lobbyEmptyAbout")}</p>
        </section>
      </div>
    </div>
  </div>`;

/** One listed game. Its board only previews the game, so its player is not told of a watcher. */
class Card {
  /** @param {LobbyGame} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.listed = game;
    this.leaving = child(signal);
    this.node = build(html`
      <li>
        <a class="card stack" href="#/g/${game.id}?watch" data-part="link">
          <div class="stage" data-part="stage"></div>
          <p><b data-part="name"></b><span class="number" data-part="score"></span></p>
          <small><span class="state" data-part="state"></span> <span data-part="facts"></span></small>
        </a>
      </li>`);
    this.liveBoard = new LiveBoard(part(this.node, "stage"), game);
    this.liveBoard.connect("preview", this.leaving.signal, () => this.render());
  }

  render() {
    const { now } = this.liveBoard;
    const status = now.over ? "over" : now.playing && this.listed.moving ? "live" : "idle";
    const mine = now.mine && now.origin !== "bot";
    part(this.node, "state").dataset.status = status;
    fill(this.node, {
      name: playerOf(now),
      score: number(now.score),
      state: t(status),
      facts: joined(
        mine && now.name && t("you"),
        kindOf(now),
        now.watchers && t("watching", now.watchers),
      ),
    });
  }
}

/** @typedef {{games: LobbyGame[], cards: Map<string, Card>, step: number, running: boolean}} LobbyState */

/** @param {HTMLElement} root @param {LobbyState} state @param {AbortSignal} signal */
function render(root, { games, cards, step, running }, signal) {
  const list = part(root, "games");
  for (const [id, card] of cards) {
    if (games.some((game) => game.id === id)) continue;
    cards.delete(id);
    card.leaving.abort();
    card.node.remove();
  }
  games.forEach((game, i) => {
    const card = cards.get(game.id) ?? new Card(game, signal);
    cards.set(game.id, Object.assign(card, { listed: game }));
    card.render();
    // A card that is in its place is left alone, so that it keeps the focus.
    if (list.children[i] !== card.node) list.insertBefore(card.node, list.children[i] ?? null);
  });
  reveal(root, { games: games.length > 0, empty: games.length === 0 });
  root.classList.toggle("busy", games.length > 0);
  fill(root, { recordingScore: number(RECORDING[Math.min(step, RECORDING.length - 1)].score) });
  draw(button(root, "toggle"), icon(running ? "pause" : "play"));
}

/** @param {Visit} visit */
export async function open({ signal, show }) {
  /** @type {LobbyState} */
  const state = { games: await get("lobby", signal), cards: new Map(), step: 0, running: true };
  const root = build(markup());
  const update = (/** @type {Partial<LobbyState>} */ changes) =>
    render(root, Object.assign(state, changes), signal);
  const actions = new Actions(root, signal, {
    bot: watchBot,
    link: () => openLink(field(root, "link").value),
    toggle: () => update({ running: !state.running }),
  });
  field(root, "pace").onchange = () => {
    bot.pace = Number(field(root, "pace").value);
  };
  find(root, "form").onsubmit = (event) => {
    event.preventDefault();
    actions.run("link");
  };
  const board = new Board(part(root, "recording"), "4x4");
  board.show(RECORDING[0].cells);
  update({});
  show(root, { tab: "watch", actions });
  every(REFRESH_MS, signal, async () => update({ games: await get("lobby", signal) }));
  every(RECORDING_MS, signal, () => {
    if (!state.running || document.hidden) return;
    const step = (state.step + 1) % (RECORDING.length + REST);
    if (RECORDING[step]) board.show(RECORDING[step].cells, step ? RECORDING[step] : undefined);
    update({ step });
  });
}
