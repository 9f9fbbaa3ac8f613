// The markup of Watch, and drawing its state.

import { button, fill, part, reveal } from "../../core/dom.js";
import { addStyle } from "../../core/load.js";
import { build, draw, html, icon, iconButton, options, textButton } from "../../core/markup.js";
import { joined, kindOf, number, playerOf, t } from "../../core/words.js";
import { Board } from "../../parts/board.js";
import { bot } from "../../parts/bot.js";
import { LiveBoard } from "../../parts/live-board.js";
import { RECORDING } from "./recording.js";

addStyle("screens/lobby/style.css");

const BOT_PACES = [1, 2, 5, 10, 30, 100];

/**
 * @typedef {object} LobbyState
 * @property {LobbyGame[]} games
 * @property {Map<string, ReturnType<typeof buildCard> & {leaving: AbortController}>} previews By game.
 * @property {number} frame Of the recording.
 * @property {boolean} running Whether the recording plays.
 */

const markup = () => html`
  <div class="screen stack">
    <div class="line"><h1 class="grow">${t("watch")}</h1><a class="button needs-server" href="#/leaderboard">${t("leaderboards")}</a></div>
    <ul class="cards lobby" data-part="games"></ul>
    <section class="stack" data-part="listed" hidden></section>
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

export function buildLobby() {
  const root = build(markup());
  return { root, recording: new Board(part(root, "recording"), "4x4") };
}

/** @param {LobbyGame} game */
export function buildCard(game) {
  const node = build(html`
    <li>
      <a class="card stack" href="#/g/${game.id}?watch" data-part="link">
        <div class="stage" data-part="stage"></div>
        <p><b data-part="name"></b><span class="number" data-part="score"></span></p>
        <small><span class="state" data-part="state"></span> <span data-part="facts"></span></small>
      </a>
    </li>`);
  return { node, liveBoard: new LiveBoard(part(node, "stage"), game) };
}

/** @param {ReturnType<typeof buildCard>} card @param {LobbyGame} listed */
export function renderCard({ node, liveBoard: { now } }, listed) {
  const status = now.over ? "over" : now.playing && listed.moving ? "live" : "idle";
  const mine = now.mine && now.origin !== "bot";
  part(node, "state").dataset.status = status;
  fill(node, {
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

/** @param {ReturnType<typeof buildLobby>} view @param {Readonly<LobbyState>} state @param {Step} [step] */
export function render({ root, recording }, { games, previews, frame, running }, step) {
  const list = part(root, "games");
  const nodes = [...previews.values()].map(({ node }) => node);
  for (const node of [...list.children]) if (!nodes.some((kept) => kept === node)) node.remove();
  games.forEach((game, i) => {
    const card = previews.get(game.id);
    if (!card) return;
    renderCard(card, game);
    // A card that is in its place is left alone, so that it keeps the focus.
    if (list.children[i] !== card.node) list.insertBefore(card.node, list.children[i] ?? null);
  });
  reveal(root, { games: games.length > 0, empty: games.length === 0 });
  root.classList.toggle("busy", games.length > 0);
  const { cells, score } = RECORDING[Math.min(frame, RECORDING.length - 1)];
  recording.show(cells, step);
  fill(root, { recordingScore: number(score) });
  draw(button(root, "toggle"), icon(running ? "pause" : "play"));
}
