// The known answers of the rules, for a page's engine to give, and a way to play many moves.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support.js";

const KNOWN = readFileSync(join(ROOT, "crates/rules/tests/data/seeded.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export const REPLAYS = KNOWN.map(({ replay }) => replay);
export const ANSWERS = KNOWN.map(({ first, last }) => ({ first, last }));

/** Runs in a page that shows a game: the first and last position of each replay. */
export async function foldInPage(replays) {
  const icon = document.querySelector("[rel=icon]").href;
  const { GameCopy } = await import(new URL("core/engine.js", icon));
  return replays.map(({ moves, ...setup }) => {
    const copy = new GameCopy(JSON.stringify({ log: setup }));
    const position = () => JSON.parse(copy.summary()).position;
    const first = position();
    for (const dir of moves) copy.apply(JSON.stringify({ Move: [dir, 1] }));
    return { first, last: position() };
  });
}

/** Runs in the page: presses keys until the game has so many moves. */
export async function playTo(ply) {
  const moves = () => document.querySelector("[data-part=moves]").textContent.replace(/\D/g, "");
  for (let i = 0; Number(moves()) < ply; i++) {
    const key = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"][i % 4];
    const event = new KeyboardEvent("keydown", { key, code: key, bubbles: true });
    document.querySelector("[role=grid]").dispatchEvent(event);
    await new Promise((resolve) => setTimeout(resolve));
  }
}
