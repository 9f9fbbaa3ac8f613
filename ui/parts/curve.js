// Drawing scores as a curve. A point is a pair of shares, from 0 to 1, with 0 at the bottom left.

/** @param {number} share */
export const percent = (share) => `${(share * 100).toFixed(2)}%`;

/** A path in a box of 1 by 1. @param {number[][]} points */
export const curve = (points) =>
  points.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(4)} ${(1 - y).toFixed(4)}`).join("");
