// The four moves and their chances, in English.

export const strings = {
  chancesTile: "Chance of making {0}",
  chancesSurvive: "Chance of surviving {0} moves",
  chancesPoints: "Points still to come",
  chancesGuess: "Only a guess, without chances",
  chancesClose: "The moves hardly differ here",
  chancesMostlyExact: "exact, but ≈ is an estimate",
  chancesExact: "exact",
  chancesEstimate: "estimate",
  chancesSolving: "solving…",
  chancesBlocked: "blocked",
  chancesPlayed: "played",
  chancesAnswer: "your answer",
};
