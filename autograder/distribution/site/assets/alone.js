// The static site: no server knows the pupil, whose copy is found in this browser by their name.
import { ask, element, field, when } from "./dialog.js";
import { claim } from "./keeper.js";
import { adoptOldCopies } from "./legacy.js";
import { namesIn, signed } from "./notebook.js";
import { copiesIn, erase, keepVersion, randomId, remember, remembered, store } from "./storage.js";

const HOME = "../../index.html";
const SAVING = {
  saved: ["Enregistré dans ce navigateur", "good"],
  saving: ["Enregistrement…", "busy"],
  failed: ["Non enregistré : téléchargez votre copie", "bad"],
};

const isCorrection = (path) => path.endsWith("_CORRIGE.ipynb");

/** Ignores case, accents, punctuation and the order of the words. */
const comparable = (name) =>
  (name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/œ/g, "oe").match(/[\p{L}\p{N}]+/gu) ?? [])
    .sort()
    .join(" ");

const bears = (copy, name) =>
  [...copy.names, ...namesIn(copy.notebook)].some((other) => comparable(other) === comparable(name));

// It only stops a classmate who knows the name; the word itself is not kept, as it may be a password.
const fingerprint = (secret) =>
  [...secret.trim()].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 1_000_003, 0);

async function fetched(path) {
  const address = `../files/${path.split("/").map(encodeURIComponent).join("/")}`;
  const reply = await fetch(address, { cache: "no-cache" });
  if (!reply.ok) throw new Error(`${address}: ${reply.status}`);
  return reply;
}

async function handout(asked) {
  const folder = asked.split("/")[0];
  const names = await (await fetched(`${folder}.json`)).json();
  // The address of a copy that was renamed leads to its TP.
  const fileName = names.find((name) => `${folder}/${name}` === asked) ?? `${folder}.ipynb`;
  const path = `${folder}/${fileName}`;
  const bytes = async (name) => [name, new Uint8Array(await (await fetched(`${folder}/${name}`)).arrayBuffer())];
  const files = await Promise.all(names.filter((name) => !name.endsWith(".ipynb")).map(bytes));
  return { path, fileName, statement: await (await fetched(path)).json(), files: Object.fromEntries(files) };
}

async function askName([familyName, firstName]) {
  const [familyField, family] = field("Nom", { required: true, maxLength: 60, value: familyName, pattern: ".*\\S.*" });
  const [firstField, first] = field("Prénom", { required: true, maxLength: 60, value: firstName, pattern: ".*\\S.*" });
  const [secretField, secret] = field("Mot secret (facultatif)", { className: "secret" });
  await ask({
    title: "Qui travaille ?",
    body: [
      "Votre nom sert à retrouver votre copie sur cet ordinateur. Il n’est envoyé nulle part.",
      familyField,
      firstField,
      secretField,
      element("small", {}, "Sur un ordinateur partagé, un mot secret empêche un camarade d’ouvrir votre copie."),
    ],
    choices: { open: "Ouvrir ma copie" },
    wall: true,
  });
  return [family.value.trim(), first.value.trim(), fingerprint(secret.value)];
}

/** Resolves with a stored copy, with "new", or with "again" to type the name once more. */
async function chooseCopy(copies, name, secret) {
  const named = copies.filter((copy) => bears(copy, name));
  const own = named.filter((copy) => !copy.secret || copy.secret === secret);
  const nameless = copies.filter((copy) => !copy.names.length && !namesIn(copy.notebook).length);
  if (own.length === 1 && named.length === 1 && !nameless.length) return own[0];
  if (!copies.length) return "new";
  const offered = [...own, ...nameless];
  const label = (copy) => `Copie ${namesIn(copy.notebook).join(" et ") || "sans nom"}, le ${when(copy.saved)}`;
  let [title, advice] = ["Quelle copie est la vôtre ?", ""];
  if (named.length > own.length) {
    [title, advice] = ["Ce n’est pas le bon mot secret", `Une copie au nom de ${name} est protégée par un mot secret.`];
  } else if (!offered.length) {
    title = `Aucune copie au nom de ${name}`;
    advice = "Si vous avez déjà travaillé sur cet ordinateur, vérifiez l’orthographe de votre nom.";
  }
  const answer = await ask({
    title,
    body: [advice],
    choices: { ...offered.map(label), new: "Commencer une nouvelle copie", again: "Corriger ma saisie" },
    wall: true,
  });
  return offered[answer] ?? answer;
}

async function identify(scope, statement) {
  for (let typed = ["", ""]; ; ) {
    const [family, first, secret] = (typed = await askName(typed));
    const name = `${family.toUpperCase()} ${first}`;
    const chosen = await chooseCopy(await copiesIn(scope), name, secret);
    if (chosen === "again") continue;
    if (chosen === "new") return { id: randomId(), scope, names: [name], secret, notebook: signed(statement, [name]) };
    const copy = await latest(chosen);
    if (!copy.names.length) Object.assign(copy, { names: [name], notebook: signed(copy.notebook, [name]) });
    return { ...copy, secret: copy.secret || secret };
  }
}

async function latest(copy) {
  await claim(copy.id);
  return (await copiesIn(copy.scope)).find(({ id }) => id === copy.id) ?? copy;
}

export async function workAlone(asked) {
  const { path, ...given } = await handout(asked);
  const scope = new URL("..", location).pathname + path;
  await adoptOldCopies(scope, path, (old) => isCorrection(old) === isCorrection(path)).catch(console.warn);
  const copies = await copiesIn(scope);
  const known = isCorrection(path)
    ? (copies[0] ?? { id: scope, scope, names: [], notebook: given.statement })
    : copies.find(({ id }) => id === remembered(scope));
  const copy = known ? await latest(known) : await identify(scope, given.statement);
  remember(scope, copy.id);
  let keeper;

  async function become(who) {
    await keeper.stop();
    remember(scope, who);
    location.reload();
  }

  async function forget() {
    const answer = await ask({
      title: "Effacer votre copie de cet ordinateur ?",
      body: ["Elle disparaîtra pour de bon, avec ses versions précédentes. Téléchargez-la d’abord."],
      choices: { erase: "Effacer ma copie", "": "Annuler" },
    });
    if (!answer) return;
    await keeper.stop();
    await erase(copy);
    await become(null);
  }

  return {
    ...given,
    copy,
    home: HOME,
    leave: () => become(null),
    menu: { "Effacer ma copie de cet ordinateur": forget },
    /** A file that someone else signed is that pupil's copy, not a new state of this one. */
    async resumeAsOther(notebook) {
      const names = namesIn(notebook);
      if (!names.length || names.some((name) => bears(copy, name))) return false;
      const earlier = (await copiesIn(scope)).find((other) => !other.secret && bears(other, names[0]));
      const theirs = earlier ? await latest(earlier) : { id: randomId(), scope, names };
      if (earlier) await keepVersion(theirs, "avant de reprendre une copie");
      await store({ ...theirs, notebook });
      await become(theirs.id);
      return true;
    },
    follow(bar, ofCopy) {
      keeper = ofCopy;
      keeper.addEventListener("change", () => bar.saving(...SAVING[keeper.state]));
    },
  };
}
