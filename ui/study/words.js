// The words of Study, which the list of keys needs too.

import { addNeed } from "../load.js";
import { addStrings } from "../words.js";

addNeed(
  addStrings(async (chinese) => {
    const file = chinese ? import("../strings/study-zh.js") : import("../strings/study-en.js");
    return (await file).study;
  }),
);
