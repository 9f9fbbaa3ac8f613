// The four moves and their chances, in Simplified Chinese.

/** @type {Record<ChancesWord, Phrase>} */
export const strings = {
  chancesTile: "合成 {0} 的概率",
  chancesSurvive: "再坚持 {0} 步的概率",
  chancesPoints: "还能得到的分数",
  chancesGuess: "仅为猜测，没有概率",
  chancesClose: "这里几种走法差别很小",
  chancesMostlyExact: "精确值，带 ≈ 的是估计值",
  chancesExact: "精确值",
  chancesEstimate: "估计值",
  chancesSolving: "求解中…",
  chancesBlocked: "走不动",
  chancesPlayed: "所走",
  chancesAnswer: "你的答案",
};
