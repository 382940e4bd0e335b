// What widgets cannot do from Python: drops, downloads, and noticing that Python is gone.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const busy = () => all(".desk.busy").length > 0;

  function tell(title, text, closable) {
    const dialog = document.getElementById("interruption");
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector("p").textContent = text;
    dialog.querySelector("form").hidden = !closable;
    dialog.oncancel = (event) => closable || event.preventDefault();
    if (!dialog.open) dialog.showModal();
  }

  // The server, and this page's own kernel.
  let lost = false;
  async function checkServer() {
    const config = document.getElementById("jupyter-config-data");
    const kernel = config && JSON.parse(config.textContent).kernelId;
    if (!kernel) return;
    const answer = await fetch(`/api/kernels/${kernel}`, { cache: "no-store" }).catch(() => null);
    const safe = "Tout ce qui a été corrigé ou noté est enregistré.";
    if (answer?.ok) {
      if (lost) document.getElementById("interruption").close();
    } else if (answer?.status === 404) {
      tell("Cette page ne répond plus", `${safe} Rechargez la page (F5) pour continuer.`);
    } else {
      const advice = "Relancez le bureau comme vous l’aviez ouvert : une nouvelle page s’affichera.";
      tell("Le bureau est arrêté", `Sa fenêtre de terminal a sans doute été fermée. ${safe} ${advice}`);
    }
    lost = !answer?.ok;
  }
  setInterval(checkServer, 3000);

  // A double click must not undo two things, nor a key start a job during another.
  document.addEventListener("click", (event) => {
    if (!event.target.closest(".desk button")) return;
    if (event.detail > 1 || busy()) event.stopPropagation();
  }, true);

  document.addEventListener("click", (event) => {
    const line = event.target.closest(".table tr[data-key]");
    if (!line) return;
    const field = line.closest(".table").querySelector("input");
    field.value = `${Date.now()} ${line.dataset.key}`;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });

  const delivered = new Set();
  new MutationObserver(() => {
    for (const link of all("a[data-once]")) {
      if (!delivered.has(link.dataset.once)) link.click();
      delivered.add(link.dataset.once);
    }
  }).observe(document.documentElement, { childList: true, subtree: true });

  // Dropped files. Each goes to the nearest picker that takes its kind.
  const rules = (picker) => picker.querySelector("[data-takes]").dataset;

  function pickerFor(name, y) {
    const distance = (picker) => Math.abs(picker.getBoundingClientRect().y + 20 - y);
    const pickers = all(".picker").filter((one) => one.offsetParent);
    pickers.sort((a, b) => distance(a) - distance(b));
    const ending = name.toLowerCase().match(/(?<!\.ipynb)\.(\w+)$/)?.[1];
    // Capytale's report belongs with its copies.
    const named = name === "rapport.txt" ? [] : pickers;
    return named.find((one) => rules(one).takes.split(" ").includes(ending))
      ?? pickers.find((one) => !rules(one).takes);
  }

  async function gather(entry, files, limits) {
    if (entry.isFile) {
      const file = await new Promise((done, fail) => entry.file(done, fail));
      files.push(new File([file], entry.fullPath.slice(1)));
      files.bytes = (files.bytes ?? 0) + file.size;
      if (files.length > limits.mostFiles || files.bytes > limits.mostBytes) throw new RangeError();
      return;
    }
    const reader = entry.createReader();
    const next = () => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let batch = await next(); batch.length; batch = await next()) {
      for (const child of batch) await gather(child, files, limits);
    }
  }

  // The upload widget keeps its file input out of the page, but clicks on it when clicked.
  function inputOf(picker) {
    let input;
    HTMLInputElement.prototype.click = function () { input = this; };
    picker.querySelector(".widget-upload").click();
    delete HTMLInputElement.prototype.click;
    return input;
  }

  async function receive(dropped, y) {
    const batches = new Map();
    for (const { entry, file } of dropped) {
      const picker = pickerFor(file.name, y);
      if (!picker) {
        const advice = "Les copies et la liste des élèves se déposent dans l’onglet « Corriger ».";
        return tell(`« ${file.name} » n’a pas sa place ici`, advice, true);
      }
      if (!batches.has(picker)) batches.set(picker, []);
      if (entry) await gather(entry, batches.get(picker), rules(picker));
      else batches.get(picker).push(file);
      if (rules(picker).takes && batches.get(picker).length > 1) {
        const names = batches.get(picker).slice(0, 2).map((one) => one.name).join(" ou ");
        return tell("Un seul fichier de ce genre à la fois", `Déposez ${names}, pas les deux.`, true);
      }
    }
    for (const [picker, files] of batches) {
      const transfer = new DataTransfer(), input = inputOf(picker);
      files.forEach((file) => transfer.items.add(file));
      input.files = transfer.files;
      input.dispatchEvent(new Event("change"));
    }
  }

  let fading;
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
    clearTimeout(fading);
    fading = setTimeout(() => document.body.classList.remove("dragging"), 400);
  }, true);

  document.addEventListener("drop", (event) => {
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (!items.length) return;
    // Otherwise the browser would leave the desk to show the file.
    event.preventDefault();
    if (lost) return;
    if (busy()) return tell("Le bureau travaille", "Attendez la fin, puis déposez de nouveau.", true);
    const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    receive(dropped, event.clientY).catch((error) => {
      const cause = error instanceof RangeError
        ? "Il y a là bien plus que les copies d’une classe : déposez seulement leur dossier."
        : "Le navigateur n’a pas pu tout lire. Si ces fichiers sont dans un zip, déposez le zip.";
      tell("Rien n’a été déposé", cause, true);
    });
  }, true);
})();
