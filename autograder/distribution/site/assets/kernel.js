// Tells the pupil when Python is ready, and makes up for a missing service worker.
const PATIENCE_MS = 180_000;
const STARTING = "Python démarre, patientez…";
const FAILED =
  "Python tarde à démarrer. Vérifiez la connexion et rechargez la page, ou essayez un navigateur " +
  "plus récent. Vous pouvez toujours télécharger votre copie.";

function withoutServiceWorker() {
  const cause = window.isSecureContext
    ? "ce navigateur n’a pas lancé de « service worker » (navigation privée ?)"
    : "l’adresse du site n’est pas en https";
  return (
    `Mode simplifié, car ${cause}. Les exercices, les vérifications et les jeux fonctionnent, ` +
    "mais input() ne peut pas lire le clavier. Pensez à télécharger votre copie."
  );
}

// Ctrl + F5 loads the page past its service worker, and the kernel then hangs on its first file.
export async function regainServiceWorker() {
  const workers = navigator.serviceWorker;
  if (!workers || workers.controller) return;
  const registration = await workers.getRegistration().catch(() => null);
  const bypassed = registration?.active?.state === "activated" && !workers.controller;
  // The date keeps a browser that always bypasses it from reloading for ever.
  if (bypassed && Date.now() - (sessionStorage.dicosReloaded ?? 0) > 10_000) {
    sessionStorage.dicosReloaded = Date.now();
    location.reload();
  }
}

let started = false;

export async function restart(panel) {
  // A kernel that is still starting has run nothing, and restarting it would leave it hanging.
  if (started) await panel.sessionContext.restartKernel();
}

const startup = await (await fetch("../dicos/startup.py.txt")).text();

export function followKernel(panel, say, warn) {
  const session = panel.sessionContext;
  const folder = panel.context.path.split("/").slice(0, -1).join("/");
  const [source, ...where] = [startup, new URL("..", location).href, folder].map((text) =>
    JSON.stringify(text),
  );
  // In a namespace of its own, which leaves the pupil's empty.
  const code = `exec(${source}, _dicos := {})\nawait _dicos["prepare"](${where})\ndel _dicos`;
  let timer;

  async function prepare() {
    const kernel = session.session?.kernel;
    started = false;
    say(STARTING);
    clearTimeout(timer);
    timer = setTimeout(() => warn(FAILED), PATIENCE_MS);
    if (kernel?.connectionStatus !== "connected") return;
    // Sent before any cell of the pupil's, so it runs first.
    const request = kernel.requestExecute({ code, store_history: false });
    let printed = "";
    request.onIOPub = (message) => (printed += message.content.text ?? "");
    const reply = await request.done.catch(() => null);
    if (reply?.content.status !== "ok") return;
    started = true;
    clearTimeout(timer);
    say("Python est prêt.");
    warn(printed.includes("no drive") ? withoutServiceWorker() : "");
  }

  session.connectionStatusChanged.connect(prepare);
  prepare();
}
