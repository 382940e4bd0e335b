// The notebook page: finds out who is working, opens their copy, and puts the bar above it.
import { copyActions } from "./actions.js";
import { workAlone } from "./alone.js";
import { Bar } from "./bar.js";
import { ask, element, show } from "./dialog.js";
import { activeCell, openNotebook, startJupyter } from "./jupyter.js";
import { Keeper } from "./keeper.js";
import { Python } from "./kernel.js";
import { adaptKeyboard } from "./keys.js";
import { joinLesson } from "./lesson/join.js";

const path = new URLSearchParams(location.search).get("path");
const inLesson = path === null && /^\/s\/[0-9a-f]+\/notebooks\//.test(location.pathname);

async function main() {
  const jupyter = startJupyter();
  const place = await (inLesson ? joinLesson() : workAlone(path));
  document.title = place.fileName.replace(/\.ipynb$/, "");
  const loading = show({ title: "Ouverture de votre copie…", wall: true });
  const app = await jupyter;
  const panel = await openNotebook(app, place.copy.notebook).finally(loading.close);
  const keeper = new Keeper(place.copy, panel.model);
  const python = new Python(panel, place, keeper);
  const actions = copyActions(place, keeper, python);
  const command = (id) => () => app.commands.execute(id);
  const bar = new Bar({
    names: place.copy.names,
    home: place.home,
    buttons: { "Relancer Python": () => python.restart(), "Télécharger ma copie": actions.download },
    menu: [
      {
        "Exécuter toutes les cellules": () => python.runAll(app.commands),
        "Effacer tous les résultats": command("notebook:clear-all-cell-outputs"),
        "Annuler l’action sur les cellules": command("notebook:undo-cell-action"),
        "Refaire l’action sur les cellules": command("notebook:redo-cell-action"),
        Rechercher: command("documentsearch:start"),
        Imprimer: command("apputils:print"),
      },
      {
        "Reprendre une copie": actions.resume,
        "Repartir de zéro": actions.reset,
        "Versions précédentes": actions.versions,
        "Fichiers du TP": actions.files,
      },
      { "Changer d’élève": place.leave, ...place.menu },
    ],
  });
  adaptKeyboard(panel);
  place.follow(bar, keeper, () => activeCell(panel));
  await python.follow(bar);
}

// The Back button may bring the page back as it was, in front of the next pupil.
addEventListener("pageshow", ({ persisted }) => persisted && location.replace(location.href.split("#")[0]));

if (!inLesson && !path) location.replace("../../index.html");
else {
  main().catch(async (error) => {
    console.error(error);
    const home = !inLesson && element("a", { href: "../../index.html" }, "Tous les TP");
    const body = ["Votre travail n’est pas perdu. Vérifiez l’adresse et la connexion, puis réessayez.", home];
    await ask({ title: "Ce TP n’a pas pu s’ouvrir", body, choices: { again: "Réessayer" }, wall: true });
    location.reload();
  });
}
