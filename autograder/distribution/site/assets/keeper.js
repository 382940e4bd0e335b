// Keeps what is on screen in the browser's storage, from one tab at a time.
import { ask, pause } from "./dialog.js";
import { reopened } from "./notebook.js";
import { keepVersion, store } from "./storage.js";

const DELAY_MS = 250;
const tabs = new BroadcastChannel("dicos");

/** Asks any other tab to store this copy and let go of it, before we read it. */
export async function claim(id) {
  tabs.postMessage(id);
  await pause(DELAY_MS);
}

/** Fires "change" when `copy.notebook` or `state` ("saved", "saving" or "failed") may have changed. */
export class Keeper extends EventTarget {
  state = "saved";
  stopped = false;
  /** Work that is safe elsewhere needs no warning when the tab closes. */
  isSafeElsewhere = () => false;
  #model;
  #timer = null;
  #writes = Promise.resolve();
  #waiting = 0;

  constructor(copy, model) {
    super();
    this.copy = copy;
    this.#model = model;
    model.contentChanged.connect(() => this.touch());
    tabs.onmessage = ({ data }) => data === copy.id && this.#giveWay();
    addEventListener("blur", () => this.#timer && this.save());
    addEventListener("beforeunload", (event) => {
      if (this.#timer) this.save();
      if (!this.stopped && this.state !== "saved" && !this.isSafeElsewhere()) event.preventDefault();
    });
    this.touch();
  }

  /** What is on screen, even if it is not stored yet. */
  get notebook() {
    return this.#model.toJSON();
  }

  touch() {
    if (this.stopped || this.#timer) return;
    this.#timer = setTimeout(() => this.save(), DELAY_MS);
    if (this.state === "saved") this.#become("saving");
  }

  save() {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (this.stopped) return this.#writes;
    this.copy.notebook = this.notebook;
    this.#waiting += 1;
    this.#writes = this.#writes.then(async () => {
      const stored = await store(this.copy).catch(() => null);
      this.#waiting -= 1;
      if (stored === false) this.#giveWay(false);
      else if (stored === null) this.#become("failed");
      else this.#become(this.#timer || this.#waiting ? "saving" : "saved");
    });
    return this.#writes;
  }

  async stop() {
    const last = this.#timer ? this.save() : this.#writes;
    this.stopped = true;
    await last;
  }

  /** Rejects, and replaces nothing, if what is on screen cannot be kept as a version. */
  async replace(notebook, reason) {
    await keepVersion({ ...this.copy, notebook: this.notebook }, reason);
    this.show(notebook);
  }

  show(notebook) {
    this.#model.fromJSON(reopened(notebook));
    // Or undoing would bring the other notebook back.
    this.#model.sharedModel.clearUndoHistory();
    this.save();
  }

  #become(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }

  async #giveWay(whole = true) {
    if (this.stopped) return;
    this.stop();
    await ask({
      title: "Cette copie est ouverte dans un autre onglet",
      body: [
        "Rien n’est perdu. Fermez cet onglet-ci, ou reprenez ici la copie dans son dernier état.",
        !whole && "Ce que vous venez d’écrire ici est dans « Menu », puis « Versions précédentes ».",
      ],
      choices: { here: "Continuer ici" },
      wall: true,
    });
    location.reload();
  }
}
