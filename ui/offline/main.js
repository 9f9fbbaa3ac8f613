// The script of an exported web page. The export is one file, in which nothing can be imported, so
// it puts this after board.js and playback.js, and passes their exports to `start`.

const WORDS = {
  en: {
    board: "Board",
    move: "Move",
    play: "Play",
    pause: "Pause",
    pace: "Speed",
    bookmark: "Bookmark",
    own: "As played",
    rate: "/s",
    classic: "Classic",
    sprint: "Sprint",
    double: "Double",
  },
  zh: {
    board: "棋盘",
    move: "步数",
    play: "播放",
    pause: "暂停",
    pace: "速度",
    bookmark: "书签",
    own: "原速",
    rate: " 步/秒",
    classic: "经典",
    sprint: "冲刺",
    double: "双倍",
  },
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {Pick<typeof import("../parts/board.js"), "Board"> & typeof import("../parts/playback.js")} parts */
export function start({ Board, Playback, PACES }) {
  /** @type {{about: Kind & {name: string, title: string, notes: Api.MoveNote[], theme: string | null}, frames: ReplayFrame[]}} */
  const { about, frames } = JSON.parse(byId("game").textContent ?? "");
  const language = navigator.language.startsWith("zh") ? "zh" : "en";
  const words = WORDS[language];
  const [slider, toggle, pace] = ["slider", "toggle", "pace"].map(byId);
  const board = new Board(byId("stage"), about.size, words.board);
  const notes = new Map(about.notes.map((note) => [note.ply, note]));
  const playback = new Playback({
    length: () => frames.length - 1,
    frame: (ply) => frames[ply],
    show(frame, step, backwards) {
      board.show(frame.cells, step, backwards);
      slider.value = String(playback.ply);
      byId("score").textContent = frame.score.toLocaleString("en");
      byId("ply").textContent = `${words.move} ${frame.ply} / ${frames.length - 1}`;
      const note = notes.get(frame.ply);
      byId("note").textContent = note ? note.text || words.bookmark : "";
    },
    onPlaying(playing) {
      toggle.textContent = playing ? words.pause : words.play;
    },
    onError: reportError,
  });

  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = about.theme ?? (dark ? "dark" : "light");
  document.documentElement.lang = language;
  document.title = `${about.title || about.name || "Tilefold"} · ${words[about.rules]} ${about.size.replace("x", "×")}`;
  byId("title").textContent = document.title;
  slider.max = String(frames.length - 1);
  slider.ariaLabel = words.move;
  slider.oninput = () => playback.seek(slider.valueAsNumber);
  byId("marks").hidden = byId("note").hidden = notes.size === 0;
  for (const { ply, text, bookmark } of about.notes) {
    const mark = document.createElement("button");
    mark.textContent = bookmark ? "★" : "●";
    mark.title = mark.ariaLabel = `${words.move} ${ply}: ${text || words.bookmark}`;
    mark.style.left = `${(100 * ply) / (frames.length - 1 || 1)}%`;
    mark.onclick = () => playback.seek(ply);
    byId("marks").append(mark);
  }
  toggle.textContent = words.play;
  toggle.onclick = () => playback.toggle();
  pace.ariaLabel = words.pace;
  const hasTimes = frames.some(({ ms }) => ms);
  for (const rate of hasTimes ? [0, ...PACES] : PACES)
    pace.append(new Option(rate ? rate + words.rate : words.own, String(rate)));
  playback.pace = hasTimes ? 0 : Playback.USUAL_PACE;
  pace.value = String(playback.pace);
  pace.onchange = () => {
    playback.pace = Number(pace.value);
  };
  addEventListener("keydown", (event) => {
    const taken =
      event.target === pace ||
      (event.target instanceof HTMLButtonElement && event.code === "Space");
    if (!taken && !event.altKey && !event.ctrlKey && !event.metaKey && playback.press(event.code))
      event.preventDefault();
  });
  playback.seek(0);
}
