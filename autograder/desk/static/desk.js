// Sends the page's forms without leaving it, so that a refusal loses nothing and is seen.
import { receive, showChosen, upload } from "./files.js";
import { morph } from "./morph.js";

export const STOPPED = "Le bureau ne répond pas : son terminal est sans doute fermé. Relancez-le, cette page le retrouvera.";
const QUICK_MS = 350;
const NOTICE_MS = 9000;
const [notices, working, question] = ["notices", "working", "question"].map((id) => document.getElementById(id));
/** The form being sent: pressed again it is ignored, and another waits its turn. */
let busy = null;

function post(notice) {
  notices.append(notice);
  if (!notice.matches(".right") || notice.querySelector("li")) return;
  const timer = setInterval(() => notice.matches(":hover, :focus-within") || (clearInterval(timer), notice.remove()), NOTICE_MS);
}

export function complain(text) {
  const notice = document.getElementById("refusal").content.firstElementChild.cloneNode(true);
  notice.querySelector("p").textContent = text;
  notices.replaceChildren(notice);
  return notice;
}

/** `poll`: nobody asked, so the answers that wait on the server are another tab's. */
export async function refresh(poll = false) {
  const reply = await fetch(location.href, { headers: { "X-Desk": poll ? "poll" : "page" }, signal: poll ? AbortSignal.timeout(8000) : null });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (poll && busy) return;
  morph(document.getElementById("page"), page.getElementById("page"));
  [...page.getElementById("notices").children].forEach(post);
  document.querySelectorAll("input[type=file]").forEach(showChosen);
  document.dispatchEvent(new Event("refreshed"));
}

/** Resolves with the server's last word: { go }, { error } or { question }. */
export async function send(address, body, report = () => {}, options = {}) {
  try {
    const reply = await fetch(address, { method: "POST", body, headers: { "X-Desk": "form" }, ...options });
    if (!reply.ok) return { error: "Cette page date d’un autre lancement du bureau : rouvrez-la depuis le terminal.", lost: true };
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, last] = ["", {}];
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) report((last = JSON.parse(line)));
    }
    return last;
  } catch {
    return { error: STOPPED, lost: true };
  }
}

function ask(text, yes) {
  question.querySelector("p").textContent = text;
  question.querySelector("[value=yes]").textContent = yes;
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => (question.onclose = () => resolve(question.returnValue === "yes")));
}

function report({ stage, total, done, download, data, closed }) {
  const bar = working.querySelector("progress");
  if (download) {
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(data), (sign) => sign.charCodeAt(0))]));
    Object.assign(document.createElement("a"), { href, download }).click();
  }
  if (closed) document.body.replaceChildren(document.getElementById("closed").content);
  if (done) bar.value = done;
  if (!stage) return;
  working.querySelector("p").textContent = `${stage}…`;
  bar.removeAttribute("value");
  if (total) Object.assign(bar, { max: total, value: 0 });
}

async function during(work) {
  report({ stage: "Un instant" });
  const timer = setTimeout(() => working.isConnected && working.showModal(), QUICK_MS);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    working.close();
  }
}

async function submit(form, button) {
  if (button?.dataset.confirm && !(await ask(button.dataset.confirm, button.textContent))) return;
  const body = new URLSearchParams([...new FormData(form, button)].filter(([, value]) => typeof value === "string"));
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;
  // Marks that are still on their way come first.
  const pending = [];
  document.dispatchEvent(new CustomEvent("acting", { detail: pending }));
  notices.replaceChildren();
  let outcome = await during(async () => {
    await Promise.all(pending);
    body.set("depot", await upload(form, report));
    return send(address, body, report);
  });
  if (outcome.question) {
    if (!(await ask(outcome.question, "Oui, continuer"))) return;
    body.set("confirme", "1");
    outcome = await during(() => send(address, body, report));
  }
  if (!notices.isConnected) return;
  if (outcome.html) return void (notices.innerHTML = outcome.html);
  if (outcome.error) throw new Error(outcome.error);
  if (outcome.go && outcome.go !== location.pathname + location.search) return location.assign(outcome.go);
  if (document.querySelector("[data-marking]")) return location.reload();
  if (!form.matches("[data-keep]")) form.reset();
  await refresh().catch(() => complain(STOPPED));
}

document.addEventListener("submit", async (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  if (busy?.form === event.target) return;
  while (busy) await busy.done;
  busy = { form: event.target, done: submit(event.target, event.submitter).catch((error) => complain(error.message)) };
  await busy.done;
  busy = null;
  // So that choosing the same file again counts as a change.
  if (event.target.matches("[data-eager]")) event.target.reset();
  document.querySelectorAll("input[type=file]").forEach(showChosen);
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") showChosen(target);
  if (target.matches("[data-eager] :is([type=file], select, [inputmode])")) target.form.requestSubmit();
  if (!target.matches("[data-follow]")) return;
  const address = new URL(location);
  address.searchParams.set(target.name, target.value);
  history.replaceState(null, "", address);
  refresh().catch(() => complain(STOPPED));
});

document.addEventListener("click", (event) => {
  const { target } = event;
  // A double click's second half would land on whatever took the button's place.
  if (event.detail > 1 && target.closest("form[method=post] button")) event.preventDefault();
  if (target.matches("[data-close]")) target.closest(".toast").remove();
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-copy]")) {
    navigator.clipboard.writeText(target.dataset.copy).then(() => (target.textContent = "✓ Colonne copiée"));
  }
});

let fading;
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
  clearTimeout(fading);
  fading = setTimeout(() => document.body.classList.remove("dragging"), 300);
});
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  // Otherwise the browser would leave the desk to show the file.
  event.preventDefault();
  if (busy) complain("Attendez la fin du travail en cours, puis déposez de nouveau.");
  else receive(event).catch((error) => complain(error.message));
});

working.addEventListener("cancel", (event) => event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
[...notices.children].forEach(post);
// The address bar may end up on the projector.
const address = new URL(location);
address.searchParams.delete("jeton");
history.replaceState(null, "", address);
