// Copies in this browser, and who is working in this tab.
//
// A copy is { id, scope, names, notebook, files, saved, stamp }; `scope` stands for its TP.
// A version is a copy's earlier state: { of, reason, notebook, saved }.

const STAY_MS = 30 * 60_000;

export const randomId = (bytes = 8) =>
  [...crypto.getRandomValues(new Uint8Array(bytes))].map((n) => n.toString(16).padStart(2, "0")).join("");

export const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

async function transact(mode, work) {
  database ??= outcome(
    Object.assign(indexedDB.open("Dicos", 1), {
      onupgradeneeded: ({ target: { result } }) => {
        result.createObjectStore("copies", { keyPath: "id" }).createIndex("scope", "scope");
        result.createObjectStore("versions", { autoIncrement: true }).createIndex("of", "of");
      },
    }),
  );
  const transaction = (await database).transaction(["copies", "versions"], mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = ["copies", "versions"].map((name) => transaction.objectStore(name));
  return (await Promise.all([work(...stores), committed]))[0];
}

// A browser that refuses storage still opens the TP; the bar then says that nothing is saved.
const read = (work) => transact("readonly", work).catch(() => []);

export const copiesIn = (scope) => read((copies) => outcome(copies.index("scope").getAll(scope)));

export const versionsOf = (copy) => read((_, versions) => outcome(versions.index("of").getAll(copy.id)));

const versionOf = ({ id, notebook }, reason) => ({ of: id, reason, notebook, saved: Date.now() });

export const keepVersion = (copy, reason) =>
  transact("readwrite", (_, versions) => versions.add(versionOf(copy, reason)));

/** False if another tab has stored this copy since we read it: ours then becomes a version. */
export async function store(copy) {
  const stamp = randomId();
  const stored = await transact("readwrite", async (copies, versions) => {
    const unchanged = (await outcome(copies.get(copy.id)))?.stamp === copy.stamp;
    if (unchanged) copies.put({ ...copy, stamp, saved: Date.now() });
    else versions.add(versionOf(copy, "écrite dans un autre onglet"));
    return unchanged;
  });
  if (stored) copy.stamp = stamp;
  return stored;
}

export const erase = (copy) =>
  transact("readwrite", async (copies, versions) => {
    copies.delete(copy.id);
    for (const key of await outcome(versions.index("of").getAllKeys(copy.id))) versions.delete(key);
  });

let renewal;

/** Remembers who is working, for a reload only: any other way in may be the next pupil's. */
export function remember(scope, who) {
  const note = () => {
    try {
      sessionStorage.dicos = JSON.stringify({ scope, who, seen: Date.now() });
    } catch {
      // Storage is refused: the pupil will be asked again.
    }
  };
  note();
  clearInterval(renewal);
  renewal = setInterval(note, 60_000);
}

export function remembered(scope) {
  try {
    const note = JSON.parse(sessionStorage.dicos);
    const reloaded = performance.getEntriesByType("navigation")[0].type === "reload";
    if (reloaded && note.scope === scope && Date.now() - note.seen < STAY_MS) return note.who;
    sessionStorage.removeItem("dicos");
  } catch {
    // Nobody yet.
  }
  return null;
}
