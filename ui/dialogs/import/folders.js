// The files that a browser hands over: chosen, dropped, or found in a folder.

/** As `MAX_FOLDER_FILES` of the command line and the app. */
export const MAX_FILES = 10_000;

/** @typedef {import("./files.js").Source} Source */

/** @param {File} file @returns {Source} */
const sourceOf = (file, name = file.webkitRelativePath || file.name) => ({
  name,
  size: file.size,
  read: () => file.arrayBuffer(),
});

/** @param {Source[]} files */
const inOrder = (files) =>
  files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

/** What is hidden in a folder is left out. @param {Iterable<File>} files */
export function chosenFiles(files) {
  const shown = [...files].map((file) => sourceOf(file)).filter(({ name }) => !name.includes("/."));
  return shown.some(({ name }) => name.includes("/")) ? inOrder(shown) : shown;
}

/** @param {FileSystemEntry} entry @param {Source[]} found The walk stops once this list is too long. */
async function walk(entry, found) {
  const name = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      found.push(sourceOf(await new Promise((done, fail) => file.file(done, fail)), name));
      return;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** Each call gives the next few. @returns {Promise<FileSystemEntry[]>} */
    const next = () => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let some = await next(); some.length > 0; some = await next())
      for (const inner of some) {
        if (found.length > MAX_FILES) return;
        if (!inner.name.startsWith(".")) await walk(inner, found);
      }
  } catch (error) {
    found.push({ name, size: 0, read: () => Promise.reject(error) });
  }
}

/** @param {File[]} files @param {(FileSystemEntry | null)[]} entries The same items as entries, since only an entry can be a folder. */
export async function droppedFiles(files, entries) {
  if (!entries.some((entry) => entry?.isDirectory)) return chosenFiles(files);
  /** @type {Source[]} */
  const found = [];
  for (const entry of entries) if (entry) await walk(entry, found);
  return inOrder(found);
}
