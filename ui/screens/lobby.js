// The server's public live games as small moving boards, and the bot.

import { get, send } from "../api.js";
import { Board } from "../board.js";
import { attempt, build, every, field, fill, find, onClick, part } from "../dom.js";
import { openLink } from "../imports.js";
import { Live } from "../live.js";
import { go } from "../router.js";
import { kindOf, number, playerOf, t } from "../words.js";

const REFRESH_MS = 2000;
const BOT_PACES = [1, 2, 5, 10, 30, 100];
const USUAL_PACE = 5;

/** @param {Game} game @param {AbortSignal} signal */
function entry(game, signal) {
  const card = build("lobby-entry");
  const board = new Board(part(card, "stage"), game.size);
  let ply = game.ply;
  part(card, "link").setAttribute("href", `#/g/${game.id}?watch`);
  fill(card, { name: playerOf(game), score: number(game.score), facts: kindOf(game) });
  board.show(game.cells);
  Live.open(game.id, false, signal, (message) => {
    if (message?.t === "presence") {
      fill(card, {
        name: playerOf(game, message.name),
        facts: `${kindOf(game)} · ${t("watching", message.watchers)}`,
      });
    } else if (message?.t === "state" || message?.t === "frame") {
      const step = message.t === "frame" && Math.abs(message.ply - ply) === 1 ? message : undefined;
      board.show(message.cells, step, step?.undo);
      fill(card, { score: number(message.score) });
      ply = message.ply;
    }
  });
  signal.addEventListener("abort", () => card.remove());
  return card;
}

/** @param {Visit} visit */
export async function lobbyScreen({ signal, show }) {
  const screen = build("lobby-screen");
  /** @type {Map<string, AbortController>} A card stays in its place for as long as its game is listed. */
  const cards = new Map();
  const keepOnly = (/** @type {Game[]} */ games) => {
    for (const [id, card] of cards) {
      if (!games.some((game) => game.id === id) && cards.delete(id)) card.abort();
    }
  };
  const refresh = async () => {
    /** @type {Game[]} */
    const games = await get("lobby", signal);
    keepOnly(games);
    for (const game of games.filter(({ id }) => !cards.has(id))) {
      const card = new AbortController();
      cards.set(game.id, card);
      part(screen, "games").append(entry(game, card.signal));
    }
    part(screen, "empty").hidden = games.length > 0;
  };
  signal.addEventListener("abort", () => keepOnly([]));

  const pace = field(screen, "pace");
  pace.append(
    ...BOT_PACES.map(
      (rate) => new Option(t("perSecond", rate), String(rate), false, rate === USUAL_PACE),
    ),
  );
  onClick(screen, {
    async bot() {
      /** @type {Game} */
      const game = await send("POST", "bots", { pace: Number(pace.value) });
      await go(`g/${game.id}`);
    },
  });
  find(screen, "form").onsubmit = (event) => {
    event.preventDefault();
    attempt(() => openLink(field(screen, "link").value));
  };
  await refresh();
  show(screen, "watch");
  every(REFRESH_MS, signal, refresh);
}
