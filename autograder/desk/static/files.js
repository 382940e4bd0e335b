// Files, chosen or dropped. Each goes to the server by itself, straight to its disk.
const MOST_FILES = 20_000;

const fields = () => [...document.querySelectorAll("input[type=file]")].filter((one) => one.closest("label").offsetParent);

function takes(field, name) {
  // Capytale's report belongs with its copies, as does a notebook that was saved as text.
  const ending = name !== "rapport.txt" && name.toLowerCase().match(/(?<!\.ipynb)\.\w+$/)?.[0];
  return field.accept.split(",").includes(ending);
}

/** The field aimed at; else the one that asks for this kind of file; else one that takes any. */
function fieldFor(name, target) {
  const aimed = target.closest("label")?.querySelector("input[type=file]");
  const near = fields().sort((a, b) => (b.form === aimed?.form) - (a.form === aimed?.form));
  const named = near.find((one) => takes(one, name));
  return aimed && (!named || named.form !== aimed.form) ? aimed : (named ?? near.find((one) => !one.accept));
}

async function gather(entry, files) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => entry.file(done, fail));
    if (files.push(new File([file], entry.fullPath.slice(1))) > MOST_FILES) throw new RangeError();
    return;
  }
  const reader = entry.createReader();
  const next = () => new Promise((done, fail) => reader.readEntries(done, fail));
  for (let batch = await next(); batch.length; batch = await next()) {
    for (const child of batch) await gather(child, files);
  }
}

export async function receive({ dataTransfer, target }) {
  const items = [...dataTransfer.items].filter(({ kind }) => kind === "file");
  const batches = new Map();
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    const field = fieldFor(file.name, target);
    if (!field) throw new Error(`« ${file.name} » n’a pas sa place sur cette page. Les copies se déposent à l’accueil.`);
    if (!batches.has(field)) batches.set(field, []);
    if (!entry) batches.get(field).push(file);
    else {
      await gather(entry, batches.get(field)).catch(() => {
        throw new Error("Ce dossier est trop gros, ou le navigateur n’a pas pu le lire : déposez plutôt un zip.");
      });
    }
    if (!field.multiple && batches.get(field).length > 1) throw new Error("Déposez un seul fichier de ce genre à la fois.");
  }
  for (const [field, files] of batches) {
    const transfer = new DataTransfer();
    // Data files join the correction that was dropped before them.
    const data = field.multiple && !files.some(({ name }) => /\.(ipynb|py|zip)$/i.test(name));
    const earlier = data ? [...field.files].filter((one) => files.every(({ name }) => name !== one.name)) : [];
    [...earlier, ...files].forEach((file) => transfer.items.add(file));
    field.files = transfer.files;
  }
  for (const field of batches.keys()) field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function showChosen(field) {
  const names = [...new Set([...field.files].map(({ name }) => name.split("/")[0]))];
  field.closest("label").querySelector("output").textContent = names.length > 3 ? `${names.length} fichiers` : names.join(", ");
}

/** Gives the name of the deposit that now holds the form's files. */
export async function upload(form, report) {
  const deposit = form.dataset.deposit ?? crypto.randomUUID().replaceAll("-", "");
  const chosen = [...form.elements].flatMap((field) => [...(field.files ?? [])].map((file) => [field.name, file]));
  if (chosen.length) report({ stage: "Envoi des fichiers", total: chosen.length });
  for (const [done, [field, file]] of chosen.entries()) {
    const address = `/depots/${deposit}/${field}?nom=${encodeURIComponent(file.name)}`;
    const reply = await fetch(address, { method: "PUT", body: file }).catch(() => null);
    if (!reply?.ok) throw new Error(`« ${file.name} » n’a pas pu être envoyé : il a changé depuis votre choix, dépasse 2 Go, ou le bureau est arrêté.`);
    report({ done: done + 1 });
  }
  return deposit;
}
