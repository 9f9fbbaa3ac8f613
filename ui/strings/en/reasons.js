// The coach's reasons in English.

export const strings = {
  thatMove: "It",
  showMe: "Show me",

  // What is wrong with a move
  why_ends_game: "{move} ends the game, whichever tile comes.",
  why_loses_to_tile: "{move} loses to a new {tile} in row {row}, column {column}.",
  why_may_end_game: "{move} ends the game at once {percent}% of the time.",
  why_leaves_corner: "{move} pulls the {tile} out of its corner.",
  why_forces_move:
    "{move} leaves {dir} as the only move {percent}% of the time, and that shifts the {tile}.",
  why_breaks_chain: "{move} pulls the {tile} away from the {next}.",
  why_shifts_tile: "{move} moves the {tile}, which the best move leaves in place.",
  why_misses_corner: "{move} misses the chance to bring the {tile} into a corner.",
  why_opens_row: "{move} leaves the edge with the {tile} free to slide.",
  why_misses_merge: "{move} passes up the merge that makes {tile}.",
  why_loses_soon:
    "{move} loses within {moves} moves about {percent}% of the time, against {best}% for the best move.",
  why_parts_pair: "{move} leaves no two {tile}s ready to merge, and the best move does.",
  why_less_room: {
    one: "{move} leaves {empty} empty cell, and the best move {best}.",
    other: "{move} leaves {empty} empty cells, and the best move {best}.",
  },
  why_worse_ahead: "{move} loses nothing at once, but leads to boards that are harder to play.",

  // What is right with the best move
  why_only_move: "{move} is the only move.",
  why_only_safe: "{move} is the only move that cannot end the game at once.",
  why_safest:
    "{move} loses within {moves} moves about {percent}% of the time, against {next}% for the next best.",
  why_merges: "{move} merges two {half}s into {tile}.",
  why_to_corner: "{move} brings the {tile} into a corner.",
  why_keeps_corner: "{move} keeps the {tile} in its corner.",
  why_keeps_moves: "{move} cannot leave {dir} as the only move, and the next best can.",
  why_keeps_tile: "{move} leaves the {tile} in place.",
  why_locks_row: "{move} leaves the edge with the {tile} full, so that it cannot slide.",
  why_lines_up: "{move} lines up two {tile}s, ready to merge.",
  why_most_room: {
    one: "{move} leaves the most room: {empty} empty cell.",
    other: "{move} leaves the most room: {empty} empty cells.",
  },
  why_best_ahead: "{move} leads to the boards that are easiest to play.",

  // Show me
  line_wrong: "{0}: what goes wrong",
  line_better: "{0}: the better way",
  lineStarts: "From here, {0}.",
  lineMove: "Move {0} of {1}: {2}.",
  lineKiller: "The marked {0} does the harm.",
  lineEnd_lost: "No moves left.",
  lineEnd_made: "The tile is made.",
  lineEnd_open: "The game goes on.",
  lineBack: "One move back",
  lineOn: "One move on",
  linesAbout: "This is one way that the new tiles can fall.",

  // The habit of a lost game
  habitToChange: "One habit to change:",
  habit_corner: "Keep your largest tile in a corner.",
  habit_three_directions: "Use only three directions.",
  habit_full_row: "Fill your largest tile's row before you move along it.",
  habit_chain: "Keep your large tiles in order, side by side.",
  habit_look_ahead: "On a full board, look one move ahead.",
  moment_corner:
    "Here, going {played} left the {tile} out of the corner, and {better} would have had it there.",
  moment_three_directions:
    "Here, going {played} pulled the {tile} off its edge, though {better} was possible.",
  moment_full_row:
    "Here, going {played} slid the {tile}'s row, which was not locked. {better} would have kept it.",
  moment_chain:
    "Here, going {played} left the next largest tile apart from the {tile}, and {better} would have had them together.",
  moment_look_ahead: "Here, going {played} could end the game, and {better} could not.",
  habitTimes: "Your game has {0} such moves.",
  habitMoment: "See the moment",
  habitDrill: "Practise it",
  habitLesson: "In the lesson",
  noPuzzle_no_mistakes: "it has no mistake.",
  noPuzzle_no_clear_answer: "none of its mistakes has one clearly best answer.",
  noPuzzle_guess: "the coach only guesses on so large a board.",
};
