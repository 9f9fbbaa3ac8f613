// Fetches the words of the replay screen, for whatever imports this file.

import { addNeed } from "../load.js";
import { addStrings } from "../words.js";

addNeed(
  addStrings(async (chinese) => {
    const file = chinese ? import("../strings/review-zh.js") : import("../strings/review-en.js");
    return (await file).review;
  }),
);
