// The first lesson in English.

export const strings = {
  lessonShort: "Lesson",
  chapters: "Parts of the lesson",
  chapter_merge: "Merging",
  chapter_corner: "The corner",
  chapter_three: "Three directions",
  chapter_row: "The full row",
  chapter_chain: "The chain",
  nextTask: "Next",
  playAGame: "Play a game",
  firstSwipe: "Swipe left on the board to merge the two 2s.",
  firstPress: "Press the left arrow key to merge the two 2s.",

  idea_pair: "A move slides every tile as far as it goes. Two equal tiles that meet become one.",
  task_pair: "Slide two 2s into each other.",
  done_pair: "That made a 4. After each move, a new tile appears.",
  idea_grow:
    "Two 4s make an 8, and two 8s a 16. The game ends when the board is full and nothing can merge.",
  task_grow: "Make a 16.",
  done_grow: "A 16! Every larger tile is made the same way.",
  idea_bring:
    "A large tile waits long for its twin. In the middle it is in the way, but in a corner it blocks nothing.",
  task_bring: "Bring the 64 to the top left corner.",
  done_bring: "That is its home from now on.",
  idea_keep: "Left and Up push towards the corner, so they never move the tile that is in it.",
  task_keep: "Make a 16, and keep the 64 in its corner.",
  done_keep: "The 64 stayed put, and the rest grew beside it.",
  idea_three:
    "Down pulls your large tiles off their edge, and a 2 may land behind them. Play as if there were only Left, Up and Right.",
  task_three: "Make a 32 without Down.",
  done_three: "Three directions are enough.",
  idea_fill:
    "Right would slide the 128 out, because its row has a gap. A full row with no pair in it cannot slide.",
  task_fill: "Fill the top row first. Then go Right.",
  done_fill: "The full row held the 128 in place.",
  idea_feed:
    "Grow the smallest tile of the top row from below. A merge in that row opens a gap, so look before each Right.",
  task_feed: "Make a 32, and keep the 256 in its corner.",
  done_feed: "Fill the row, then move along it. That is most of the game.",
  idea_chain:
    "Keep the large tiles in order, each beside the next, winding like a snake. One small merge then runs all the way up.",
  task_chain: "Follow the arrows, and make 2048.",
  done_chain: "You made 2048!",
  lessonSum:
    "That is all of it: the largest tile in a corner, three directions, its row full, and the others in order.",

  news_blocked: "Nothing can slide that way. Try another direction.",
  news_down: "That was Down. Another move was possible, so undo it.",
  news_corner: "That pulled the largest tile out of its corner. Undo it.",
  news_chain: "That leaves the chain. Undo it, and follow the arrow.",
  news_stuck: "No moves left. Undo, or start again.",
  news_forced: "You had no other move. When that happens, go straight back towards the corner.",
};
