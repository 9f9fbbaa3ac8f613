// The four moves and their chances, in English.

export const strings = {
  chancesTile: "Chance of making {0}",
  chancesSurvive: "Chance of surviving {0} moves",
  chancesPoints: "Points still to come",
  chancesGuess: "Only a guess, without chances",
  chancesCost: "A minus is what a move costs further on",
  chancesExact: "exact",
  chancesEstimate: "estimate",
  chancesBestExact: "estimate; the best move is exact",
  chancesSolving: "solving…",
  chancesBlocked: "blocked",
  chancesPlayed: "played",
  chancesAnswer: "your answer",
};
