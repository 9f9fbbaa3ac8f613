// The four moves and their chances, in English.

export const chances = {
  chancesTile: "Chance of making {0}",
  chancesSurvive: "Chance of surviving {0} moves",
  chancesPoints: "Points still to come",
  chancesGuess: "Only a guess: this board is too large for chances",
  chancesExact: "exact",
  chancesEstimate: "estimate",
  chancesBestExact: "estimate; the best move is exact",
  chancesSolving: "solving…",
  chancesBlocked: "blocked",
  chancesPlayed: "played",
};
