// Sends the copy to the teacher's computer, and tells the pupil where it really stands.
//
// `copy.sync` is { confirmed, after }: what the teacher is known to hold, as `typed` gives it, and
// the revisions that this copy continues: the last one confirmed, then those sent without an answer.
import { ask, pause, show } from "../dialog.js";
import { downloadCopy, typed, withoutOutputs } from "../notebook.js";
import { randomId } from "../storage.js";
import { RETRY_MS, call } from "./server.js";

const UNANSWERED_KEPT = 20;
const IDLE_MS = 3000;

export function saveRequest(notebook, after) {
  const revision = randomId();
  const metadata = { ...notebook.metadata, dicos_revision: revision };
  return { revision, after, notebook: { ...withoutOutputs(notebook), metadata } };
}

export class Sync {
  #reachable = true;
  #polled = 0;
  #help = false;
  /** The text that the server turned down, which is no use sending again. */
  #refused = null;
  #phase = "open";
  #deadline = null;
  #wall = null;
  #helpWanted;
  #wake = () => {};

  /** `session` is { token, fileName, activeCell(), leave() }. */
  constructor(session, keeper, bar) {
    Object.assign(this, { session, keeper, bar, copy: keeper.copy });
    keeper.isSafeElsewhere = () => !this.pending;
    keeper.addEventListener("change", () => this.#report());
    addEventListener("beforeunload", (event) => !keeper.stopped && this.pending && event.preventDefault());
    bar.offerHelp((wanted) => {
      this.#helpWanted = wanted;
      this.#report();
      this.#wake();
    });
    setInterval(() => this.#watchClock(), 500);
    this.#run();
  }

  get pending() {
    return typed(this.keeper.notebook) !== this.copy.sync.confirmed;
  }

  /** Gives the last changes a few seconds to arrive. */
  async settle() {
    this.#wake();
    for (let turn = 0; turn < 30 && this.pending && this.#reachable; turn++) await pause(200);
  }

  async #run() {
    while (!this.keeper.stopped) {
      // While the server is away we only knock, so the list of unanswered revisions stays short.
      const sending = this.#reachable && this.pending && typed(this.keeper.notebook) !== this.#refused;
      if (sending) await this.#send();
      if (!sending || this.#helpWanted !== undefined || Date.now() - this.#polled > IDLE_MS) await this.#poll();
      this.#report();
      await new Promise((resolve) => setTimeout((this.#wake = resolve), RETRY_MS));
    }
  }

  async #send() {
    const { sync } = this.copy;
    const notebook = this.keeper.notebook;
    const body = saveRequest(notebook, sync.after);
    sync.after = [sync.after[0], ...sync.after.slice(1).slice(-UNANSWERED_KEPT), body.revision];
    // First, so that a tab closed now still recognises this revision as its own.
    await this.keeper.save();
    if (this.keeper.stopped) return;
    const reply = await call("PUT", "copy", { token: this.session.token, body });
    if (reply.status === 200) {
      this.copy.sync = { confirmed: typed(notebook), after: [body.revision] };
      if (this.#refused) this.bar.warn("");
      this.#refused = null;
      await this.keeper.save();
    } else if ([400, 413, 423].includes(reply.status)) {
      this.#refused = typed(notebook);
      if (reply.status !== 423) this.bar.warn(reply.data.message ?? "Votre copie est trop volumineuse : retirez ce que vous venez d’y coller.");
    }
    await this.#heed(reply);
  }

  async #poll() {
    const help = this.#helpWanted;
    const body = { cell: this.session.activeCell(), help };
    const reply = await call("POST", "state", { token: this.session.token, body });
    this.#polled = Date.now();
    if (reply.status === 200 && help === this.#helpWanted) this.#helpWanted = undefined;
    await this.#heed(reply);
  }

  async #heed({ status, data }) {
    if (this.keeper.stopped) return;
    this.#reachable = status !== 0 && status !== 429;
    if (status === 401) return this.#end("Votre session est terminée", data.message, this.session.leave);
    const { sync } = this.copy;
    if (status === 409 || (status === 200 && data.revision && !sync.after.includes(data.revision))) {
      const cause = "Elle a été modifiée sur un autre ordinateur, ou votre professeur en a rétabli une version.";
      return this.#end("Votre copie a changé", cause, () => location.reload());
    }
    if (status !== 200) return;
    // The server no longer holds what it confirmed: send it again.
    if (!data.revision) sync.confirmed = null;
    else sync.after = [data.revision, ...sync.after.slice(1).filter((other) => other !== data.revision)];
    if (data.phase === "open" && this.#phase !== "open") this.#refused = null;
    this.#phase = data.phase;
    this.#deadline = data.seconds_left === null ? null : Date.now() + 1000 * data.seconds_left;
    this.#help = data.help;
    this.#watchClock();
  }

  async #end(title, cause, next) {
    await this.keeper.stop();
    this.#wall?.close();
    const kept = this.pending && "Ce que vous venez d’écrire ici reste gardé dans ce navigateur.";
    await ask({ title, body: [cause, kept], choices: { next: "Continuer" }, wall: true });
    next();
  }

  #report() {
    const pending = this.pending;
    const local = this.keeper.state !== "failed";
    if (!pending) this.bar.saving(`Enregistré chez le professeur${this.#reachable ? "" : " (hors ligne)"}`, "good");
    else if (this.#refused) this.bar.saving("Non envoyé : téléchargez votre copie", "bad");
    else if (this.#reachable) this.bar.saving("Envoi au professeur…", "busy");
    else if (local) this.bar.saving("Hors ligne : gardé dans ce navigateur, continuez", "bad");
    else this.bar.saving("Hors ligne, non enregistré : téléchargez votre copie", "bad");
    this.bar.showHelp(this.#helpWanted ?? this.#help, this.#helpWanted !== undefined);
  }

  /** A test ends on time even when the teacher's computer is out of reach. */
  #watchClock() {
    if (this.keeper.stopped) return;
    const left = this.#deadline && Math.max(0, this.#deadline - Date.now());
    const over = this.#phase !== "open" || left === 0;
    this.bar.countdown(over ? null : left);
    const kind = over && (!this.pending ? "received" : this.#refused ? "late" : "unsent");
    if (kind === (this.#wall?.kind ?? false)) return;
    if (over && !this.#wall) this.#wake();
    this.#wall?.close();
    this.#wall = over ? { kind, ...this.#showEnd(kind) } : null;
  }

  #showEnd(kind) {
    const text = {
      received: "Votre copie est enregistrée chez le professeur.",
      unsent: "Vos dernières modifications ne sont pas encore arrivées. Laissez cette page ouverte ; si cela dure, téléchargez votre copie et prévenez votre professeur.",
      late: "Vos dernières modifications sont arrivées après la fin : téléchargez votre copie et prévenez votre professeur.",
    }[kind];
    const choices = { download: "Télécharger ma copie", ...(kind === "received" && { leave: "Quitter" }) };
    const wall = show({ title: "C’est terminé", body: [text], choices, wall: true });
    wall.answer.then((answer) => {
      if (answer === "leave") return this.session.leave();
      if (answer !== "download") return;
      downloadCopy(this.keeper.notebook, this.copy.names[0], this.session.fileName);
      this.#wall = null;
      this.#watchClock();
    });
    return wall;
  }
}
