// Saves the fields through nbgrader's API. The bar says « Enregistré » only when all of them are.
const { root, submission, copy, seat, stamp } = document.body.dataset;
const status = document.getElementById("status");
const problem = document.getElementById("problem");
const FAILED = "Non enregistré : rouvrez Formgrader, puis saisissez de nouveau.";
const REPLACED = "Non enregistré : une autre copie compte désormais pour cet élève. Rechargez la page.";
const rows = [];
let queue = Promise.resolve();
let pause, polling, touched;

function request(address, method = "GET", values, keepalive = false) {
  const token = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";
  const headers = { "X-XSRFToken": token, "Content-Type": "application/json" };
  const body = values && JSON.stringify(values);
  return fetch(address, { method, headers, body, keepalive, cache: "no-store", redirect: "error" });
}

async function replaced() {
  const response = await request(seat);
  return response.ok && String((await response.json()).copy ?? "") !== copy;
}

function french(points) {
  return points === null ? "" : String(Math.round(points * 1e4) / 1e4).replace(".", ",");
}

// The value of a field, or an Error that says what to type.
function read(field) {
  if (field.matches(".comment")) return field.value;
  const text = field.value.trim().replaceAll(",", ".");
  const most = Number(field.dataset.max);
  if (!text) return null;
  const [, number, below] = text.replace("½", "1/2").match(/^(\d+\.?\d*|\.\d+)(?:\s*\/\s*(\d+\.?\d*))?$/) ?? [];
  // On three points, 1/2 could be half a point or half the points.
  const points = !below || Number(below) === most ? Number(number) : most === 1 ? number / below : NaN;
  if (points <= most) return points;
  return new Error(`Tapez un nombre de 0 à ${french(most)}, par exemple ${french(Math.min(most, 1) / 2)}.`);
}

// One row of the gradebook: a mark with its bonus, or a comment.
class Row {
  constructor(kind, stored, fields) {
    Object.assign(this, { address: `${root}/formgrader/api/${kind}/${stored.id}`, fields, stored });
    this.entries = Object.entries(fields);
    for (const [column, field] of this.entries) {
      const value = stored[column];
      field.value = this.draft(column) ?? (kind === "comment" ? (value ?? "") : french(value));
      field.addEventListener("input", () => this.typed(column, field));
      field.addEventListener("change", () => this.save());
    }
  }

  key(column) {
    return `${copy} ${this.address} ${column}`;
  }

  draft(column) {
    return sessionStorage.getItem(this.key(column));
  }

  typed(column, field) {
    // A reload finds it there, even if the server has not heard of it yet.
    sessionStorage.setItem(this.key(column), field.value);
    field.setCustomValidity("");
    clearTimeout(pause);
    if (field.matches(".comment")) pause = setTimeout(saveAll, 700);
    show();
  }

  get unsaved() {
    return this.entries.some(([column]) => this.draft(column) !== null);
  }

  get values() {
    const values = this.entries.map(([column, field]) => [column, read(field)]);
    return values.some(([, value]) => value instanceof Error) ? null : Object.fromEntries(values);
  }

  save() {
    return (queue = queue.then(() => this.unsaved && this.send()).then(show));
  }

  async send() {
    const typed = this.entries.map(([, field]) => field.value);
    for (const [, field] of this.entries) field.setCustomValidity(read(field)?.message ?? "");
    const values = this.values;
    if (!values) return;
    try {
      if (await replaced()) return (this.failed = REPLACED);
      const response = await request(this.address, "PUT", values);
      if (!response.ok) throw new Error(response.statusText);
      this.stored = await response.json();
    } catch {
      return (this.failed = FAILED);
    }
    this.failed = false;
    touched = true;
    this.entries.forEach(([column, field], index) => {
      if (field.value !== typed[index]) return;
      sessionStorage.removeItem(this.key(column));
      if (!field.matches(".comment")) field.value = french(this.stored[column]);
    });
    followPages();
  }
}

function saveAll() {
  rows.forEach((row) => row.unsaved && row.save());
  return queue;
}

function show() {
  const invalid = document.querySelector("input:invalid");
  const failed = rows.find((row) => row.failed)?.failed;
  const unsaved = rows.some((row) => row.unsaved);
  status.classList.toggle("failed", Boolean(invalid || failed));
  status.classList.toggle("unsaved", unsaved);
  if (invalid) status.textContent = `Non enregistré. ${invalid.validationMessage}`;
  else status.textContent = failed || (unsaved ? "Saisie en cours…" : touched ? "Enregistré" : "");
  for (const { stored, fields } of rows.filter((row) => row.fields.manual_score)) {
    const score = fields.manual_score;
    score.placeholder = french(stored.auto_score);
    score.classList.toggle("needs_manual_grade", stored.needs_manual_grade);
    const changed = stored.needs_manual_grade && stored.manual_score !== null;
    score.closest(".marking").querySelector(".mark-graded").hidden = !changed;
  }
}

// Until the feedback and the report have followed, with the cause if they cannot.
async function followPages() {
  clearTimeout(polling);
  const response = await request(stamp).catch(() => null);
  if (!response?.ok) return;
  const image = new DOMParser().parseFromString(await response.text(), "image/svg+xml").documentElement;
  problem.textContent = image.textContent;
  clearTimeout(polling);
  if (image.textContent || image.getAttribute("width") === "1") polling = setTimeout(followPages, 1000);
}

// Whether the page may be left. After a failure, a second try gets the browser's own warning.
async function settled() {
  const warned = rows.some((row) => row.failed);
  await saveAll();
  const invalid = document.querySelector("input:invalid");
  if (invalid) {
    invalid.closest("details")?.setAttribute("open", "");
    invalid.select();
  }
  return !invalid && (warned || !rows.some((row) => row.unsaved));
}

function enter(score, text) {
  score.value = text;
  score.dispatchEvent(new Event("input"));
  score.dispatchEvent(new Event("change"));
}

async function load(kind, fieldsOf) {
  const response = await request(`${root}/formgrader/api/${kind}s?submission_id=${submission}`);
  for (const stored of await response.json()) {
    const field = document.getElementById(kind === "comment" ? `${stored.name}-comment` : stored.name);
    if (field) rows.push(new Row(kind, stored, fieldsOf(field)));
  }
}

for (const link of document.querySelectorAll(".bar a, .pair a")) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    if (await settled()) location.assign(link.href);
  });
}
for (const button of document.querySelectorAll(".marking button")) {
  button.addEventListener("click", () => {
    const score = button.closest(".marking").querySelector(".score");
    const { share } = button.dataset;
    enter(score, share ? french(share * score.dataset.max) : score.value);
  });
}
document.getElementById("pair")?.addEventListener("click", async ({ currentTarget: button }) => {
  if (!(await settled())) return;
  button.disabled = true;
  const response = await request(button.dataset.address, "POST").catch(() => null);
  if (response?.ok) return location.reload();
  button.disabled = false;
  const refusal = response?.status === 409 && (await response.json()).message;
  problem.textContent = refusal || "Ce bouton n’a pas répondu : rouvrez Formgrader avec Dicos.";
});
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  saveAll();
  document.getElementById("next")?.click();
});
addEventListener("beforeunload", (event) => {
  if (rows.some((row) => row.unsaved && (row.failed || !row.values))) event.preventDefault();
});
addEventListener("pagehide", () => {
  for (const row of rows) {
    if (row.unsaved && row.values && row.failed !== REPLACED) request(row.address, "PUT", row.values, true);
  }
});
// The Back button would otherwise show the fields as they were, and save them over newer marks.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Fields start disabled: what was entered before the marks arrive would be lost.
Promise.all([
  load("grade", (field) => ({
    manual_score: field,
    extra_credit: field.closest(".marking").querySelector(".extra-credit"),
  })),
  load("comment", (field) => ({ manual_comment: field })),
]).then(
  () => {
    for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = false;
    show();
    saveAll();
    followPages();
    document.querySelector(".question .needs_manual_grade")?.focus({ preventScroll: true });
  },
  () => (problem.textContent = "Les notes n’ont pas pu être lues : rechargez la page, ou rouvrez Formgrader.")
);
