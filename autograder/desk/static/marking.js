// Marking with the keyboard. Each answer is a form, saved as it changes; the page never reloads.
//
// A comment is made of lines. The lines used on this page are offered under a letter each.
import { complain, send } from "./desk.js";

const TYPING_MS = 600;
const RETRY_MS = 3000;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const root = document.querySelector("[data-marking]");
const answers = [...root.querySelectorAll("form.answer")];
const [status, remarks, tally] = ["saved", "remarks", "tally"].map((id) => document.getElementById(id));
/** By answer, the fields that the server has yet to get. */
const unsent = new Map();
let phrases = [];
let current = null;
let saving = null;
let timer = null;
let complaint = null;

const linesOf = (answer) => answer.comment.value.split("\n").map((line) => line.trim()).filter(Boolean);
const french = (number) => String(+number.toFixed(2)).replace(".", ",");
const scaleOf = (answer) => Number(answer.dataset.scale);

/** As the server reads it, for the colour alone. */
function pointsOf(answer) {
  const [top, bottom] = answer.points.value.replaceAll(",", ".").split("/").map(parseFloat);
  return bottom && scaleOf(answer) === 1 ? top / bottom : top;
}

function paint(answer) {
  const points = pointsOf(answer);
  const given = points >= scaleOf(answer) ? "right" : points > 0 ? "partly" : "wrong";
  const outdated = "outdated" in answer.dataset;
  answer.classList.remove("right", "partly", "wrong", "blank", "waiting");
  answer.classList.add(outdated ? "waiting" : Number.isNaN(points) ? answer.dataset.automatic : given);
  answer.comment.rows = Math.max(1, answer.comment.value.split("\n").length);
  for (const button of answer.querySelectorAll("[data-points]")) {
    button.ariaPressed = String(!outdated && Number(button.dataset.points) === points);
  }
}

function count() {
  const left = answers.filter((one) => one.matches(".waiting")).reduce((sum, one) => sum + one.dataset.sheets.split(" ").length, 0);
  tally.textContent = left ? `${left} à noter` : "✓ Tout est noté";
  tally.className = `chip ${left ? "waiting" : "right"}`;
  const badge = document.querySelector(".sidebar [aria-current] .badge");
  if (badge) badge.textContent = left || "";
  root.classList.toggle("finished", !left);
}

function change(answer, field, value = answer[field].value, delay = 0) {
  if (answer[field].value !== value) answer[field].value = value;
  delete answer.dataset.outdated;
  unsent.set(answer, { ...unsent.get(answer), [field]: value });
  status.textContent = "Enregistrement…";
  paint(answer);
  count();
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

function save() {
  clearTimeout(timer);
  return (saving ??= flush().finally(() => (saving = null)));
}

async function flush() {
  while (unsent.size) {
    const batch = [...unsent];
    unsent.clear();
    const entries = batch.map(([{ dataset }, fields]) => ({ exercise: dataset.exercise, sheets: dataset.sheets.split(" "), ...fields }));
    const body = new URLSearchParams({ notes: JSON.stringify(entries) });
    // `keepalive` lets it outlive a page that is closing, but only if it is small.
    const { error, lost } = await send(root.dataset.marking, body, undefined, { keepalive: String(body).length < 60_000 });
    if (error) {
      for (const [answer, fields] of batch) unsent.set(answer, { ...fields, ...unsent.get(answer) });
      status.textContent = "⚠ Non enregistré";
      complaint = complain(error);
      if (lost) timer = setTimeout(save, RETRY_MS);
      return;
    }
    complaint?.remove();
  }
  status.textContent = root.querySelector(".answer :invalid") ? "⚠ Une note est à corriger" : "✓ Enregistré";
}

/** What the server would refuse stays in its field, marked as such, and holds nothing else back. */
function typed(answer, field) {
  const input = answer[field];
  const text = input.value.replaceAll(" ", "");
  const bottom = parseFloat(text.replaceAll(",", ".").split("/")[1]);
  const number = field === "bonus" ? /^(\d{1,4}([.,]\d{0,4})?|[.,]\d{1,4})?$/ : /^((\d{1,4}([.,]\d{0,4})?|[.,]\d{1,4})(\/\d{1,4}([.,]\d{1,4})?)?)?$/;
  const fraction = !text.includes("/") || (bottom && [1, bottom].includes(scaleOf(answer)));
  const problem = !number.test(text) || !fraction
    ? `« ${input.value} » n’est pas une note : écrivez par exemple 1 ou 0,5.`
    : field === "points" && pointsOf(answer) > scaleOf(answer) && `Cette question est notée sur ${french(scaleOf(answer))} : au-delà, donnez un bonus.`;
  input.setCustomValidity(problem || "");
  if (problem) {
    complaint = complain(problem);
    status.textContent = "⚠ Une note est à corriger";
  } else change(answer, field, text);
  return !problem;
}

function give(answer, points) {
  answer.points.setCustomValidity("");
  change(answer, "points", points === null ? "" : String(points).replace(".", ","));
}

function select(answer, focus = true) {
  if (!answer) return;
  current?.classList.remove("current");
  (current = answer).classList.add("current");
  for (const brief of root.querySelectorAll(".brief")) brief.hidden = brief.dataset.brief !== answer.dataset.brief;
  listPhrases();
  if (!focus) return;
  answer.focus({ preventScroll: true });
  answer.scrollIntoView({ block: answer.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

/** To the next answer that waits, or else to the next one. */
function moveOn() {
  const rank = answers.indexOf(current);
  const waiting = [...answers.slice(rank + 1), ...answers.slice(0, rank)].find((one) => one.matches(".waiting"));
  // Past the last one that waited, a key too many must not override another answer.
  const done = current.dataset.automatic === "waiting" && answers[rank + 1]?.dataset.automatic !== "waiting";
  if (waiting || !(done || !answers[rank + 1])) select(waiting ?? answers[rank + 1]);
  else document.getElementById("onward")?.focus();
}

function toggle(phrase) {
  if (!phrase) return;
  const lines = linesOf(current);
  change(current, "comment", (lines.includes(phrase) ? lines.filter((line) => line !== phrase) : [...lines, phrase]).join("\n"));
  listPhrases();
}

function reword(phrase, text) {
  phrases = phrases.map((one) => (one === phrase ? text : one));
  for (const answer of answers.filter((one) => linesOf(one).includes(phrase))) {
    change(answer, "comment", [...new Set(linesOf(answer).map((line) => (line === phrase ? text : line)))].filter(Boolean).join("\n"));
  }
  phrases = [...new Set(phrases)].filter(Boolean);
  listPhrases();
}

function listPhrases() {
  // A phrase keeps its letter, even while no answer has it.
  phrases = [...new Set([...phrases, ...answers.flatMap(linesOf)])];
  while (remarks.children.length > phrases.length) remarks.lastElementChild.remove();
  phrases.forEach((phrase, rank) => {
    const item = remarks.children[rank] ?? remarks.appendChild(document.getElementById("remark").content.firstElementChild.cloneNode(true));
    const [button, field] = item.children;
    button.textContent = LETTERS[rank]?.toUpperCase() ?? "+";
    button.ariaPressed = String(linesOf(current).includes(phrase));
    button.onclick = () => (toggle(phrase), select(current));
    if (field !== document.activeElement) field.value = phrase;
    field.onchange = () => reword(phrase, field.value.trim());
    field.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), field.blur(), select(current));
  });
}

function press({ key, code, shiftKey }) {
  const scale = scaleOf(current);
  // On a French keyboard, the row of digits gives other signs unless Shift is held.
  const digit = /^\d$/.test(key) ? key : !shiftKey && code.match(/^Digit(\d)$/)?.[1];
  const points = digit ? Number(digit) : { "+": scale, ",": scale / 2, ".": scale / 2 }[key];
  if (points > scale) complaint = complain(`Cette question est notée sur ${french(scale)}.`);
  else if (points !== undefined) moveOn(give(current, points));
  else if (key === " ") moveOn("outdated" in current.dataset && change(current, "points"));
  else if (key === "Backspace" || key === "Delete") give(current, null);
  else if (key === "ArrowDown" || key === "ArrowUp") select(answers[answers.indexOf(current) + (key === "ArrowUp" ? -1 : 1)]);
  else if (key === "Enter") {
    current.comment.value += current.comment.value.trim() ? "\n" : "";
    paint(current);
    current.comment.focus();
    current.comment.selectionStart = current.comment.value.length;
  } else if (key === "=") current.points.select(current.points.focus());
  else if (key.length === 1 && LETTERS.includes(key.toLowerCase())) toggle(phrases[LETTERS.indexOf(key.toLowerCase())]);
  else return false;
  return true;
}

/** Enter ends what is being typed in an answer's field, and so does Escape. */
function leave(answer, field, key) {
  if (field.name === "comment") field.value = linesOf(answer).join("\n");
  else if (!typed(answer, field.name)) return;
  paint(answer);
  if (field.name === "points" && key === "Enter") moveOn();
  else select(answer);
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!current || event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  if (target.matches(".answer :is(input, textarea)")) {
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    leave(target.form, target, key);
  } else if (target.id === "onward") {
    if (!key.startsWith("Arrow")) return;
    select(current);
  } else {
    const theirs = target.matches("input:not([type=checkbox]), textarea, select") || (target.matches("a, button, summary, input") && [" ", "Enter"].includes(key));
    // A key that is held down must not mark the whole class.
    if (theirs || !((event.repeat && key.length === 1) || press(event))) return;
  }
  event.preventDefault();
});

for (const answer of answers) {
  answer.addEventListener("focusin", () => answer !== current && select(answer, false));
  answer.addEventListener("submit", (event) => event.preventDefault());
  answer.addEventListener("input", ({ target }) => target.name === "comment" && change(answer, "comment", undefined, TYPING_MS));
  answer.addEventListener("change", ({ target }) => (target.name === "comment" ? listPhrases() : typed(answer, target.name)));
  answer.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-points]")) return;
    give(answer, target.ariaPressed === "true" ? null : Number(target.dataset.points));
    answer.focus({ preventScroll: true });
  });
  paint(answer);
}
for (const button of root.querySelectorAll("[data-all]")) {
  const others = [...button.closest("section").querySelectorAll("form.answer")];
  button.onclick = () => others.forEach((answer) => give(answer, Number(button.dataset.all)));
}
document.addEventListener("acting", ({ detail }) => detail.push(save()));
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || !(unsent.size || saving) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await save();
  location.assign(link.href);
});
addEventListener("beforeunload", (event) => {
  const atRisk = complaint?.isConnected || (saving && unsent.size);
  if (unsent.size) save();
  if (atRisk && (unsent.size || saving)) event.preventDefault();
});
count();
select(answers.find((one) => one.id && one.id === decodeURIComponent(location.hash.slice(1))) ?? answers.find((one) => one.matches(".waiting")) ?? answers[0]);
if (current === answers[0]) scrollTo(0, 0);
