// A board as text: a base-36 digit for each cell, which is its tile's exponent.

/** The exponent of the largest tile. @param {string} cells */
export const topOf = (cells) => Math.max(...Array.from(cells, (cell) => Number.parseInt(cell, 36)));
