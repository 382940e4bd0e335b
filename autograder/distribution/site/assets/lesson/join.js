// The live lesson: the teacher's computer admits the pupil, hands out the TP and holds the copy.
import { ask, pause, show } from "../dialog.js";
import { claim } from "../keeper.js";
import { fromBase64, namesIn, signed, typed } from "../notebook.js";
import { copiesIn, keepVersion, remember, remembered } from "../storage.js";
import { enter } from "./entrance.js";
import { RETRY_MS, call, insist } from "./server.js";
import { Sync, saveRequest } from "./sync.js";

const SET_ASIDE =
  "Votre copie a changé depuis votre passage sur cet ordinateur. Ce que vous y aviez écrit sans " +
  "pouvoir l’envoyer est dans « Menu », puis « Versions précédentes ».";

const PARTNER =
  "Écrire le nom de votre binôme ici ne suffit pas. Dans « Menu », choisissez « Changer d’élève », " +
  "puis entrez à deux : vous retrouverez votre travail.";
const ALONE = "Un contrôle se fait sans binôme : cette copie ne compte que pour vous.";

/** The door says whose a copy is, whatever its first cell says. */
function watchPartner(bar, keeper, advice) {
  let named = false;
  keeper.addEventListener("change", () => {
    const now = namesIn(keeper.copy.notebook).length > keeper.copy.names.length;
    if (now && !named) bar.warn(advice);
    if (!(named = now)) bar.withdraw(advice);
  });
}

/** Waits for a test to open. Null if the token is worth nothing, or if the pupil leaves. */
async function admitted(token) {
  for (let room; ; ) {
    const { status, data } = await insist("GET", "copy", { token });
    if (status !== 423 || room?.message !== data.message) room?.close();
    if (status !== 423) return status === 200 ? data : null;
    if (room?.message !== data.message) {
      const body = [data.message, "Laissez cette page ouverte : elle se met à jour toute seule."];
      room = { ...data, ...show({ title: "Le sujet n’est pas ouvert", body, choices: { leave: "Changer d’élève" }, wall: true }) };
    }
    // So that the teacher sees who is waiting.
    await call("POST", "state", { token, body: { cell: null } });
    if (await Promise.race([room.answer, pause(RETRY_MS)])) {
      await call("POST", "leave", { token, body: {} });
      return null;
    }
  }
}

/** This browser's copy if it continues the teacher's, otherwise the teacher's. */
async function reconcile(scope, given, token) {
  // Once the teacher has set a copy aside, what this browser holds of it is nobody's.
  const id = `${scope} ${given.key}${given.restarts ? ` ${given.restarts}` : ""}`;
  await claim(id);
  const local = (await copiesIn(scope)).find((copy) => copy.id === id);
  const confirmed = given.notebook && typed(given.notebook);
  const ours = local && (!given.notebook || local.sync.after.includes(given.revision));
  const unsent = local && !ours && ![local.sync.confirmed, confirmed].includes(typed(local.notebook));
  if (unsent) {
    await keepVersion(local, "écrite ici, jamais envoyée");
    // It continues nothing, so the server turns it down and keeps it for the teacher.
    await call("PUT", "copy", { token, body: saveRequest(local.notebook, []) });
  }
  const notebook = signed(ours ? local.notebook : (given.notebook ?? given.statement), given.names);
  const unanswered = ours ? local.sync.after.slice(1) : [];
  const sync = { confirmed, after: [given.revision, ...unanswered] };
  return { copy: { ...local, id, scope, names: given.names, notebook, sync }, notice: unsent ? SET_ASIDE : given.news };
}

export async function joinLesson() {
  let lesson = (await insist("GET", "lesson")).data;
  const scope = `lesson ${lesson.id}`;
  let token = remembered(scope);
  let given = token && (await admitted(token));
  while (!given) {
    remember(scope, null);
    remember(scope, (token = await enter(lesson)));
    given = await admitted(token);
    if (!given) lesson = (await insist("GET", "lesson")).data;
  }
  const { copy, notice } = await reconcile(scope, given, token);
  let sync;

  async function leave() {
    await sync.keeper.stop();
    await call("POST", "leave", { token, body: {}, patience: RETRY_MS });
    remember(scope, null);
    location.reload();
  }

  return {
    copy,
    fileName: lesson.notebook,
    statement: given.statement,
    files: Object.fromEntries(Object.entries(given.files).map(([name, text]) => [name, fromBase64(text)])),
    menu: {},
    async leave() {
      await sync.settle();
      const risk = {
        title: "Votre professeur n’a pas tout reçu",
        body: ["Vos dernières modifications ne sont que dans ce navigateur. Téléchargez votre copie avant de partir."],
        choices: { "": "Rester", leave: "Partir quand même" },
      };
      if (!sync.pending || (await ask(risk))) await leave();
    },
    follow(bar, keeper, activeCell) {
      bar.warn(notice);
      watchPartner(bar, keeper, lesson.partners ? PARTNER : ALONE);
      sync = new Sync({ token, fileName: lesson.notebook, activeCell, leave }, keeper, bar);
    },
  };
}
