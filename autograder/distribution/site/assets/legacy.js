// Sites built by Dicos 1.0 left pupils' work in JupyterLite's own storage: moves it to ours.
import { fromBase64, namesIn } from "./notebook.js";
import { outcome, store } from "./storage.js";

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** `accepts` says whether a notebook of the TP's folder, renamed or not, is a copy of `path`. */
export async function adoptOldCopies(scope, path, accepts) {
  const request = indexedDB.open(`JupyterLite Storage - ${new URL("..", location).pathname}`);
  request.onupgradeneeded = () => request.transaction.abort();
  const database = await outcome(request).catch(() => null);
  if (!database?.objectStoreNames.contains("files")) return;
  const files = (mode) => database.transaction("files", mode).objectStore("files");
  const entries = (await outcome(files("readonly").getAll())).filter(
    (entry) => folderOf(entry.path) === folderOf(path) && entry.content,
  );
  const written = entries.filter((entry) => ["text", "base64"].includes(entry.format));
  for (const { path: oldPath, content: notebook } of entries) {
    if (!Array.isArray(notebook.cells) || !accepts(oldPath)) continue;
    const copy = { id: `${scope} ${oldPath}`, scope, names: namesIn(notebook), notebook };
    copy.files = Object.fromEntries(oldPath === path ? written.map(asBytes) : []);
    await store(copy);
    await outcome(files("readwrite").delete(oldPath));
  }
  database.close();
}

function asBytes({ name, format, content }) {
  return [name, format === "text" ? new TextEncoder().encode(content) : fromBase64(content)];
}
