// Every entrant's positions in a finished race, for the slider that moves all boards together.

import { get } from "../../core/api.js";

/** @typedef {Pick<RaceRow, "ply" | "time" | "score" | "cells">} Moment */

const FRAMES = 1024;
/** Past this many moves in all, each game gives evenly spaced positions instead of every one. */
const MOST_MOVES = 20_000;

/** @param {RaceRow[]} rows @param {AbortSignal} signal */
export async function fetchLogs(rows, signal) {
  const whole = rows.reduce((sum, { ply }) => sum + ply, 0) <= MOST_MOVES;
  /** @type {Map<string, Moment[]>} */
  const logs = new Map();
  for (const { entrant, game, ply } of rows.filter((row) => row.game)) {
    const pages = Array.from(
      { length: Math.ceil((ply + 1) / FRAMES) },
      (_, i) => `frames?from=${i * FRAMES}&count=${FRAMES}`,
    );
    /** @type {ReplayFrame[][]} */
    const frames = await Promise.all(
      (whole ? pages : ["storyboard"]).map((path) => get(`games/${game}/${path}`, signal)),
    );
    // A bot's game may go on past its part in the race.
    const raced = frames.flat().filter((frame) => frame.ply <= ply);
    logs.set(
      entrant,
      raced.map(({ ply, time, score, cells }) => ({ ply, time, score, cells })),
    );
  }
  return logs;
}

/** How far `a` is behind `b`, by the order of standings. @param {RaceRow} a @param {RaceRow} b */
const compare = (a, b) =>
  a.reached && b.reached ? a.time - b.time : +b.reached - +a.reached || b.score - a.score;

/** The rows to show: the standings, with each board and rank where the slider stands. @param {RaceState} state */
export function rowsOf({ feed, page, scrubBy, scrubAt, logs }) {
  const rows = page?.rows ?? feed.race.standings;
  if (scrubAt === undefined || !logs) return rows;
  const earlier = rows.map((row) => {
    const moment =
      row[scrubBy] > scrubAt && logs.get(row.entrant)?.findLast((one) => one[scrubBy] <= scrubAt);
    return moment ? { ...row, ...moment, done: false, reached: false } : row;
  });
  return earlier.toSorted(compare).map((row) => {
    const ahead = earlier.filter((other) => compare(other, row) < 0).length;
    return { ...row, rank: (page?.offset ?? 0) + ahead + 1 };
  });
}
