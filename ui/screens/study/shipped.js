// The drills that come with Tilefold, from easy to hard. Each has a title and a line in the strings.

/** @typedef {Required<Api.Drill>} Drill */

/** The endgame that holds each tile of `hold` or more. @param {string} cells @param {number} hold @returns {Drill} */
function holding(cells, hold, size = "4x4") {
  const held = [...cells].flatMap((tile, i) => (2 ** Number.parseInt(tile, 36) >= hold ? i : []));
  return { cells, size, rules: "classic", goal: { held } };
}

/** @param {string} cells @param {Drill["goal"]} goal @returns {Drill} */
const aiming = (cells, goal) => ({ cells, size: "4x4", rules: "classic", goal });

/** `perfect` is the solver's chance, which a test holds it to. */
export const SHIPPED = /** @type {const} */ ([
  { name: "corner", drill: holding("a987345611000000", 8), perfect: 0.998 },
  { name: "snake", drill: holding("ba98456721100100", 16), perfect: 0.9999 },
  { name: "chain", drill: aiming("a987345621100000", { tile: 2048 }) },
  { name: "crowd", drill: aiming("9853674242311213", { moves: 15 }) },
  { name: "gap", drill: holding("ba91876254130110", 16), perfect: 0.999 },
  { name: "intruder", drill: aiming("1987345621100010", { tile: 1024 }) },
  { name: "small", drill: holding("765210100", 32, "3x3"), perfect: 0.941 },
  { name: "ninth", drill: holding("dcba987651112100", 32), perfect: 0.916 },
  { name: "stairs", drill: holding("8765654140101000", 16), perfect: 0.6335 },
  { name: "sixteen", drill: holding("dcba678943211000", 64), perfect: 0.987 },
  { name: "road", drill: holding("edcb789a43211000", 128), perfect: 0.786 },
  { name: "last", drill: aiming("edcb789a65431101", { tile: 32768 }) },
]);

/** @param {Api.Drill} drill */
const asText = ({ cells, size, rules, goal }) => JSON.stringify([cells, size, rules, goal]);

/** @param {Api.Drill} a @param {Api.Drill} b */
export const isSameDrill = (a, b) => asText(a) === asText(b);

/** Its place in `SHIPPED`, or -1. @param {Api.Drill} drill */
export const shippedIndex = (drill) => SHIPPED.findIndex((one) => isSameDrill(one.drill, drill));
