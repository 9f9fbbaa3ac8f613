// Changes to a board that is being set up. Each gives a new one, and held tiles stay held.

import { exponentOf } from "../../parts/board.js";

/** @typedef {import("./common.js").Setup} Setup */

/** The exponent of the largest tile that a game can start with. */
const LARGEST = 24;

/** The exponent of the smallest tile that can be held. */
const SMALLEST_HELD = 3;

/** @param {string} size */
export const sidesOf = (size) => size.split("x").map(Number);

/** @param {number[] | undefined} held */
const unlessNone = (held) => (held?.length ? held : undefined);

/**
 * @param {Setup} setup @param {number} rows @param {number} cols
 * @param {(row: number, col: number) => number} from The cell that goes there, or -1 for none.
 * @returns {Setup}
 */
function rearranged(setup, rows, cols, from) {
  const sources = Array.from({ length: rows * cols }, (_, i) =>
    from(Math.floor(i / cols), i % cols),
  );
  return {
    ...setup,
    size: `${rows}x${cols}`,
    cells: sources.map((source) => setup.cells[source] ?? "0").join(""),
    held: unlessNone(sources.flatMap((source, i) => (setup.held?.includes(source) ? i : []))),
    unsure: sources.flatMap((source, i) => (setup.unsure?.includes(source) ? i : [])),
    // It would no longer match the board.
    picture: undefined,
  };
}

/** A quarter turn, clockwise. @param {Setup} setup */
export function turned(setup) {
  const [rows, cols] = sidesOf(setup.size);
  return rearranged(setup, cols, rows, (row, col) => (rows - 1 - col) * cols + row);
}

/** Left for right. @param {Setup} setup */
export function flipped(setup) {
  const [rows, cols] = sidesOf(setup.size);
  return rearranged(setup, rows, cols, (row, col) => row * cols + cols - 1 - col);
}

/** Whether turning or mirroring one board gives the other. @param {Setup} one @param {Setup} other */
export function isSameBoard(one, other) {
  const turns = [one, turned(one), turned(turned(one)), turned(turned(turned(one)))];
  return [...turns, ...turns.map(flipped)].some(
    ({ cells, size }) => cells === other.cells && size === other.size,
  );
}

/** The top left corner stays. @param {Setup} setup @param {string} size */
export function resized(setup, size) {
  const [[rows, cols], [, before]] = [sidesOf(size), sidesOf(setup.size)];
  return rearranged(setup, rows, cols, (row, col) => (col < before ? row * before + col : -1));
}

/** @param {Setup} setup @returns {Setup} */
export const cleared = ({ cells, size, rules }) => ({
  cells: "0".repeat(cells.length),
  size,
  rules,
});

/** @param {Setup} setup @param {number} cell @param {number} exponent 0 empties the cell. @returns {Setup} */
export function withTile(setup, cell, exponent) {
  const tile = Math.max(0, Math.min(LARGEST, exponent)).toString(36);
  return {
    ...setup,
    cells: setup.cells.slice(0, cell) + tile + setup.cells.slice(cell + 1),
    held: unlessNone(setup.held?.filter((other) => other !== cell || exponentOf(tile) > 0)),
    unsure: setup.unsure?.filter((other) => other !== cell),
  };
}

/**
 * An endgame holds the largest tiles, so holding a tile holds all larger ones, and releasing a tile
 * releases all smaller ones.
 * @param {Setup} setup @param {number} cell @returns {Setup}
 */
export function withHeldSwitched(setup, cell) {
  const [tiles, held] = [Array.from(setup.cells, exponentOf), setup.held ?? []];
  if (tiles[cell] < SMALLEST_HELD) return setup;
  const stays = held.includes(cell)
    ? (/** @type {number} */ i) => i !== cell && held.includes(i) && tiles[i] >= tiles[cell]
    : (/** @type {number} */ i) => i === cell || held.includes(i) || tiles[i] > tiles[cell];
  return { ...setup, held: unlessNone([...tiles.keys()].filter(stays)) };
}

/**
 * Moves the new tile that was placed last.
 * @param {import("./board-view.js").Edited} setup @param {number} cell @param {number} exponent
 */
export function withLastTileAt(setup, cell, exponent) {
  const placed = setup.placed ?? [];
  const lifted = withTile(setup, placed[placed.length - 1], 0);
  return { ...withTile(lifted, cell, exponent), placed: [...placed.slice(0, -1), cell] };
}

/** The exponent of the smallest tile whose number starts with these digits. @param {string} digits */
export function tileStarting(digits) {
  if (digits === "0") return 0;
  for (let exponent = 1; exponent <= LARGEST; exponent++)
    if (String(2 ** exponent).startsWith(digits)) return exponent;
  return undefined;
}

/** The next cell in a direction, round the edge. @param {string} size @param {number} cell @param {Dir} dir */
export function beside(size, cell, dir) {
  const [rows, cols] = sidesOf(size);
  const [down, right] = { L: [0, -1], U: [-1, 0], R: [0, 1], D: [1, 0] }[dir];
  return ((Math.floor(cell / cols) + down + rows) % rows) * cols + ((cell + right + cols) % cols);
}

/** The tiles' values in rows, as the board would be typed. @param {Setup} setup */
export function asText({ cells, size }) {
  const [, cols] = sidesOf(size);
  const value = (/** @type {string} */ tile) => (tile === "0" ? 0 : 2 ** exponentOf(tile));
  return Array.from(cells, (tile, i) => value(tile) + ((i + 1) % cols ? " " : "\n"))
    .join("")
    .trim();
}
