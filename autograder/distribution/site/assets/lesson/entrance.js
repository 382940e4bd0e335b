// Picking a name and a partner, with a code or the teacher's consent.
import { ask, element, field, pause, show } from "../dialog.js";
import { randomId } from "../storage.js";
import { RETRY_MS, insist } from "./server.js";

/** One pupil's fields; `entry` is what the server is sent, or null when no name is given. */
function seat(lesson, labels, earlier, required) {
  let picker;
  if (lesson.free_names) {
    picker = element("input", { required, maxLength: 80, autocomplete: "off", placeholder: "DUPONT Léa" });
  } else {
    const options = lesson.pupils.map(({ id, name }) => new Option(name, id));
    picker = element("select", { required }, new Option(labels.nobody, ""), ...options);
  }
  picker.value = earlier?.id ?? earlier?.name ?? "";
  const [codeField, code] = field(labels.code, { maxLength: 20, className: "secret" });
  picker.oninput = () => {
    const taken = lesson.pupils.find(({ id }) => id === picker.value)?.taken;
    codeField.hidden = !picker.value || !(lesson.codes || lesson.free_names || taken);
  };
  picker.oninput();
  const entry = () => {
    const value = picker.value.trim();
    return value ? { [lesson.free_names ? "name" : "id"]: value, code: codeField.hidden ? "" : code.value } : null;
  };
  return { fields: [element("label", {}, labels.name, picker), codeField], entry };
}

async function askNames(lesson, earlier, refusal) {
  const own = { name: "Votre nom", nobody: "Choisissez…", code: "Votre code, si vous en avez un" };
  const partner = { name: "Votre binôme (facultatif)", nobody: "Personne", code: "Son code, s’il en a un" };
  const seats = [seat(lesson, own, earlier[0], true)];
  if (lesson.partners) seats.push(seat(lesson, partner, earlier[1], false));
  const hint = element("small", {}, "Pas de code, ou code oublié ? Laissez la case vide : votre professeur pourra vous faire entrer.");
  const showHint = () => (hint.hidden = seats.every(({ fields: [, code] }) => code.hidden));
  for (const { fields: [name] } of seats) name.addEventListener("input", showHint);
  showHint();
  await ask({
    title: lesson.title,
    body: [
      refusal && element("p", { className: "refusal", role: "alert" }, refusal),
      ...seats.flatMap(({ fields }) => fields),
      hint,
    ],
    choices: { enter: "Entrer" },
    wall: true,
  });
  return seats.map(({ entry }) => entry()).filter(Boolean);
}

/** Leaves the page: the server exchanges the code for a cookie, then sends us back. */
async function askBoardCode(lesson) {
  const [label, code] = field("Le code écrit au tableau", { required: true, pattern: "\\s*[A-Za-z0-9]{4}\\s*", className: "secret" });
  const hint = element("small", {}, "Ce sont les quatre derniers caractères de l’adresse. Si cette question revient, relisez-les.");
  await ask({ title: lesson.title, body: [label, hint], choices: { next: "Continuer" }, wall: true });
  location.replace(`/${code.value.trim()}`);
  return new Promise(() => {});
}

async function knock(pupils) {
  const body = { pupils, request: randomId(16) };
  for (let waiting; ; ) {
    const reply = await insist("POST", "enter", { body });
    if (reply.status !== 202) {
      waiting?.close();
      return reply;
    }
    waiting ??= show({
      title: "Votre professeur doit donner son accord",
      body: [reply.data.message],
      choices: { cancel: "Annuler" },
      wall: true,
    });
    if (await Promise.race([waiting.answer, pause(RETRY_MS)])) return { status: 202, data: {} };
  }
}

function showCodes(codes) {
  return ask({
    title: "Notez votre code",
    body: [
      "Il vous sera demandé pour retrouver votre copie, sur un autre ordinateur ou à la prochaine séance. Ne le donnez à personne.",
      ...codes.map(({ name, code }) => element("p", {}, `${name} : `, element("code", {}, code))),
    ],
    choices: { noted: "C’est noté" },
    wall: true,
  });
}

/** Resolves with the pupil's token. */
export async function enter(lesson) {
  for (let pupils = [], refusal = ""; ; lesson = (await insist("GET", "lesson")).data) {
    if (!lesson.pupils) return askBoardCode(lesson);
    pupils = await askNames(lesson, pupils, refusal);
    const { status, data } = await knock(pupils);
    if (status === 200) {
      if (data.codes?.length) await showCodes(data.codes);
      return data.token;
    }
    refusal = data.message ?? "";
  }
}
