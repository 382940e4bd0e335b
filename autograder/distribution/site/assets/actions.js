// What the pupil can do with the whole copy. What it replaces is always kept as a version.
import { ask, element, tell, when } from "./dialog.js";
import { answersTo, download, downloadCopy, namesIn, readNotebook, signed } from "./notebook.js";
import { versionsOf } from "./storage.js";

const KEPT = "Le travail affiché restera dans « Menu », puis « Versions précédentes ».";
const LARGEST_FILE = 20_000_000;

/** `place` is the static site or the lesson. */
export function copyActions(place, keeper, python) {
  const { copy } = keeper;
  const save = (notebook) => downloadCopy(notebook, namesIn(notebook)[0] ?? copy.names[0], place.fileName);

  async function replace(notebook, reason) {
    try {
      await keeper.replace(notebook, reason);
    } catch {
      const body = ["Ce navigateur ne peut pas garder le travail affiché. Il va donc être téléchargé."];
      if (!(await ask({ title: "Continuer ?", body, choices: { go: "Continuer", "": "Annuler" } }))) return;
      save(keeper.notebook);
      keeper.show(notebook);
    }
    await python.restart();
  }

  async function reset() {
    const [name] = copy.names;
    const answer = await ask({
      title: "Repartir de zéro",
      body: [name && `Cette copie est celle de ${copy.names.join(" et ")}.`, KEPT],
      choices: {
        ...(name && { other: "Je suis un autre élève" }),
        same: "C’est ma copie : la recommencer",
        "": "Annuler",
      },
    });
    if (answer === "other") await place.leave();
    if (answer !== "same") return;
    copy.files = {};
    await replace(signed(place.statement, copy.names), "avant de repartir de zéro");
  }

  async function resume(file) {
    const notebook = file.size <= LARGEST_FILE && (await readNotebook(file));
    if (!notebook) {
      return tell(`« ${file.name} » n’est pas un notebook`, "Choisissez un fichier .ipynb de moins de 20 Mo.");
    }
    const doubt = !answersTo(place.statement, notebook) && "Attention : ce fichier ne ressemble pas à une copie de ce TP.";
    const choices = { resume: "Reprendre cette copie", "": "Annuler" };
    if (!(await ask({ title: `Reprendre « ${file.name} » ?`, body: [doubt, KEPT], choices }))) return;
    if (await place.resumeAsOther?.(notebook).catch(() => false)) return;
    const keepsNames = place.resumeAsOther && namesIn(notebook).length;
    await replace(keepsNames ? notebook : signed(notebook, copy.names), "avant de reprendre une copie");
  }

  async function versions() {
    const earlier = (await versionsOf(copy)).reverse();
    const rows = earlier.map(({ saved, reason, notebook }, rank) =>
      row(`Le ${when(saved)}, ${reason}`, () => save(notebook), element("button", { value: rank }, "Rétablir")),
    );
    const body = rows.length ? rows : ["Il n’y en a pas. Une version est gardée chaque fois que votre copie est remplacée."];
    const chosen = earlier[await ask({ title: "Versions précédentes", body, choices: { close: "Fermer" } })];
    if (chosen) await replace(chosen.notebook, "avant de rétablir une version");
  }

  function files() {
    const rows = Object.entries({ ...place.files, ...copy.files }).map(([name, bytes]) =>
      row(name, () => download(name, bytes)),
    );
    const renamed = !isSecureContext && "Si votre navigateur ajoute « .txt » au nom d’un programme, retirez-le pour vous en servir.";
    return tell("Fichiers du TP", ...rows, renamed);
  }

  const picker = element("input", { type: "file", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files;
    if (file) await resume(file);
    picker.value = "";
  };
  document.body.append(picker);
  return { download: () => save(keeper.notebook), resume: () => picker.click(), reset, versions, files };
}

function row(label, onclick, ...more) {
  const fetch = element("button", { type: "button", onclick }, "Télécharger");
  return element("div", { className: "row" }, element("span", {}, label), fetch, ...more);
}
