// Fetches the words of the library, of importing and of progress.

import { addNeed } from "../load.js";
import { addStrings } from "../words.js";

addNeed(
  addStrings(async (chinese) => {
    const file = chinese ? import("../strings/library-zh.js") : import("../strings/library-en.js");
    return (await file).library;
  }),
);
