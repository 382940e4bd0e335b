// The bar above a notebook: Python's state, and the pupil's copy in and out of the browser.
import { download, replaceWithFile, replaceWithStatement } from "./copy.js";
import { followKernel, regainServiceWorker, restart } from "./kernel.js";

const bar = document.createElement("nav");
bar.id = "dicos-bar";
bar.innerHTML = `
  <a href="../../index.html">Tous les TP</a>
  <span role="status">Chargement…</span>
  <button disabled name="restart">Relancer Python</button>
  <button disabled name="reset">Repartir de zéro</button>
  <button disabled name="resume">Reprendre une copie</button>
  <button disabled name="download">Télécharger ma copie</button>
  <input type="file" hidden>
  <p role="alert"></p>`;
document.body.prepend(bar);
new ResizeObserver(() => {
  document.body.style.setProperty("--dicos-bar-height", `${bar.offsetHeight}px`);
  window.dispatchEvent(new Event("resize"));
}).observe(bar);

const say = (text) => (bar.querySelector("[role=status]").textContent = text);
const warn = (text) => (bar.querySelector("[role=alert]").textContent = text);

async function openedNotebook() {
  while (!window.jupyterapp?.shell.currentWidget?.sessionContext) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const panel = window.jupyterapp.shell.currentWidget;
  await panel.context.ready;
  return panel;
}

await regainServiceWorker();
const panel = await openedNotebook();
followKernel(panel, say, warn);

const picker = bar.querySelector("input");
picker.onchange = async () => {
  const [file] = picker.files;
  if (file) await replaceWithFile(panel, file);
  picker.value = "";
};
const actions = {
  restart: () => restart(panel),
  reset: () => replaceWithStatement(panel),
  resume: () => picker.click(),
  download: () => download(panel),
};
for (const button of bar.querySelectorAll("button")) {
  button.onclick = actions[button.name];
  button.disabled = false;
}
