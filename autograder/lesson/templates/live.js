// Fetches the page again every second or so, and swaps the parts that have changed.
const known = new Map();
const token = document.body.dataset.token;
const say = (text) => { document.getElementById("notice").textContent = text; };
let pressing = false;
let lost = false;

async function refresh() {
  try {
    const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(8000) });
    if (!reply.ok) throw new Error(reply.status);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of page.querySelectorAll("[data-live]")) {
      const shown = document.getElementById(part.id);
      // Neither a click under way nor a number being typed may be swept away.
      const busy = pressing || shown?.querySelector("input:focus, select:focus");
      if (shown && !busy && known.get(part.id) !== part.innerHTML) {
        known.set(part.id, part.innerHTML);
        shown.replaceChildren(...part.childNodes);
      }
    }
    if (lost) say("");
    lost = false;
  } catch {
    lost = true;
    say("Le serveur de la séance est arrêté. Les copies enregistrées sont en sécurité, et les élèves " +
      "peuvent continuer : relancez la séance pour que l’enregistrement reprenne.");
  }
  document.body.classList.toggle("lost", lost);
}

document.addEventListener("pointerdown", () => { pressing = true; });
for (const end of ["pointerup", "pointercancel"]) {
  document.addEventListener(end, () => setTimeout(() => { pressing = false; }));
}
document.addEventListener("click", (event) => { if (event.target.id === "print") print(); });
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) return;
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  body.set("jeton", token);
  const reply = await fetch("/action", { method: "POST", body }).catch(() => null);
  say(reply && !reply.ok ? await reply.text() : "");
  document.activeElement?.blur();
  pressing = false;
  if (reply?.ok && event.target.dataset.then) location.assign(event.target.dataset.then);
  else refresh();
});

// The address bar may end up on the projector.
history.replaceState(null, "", location.pathname + location.hash);
for (const part of document.querySelectorAll("[data-live]")) known.set(part.id, part.innerHTML);
(async function poll() {
  await refresh();
  setTimeout(poll, 1000);
})();
