// Several sentences as one text.

/** Joins those that there are. No space follows a Chinese full stop. @param {(string | false | undefined)[]} all */
export const sentences = (...all) => all.filter(Boolean).join(" ").replaceAll("。 ", "。");
