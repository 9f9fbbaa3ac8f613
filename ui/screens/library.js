// My games and my records. The server sorts and filters, and the page holds one page of them.

import { get, request } from "../api.js";
import { Board, topOf } from "../board.js";
import { confirmed } from "../dialogs/dialog.js";
import { SIDES } from "../dialogs/new-game.js";
import { attempt, build, button, curve, field, fill, find, make, onClick, part } from "../dom.js";
import { canWin, isPlayable } from "../game/start.js";
import { percent } from "../game/timeline.js";
import { importFiles } from "../imports.js";
import { date, kindOf, number, t } from "../words.js";

const PAGE = 24;

/** @param {Stats} stats */
function statsCard(stats) {
  const card = build("stats-card");
  fill(card, {
    kind: `${kindOf(stats)} · ${t("games", stats.games)}`,
    best: number(stats.best),
    unaided: number(stats.best_unaided),
    wins:
      stats.decided && canWin(stats) ? `${Math.round((100 * stats.wins) / stats.decided)}%` : "–",
  });
  const last = stats.scores.length - 1;
  const points = stats.scores.map(([, score], i) => [i / last, score / (stats.best || 1)]);
  if (last === 0) {
    part(card, "history").remove();
  } else {
    part(card, "plot").setAttribute("d", curve(points));
    part(card, "history").append(
      ...points.map(([x, y]) =>
        make("circle", { cx: percent(x), cy: percent(1 - y), r: last < 40 ? 2.5 : 1 }),
      ),
    );
  }
  return card;
}

/** @param {Game} game @param {() => Promise<unknown>} onDeleted */
function entry(game, onDeleted) {
  const card = build("library-entry");
  const top = topOf(game.cells);
  new Board(part(card, "stage"), game.size).show(game.cells);
  part(card, "top").dataset.exp = String(top);
  const labels = [
    kindOf(game),
    game.origin !== "standard" && t(game.origin),
    game.won ? t("won") : game.over && t("over"),
  ];
  fill(card, {
    score: number(game.score),
    top: String(2 ** top),
    kind: labels.filter(Boolean).join(" · "),
    facts: `${date(game.played_at)} · ${t("undos", game.undos)}`,
  });
  Object.assign(part(card, "resume"), {
    href: `#/g/${game.id}`,
    hidden: !isPlayable(game) || game.over,
  });
  Object.assign(part(card, "replay"), { href: `#/g/${game.id}/${game.ply}` });
  onClick(card, {
    async delete() {
      if (!(await confirmed(t("deleteGame", game.score)))) return;
      await request(`games/${game.id}`, { method: "DELETE" });
      await onDeleted();
    },
  });
  return card;
}

/** @param {Visit} visit */
export async function libraryScreen({ signal, show }) {
  const screen = build("library-screen");
  const filters = /** @type {HTMLFormElement} */ (find(screen, "form"));
  let [offset, asked] = [0, 0];

  /** @param {number} from */
  async function list(from) {
    const chosen = /** @type {[string, string][]} */ ([...new FormData(filters)]).filter(
      ([, value]) => value,
    );
    const ticket = ++asked;
    /** @type {GameList} */
    const { total, games, damaged } = await get(
      `games?${new URLSearchParams(chosen)}&played=true&offset=${from}&limit=${PAGE}`,
      signal,
    );
    if (ticket !== asked) return;
    if (games.length === 0 && from > 0) return list(from - PAGE);
    offset = from;
    part(screen, "games").replaceChildren(...games.map((game) => entry(game, refresh)));
    fill(screen, {
      count: total
        ? t("showing", from + 1, from + games.length, total)
        : t(chosen.length > 1 ? "noMatch" : "noGames"),
      damaged: damaged.length > 0 ? t("damagedGames", damaged.join(", ")) : "",
    });
    button(screen, "previous").hidden = from === 0;
    button(screen, "next").hidden = from + PAGE >= total;
  }

  async function records() {
    /** @type {Stats[]} */
    const all = await get("stats", signal);
    part(screen, "stats").replaceChildren(...all.sort((a, b) => b.games - a.games).map(statsCard));
  }

  const refresh = () => Promise.all([list(offset), records()]);
  const turn = (/** @type {number} */ by) => list(offset + by).then(() => filters.scrollIntoView());
  const files = field(screen, "files");
  field(screen, "size").append(
    ...SIDES.flatMap((rows) =>
      SIDES.map((cols) => new Option(`${rows}×${cols}`, `${rows}x${cols}`)),
    ),
  );
  filters.onchange = () => attempt(() => list(0));
  files.onchange = async () => {
    await attempt(() => importFiles([...(files.files ?? [])]));
    files.value = "";
  };
  onClick(screen, {
    import: () => files.click(),
    previous: () => turn(-PAGE),
    next: () => turn(PAGE),
  });
  await refresh();
  show(screen, "library");
}
