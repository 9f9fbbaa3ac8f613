// Draws a board, and animates the steps that the server describes. It knows no rules.
// The offline export includes this file as it is, so it must import nothing.

const SLIDE_MS = 100;
const POP = [1, 0.95, 1.1, 1].map((scale) => ({ transform: `scale(${scale})` }));
const GROW = [
  { transform: "scale(0)", opacity: 0 },
  { transform: "scale(1)", opacity: 1 },
];
const BURST = [
  { opacity: 1, transform: "scale(0.9)" },
  { opacity: 0, transform: "scale(1.7)" },
];
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** The player's setting: what the usual length of an animation is multiplied by. */
export const motion = { scale: 1 };

/** How long an animation takes that usually takes `ms`; 0 if there are to be none. @param {number} ms */
export const timed = (ms) => (reducedMotion.matches ? 0 : ms * motion.scale);

/** The exponent of a cell. @param {string} digit */
export const exponentOf = (digit) => Number.parseInt(digit, 36);

/** @param {Element} parent @param {string} className */
function addBox(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

class Tile {
  exponent = 0;

  /** @param {Element} layer */
  constructor(layer) {
    this.node = addBox(layer, "tile");
    this.face = addBox(this.node, "face");
    this.digits = this.face.appendChild(document.createElement("span"));
  }

  /** @param {number} exponent */
  set(exponent) {
    if (exponent === this.exponent) return;
    const text = String(2 ** exponent);
    this.exponent = exponent;
    this.face.dataset.exp = String(exponent);
    this.digits.textContent = text;
    this.digits.style.setProperty("--shrink", String(Math.min(1, 2.83 / text.length)));
  }
}

export class Board {
  /** @type {(Tile | undefined)[]} By cell. */
  #tiles = [];
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {Step["paths"]} The slides that are drawn ahead of their step. */
  #led = [];
  #cols;
  #layer;
  #arrow;

  /**
   * @param {HTMLElement} stage
   * @param {string} size
   * @param {string} [label] Makes this the page's main board, which reads as a grid.
   */
  constructor(stage, size, label) {
    const [rows, cols] = size.split("x").map(Number);
    const board = addBox(stage, "board");
    const shape = { rows, cols, "middle-row": rows >> 1, "middle-col": cols >> 1 };
    for (const [name, value] of Object.entries(shape))
      board.style.setProperty(`--${name}`, String(value));
    this.node = board;
    this.#cols = cols;
    this.grid = addBox(board, "cells");
    for (let y = 0; y < rows; y++) {
      const row = addBox(this.grid, "row");
      row.setAttribute("role", "row");
      for (let x = 0; x < cols; x++) this.#cells.push(addBox(row, "cell"));
    }
    for (const cell of this.#cells) cell.setAttribute("role", "gridcell");
    if (label) {
      this.grid.setAttribute("role", "grid");
      this.grid.setAttribute("aria-label", label);
      this.grid.tabIndex = 0;
    }
    this.#layer = addBox(board, "tiles");
    (label ? this.#layer : board).setAttribute("aria-hidden", "true");
    this.#arrow = addBox(board, "arrow");
    this.point();
  }

  /**
   * Shows `cells` at once. An animation only trails the state, and the next animation replaces it.
   * @param {string} cells
   * @param {Step} [step] How the tiles got there from the board that is shown.
   * @param {boolean} [backwards] The step is being taken back.
   */
  show(cells, step, backwards = false) {
    for (const [from] of this.#led.splice(0)) this.#draw(from, from);
    if (step && backwards) this.#retreat(step);
    else if (step) this.#advance(step);
    this.#cells.forEach((cell, i) => {
      const exponent = exponentOf(cells[i]);
      const text = exponent ? String(2 ** exponent) : "";
      if (cell.textContent !== text) cell.textContent = text;
      if (exponent) {
        (this.#tiles[i] ?? this.#place(new Tile(this.#layer), i)).set(exponent);
      } else {
        this.#take(i)?.node.remove();
      }
    });
    if (step && !backwards && timed(SLIDE_MS)) {
      for (const cell of step.merges) this.#tiles[cell]?.face.animate(POP, timed(200));
      for (const [cell] of step.spawns) {
        this.#tiles[cell]?.face.animate(GROW, {
          duration: timed(140),
          delay: timed(50),
          fill: "backwards",
          easing: "ease-out",
        });
      }
    }
  }

  /** Starts the slides of a step that is still on its way. @param {Step["paths"]} paths */
  lead(paths) {
    if (!timed(SLIDE_MS)) return;
    this.#led = [...paths];
    for (const [from, to] of paths) this.#draw(from, to);
  }

  /** Sends a ring out from the tile in a cell. The ring moves with the tile. @param {number} cell */
  celebrate(cell) {
    const tile = this.#tiles[cell];
    if (!tile || !timed(SLIDE_MS)) return;
    const ring = addBox(tile.node, "burst");
    ring.dataset.exp = String(tile.exponent);
    ring.animate(BURST, { duration: timed(650), easing: "ease-out" }).onfinish = () =>
      ring.remove();
  }

  /** Marks the tile in a cell, and no other. @param {number} [cell] */
  mark(cell) {
    for (const [i, tile] of this.#tiles.entries())
      tile?.node.classList.toggle("marked", i === cell);
  }

  /** Shows an arrow over the board, or none. @param {Dir} [dir] */
  point(dir) {
    if (this.#arrow.dataset.dir === (dir ?? "")) return;
    this.#arrow.dataset.dir = dir ?? "";
    this.node.dataset.hint = dir ?? "";
    this.#arrow.hidden = !dir;
  }

  /** @param {Step} step */
  #advance({ paths }) {
    const moving = paths.map(([from]) => this.#take(from));
    paths.forEach(([, to], i) => {
      const tile = moving[i];
      if (!tile) return;
      // Of two tiles that merge, the first lives on, and the second slides in beneath it.
      if (this.#tiles[to]) this.#dismiss(tile).style.transform = this.#transform(to);
      else this.#place(tile, to);
    });
  }

  /** @param {Step} step */
  #retreat({ paths, spawns }) {
    for (const [cell] of spawns) {
      const tile = this.#take(cell);
      if (!tile) continue;
      this.#dismiss(tile);
      tile.face.animate(GROW, {
        duration: timed(SLIDE_MS),
        direction: "reverse",
        fill: "forwards",
      });
    }
    const moving = paths.map(([, to]) => this.#take(to));
    paths.forEach(([from, to], i) => {
      const { node } = this.#place(moving[i] ?? new Tile(this.#layer), from);
      // The second half of a merge is new, so it has no place to slide from unless it is given one.
      if (!moving[i] && timed(SLIDE_MS)) {
        node.animate([{ transform: this.#transform(to), offset: 0 }], {
          duration: timed(SLIDE_MS),
          easing: "ease-out",
        });
      }
    });
  }

  /** @param {number} cell */
  #take(cell) {
    const tile = this.#tiles[cell];
    this.#tiles[cell] = undefined;
    return tile;
  }

  /** @param {Tile} tile @param {number} cell */
  #place(tile, cell) {
    this.#tiles[cell] = tile;
    tile.node.style.transform = this.#transform(cell);
    return tile;
  }

  /** Draws the tile of one cell over another. @param {number} cell @param {number} over */
  #draw(cell, over) {
    this.#tiles[cell]?.node.style.setProperty("transform", this.#transform(over));
  }

  /** Removes a tile once its slide is over. @param {Tile} tile */
  #dismiss({ node }) {
    node.classList.add("leaving");
    if (timed(SLIDE_MS)) setTimeout(() => node.remove(), timed(SLIDE_MS));
    else node.remove();
    return node;
  }

  /** @param {number} cell */
  #transform(cell) {
    return `translate(${(cell % this.#cols) * 100}%, ${Math.floor(cell / this.#cols) * 100}%)`;
  }
}
