// Prepares Python each time it starts, and says what it is doing.
import { LineWriter } from "./input.js";
import { fromBase64, typed, withoutOutputs } from "./notebook.js";

const PATIENCE_MS = 180_000;
const BUSY_MS = 1000;
const STUCK_MS = 15_000;
const FAILED =
  "Python tarde à démarrer. Vérifiez la connexion et rechargez la page, ou essayez un navigateur " +
  "plus récent. Vous pouvez toujours télécharger votre copie.";
const STUCK =
  "Python calcule depuis un moment. Si c’est une boucle sans fin, choisissez « Relancer Python » : " +
  "votre code sera conservé.";

const startup = await (await fetch(new URL("startup.py.txt", import.meta.url))).text();

export class Python {
  #ready = false;
  /** Counts the kernel's lives, so that nothing meant for one reaches the next. */
  #life = 0;
  #timers = [];
  #comm = null;
  #shared = null;
  #line = null;

  /** `place` gives the TP's files. */
  constructor(panel, place, keeper) {
    Object.assign(this, { panel, place, keeper, session: panel.sessionContext });
  }

  async follow(bar) {
    this.bar = bar;
    bar.python("Python démarre…");
    await this.session.ready;
    const { kernel } = this.session.session;
    kernel.registerCommTarget("dicos", (comm) => {
      this.#comm = comm;
      comm.onMsg = ({ content }) => this.#hear(content.data);
    });
    kernel.anyMessage.connect((_, { msg }) => this.#overhear(msg));
    this.keeper.addEventListener("change", () => this.#shareNotebook());
    kernel.connectionStatusChanged.connect(() => this.#prepare(kernel));
    this.#prepare(kernel);
  }

  async restart() {
    // A kernel that is still starting has run nothing, and restarting it would leave it hanging.
    if (!this.#ready) return;
    this.#ready = false;
    this.#life += 1;
    this.session.session.kernel.hasPendingInput = false;
    for (const box of this.panel.node.querySelectorAll(".jp-OutputArea-stdin-item")) box.hidden = true;
    await this.session.restartKernel();
  }

  /** Goes on past errors, unlike Jupyter's own command: a TP stages some. */
  async runAll(commands) {
    const life = this.#life;
    const notebook = this.panel.content;
    for (const cell of [...notebook.widgets]) {
      if (cell.model?.type !== "code") continue;
      notebook.deselectAll();
      notebook.activeCellIndex = notebook.widgets.indexOf(cell);
      await commands.execute("notebook:run-cell");
      if (this.#life !== life) return;
    }
  }

  async #prepare(kernel) {
    this.#ready = false;
    this.#comm = this.#shared = null;
    this.#line = new LineWriter();
    this.#say("Python démarre…", [PATIENCE_MS, () => this.bar.warn(FAILED)]);
    if (kernel.connectionStatus !== "connected") return;
    const addresses = (files) =>
      Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, URL.createObjectURL(new Blob([bytes]))]));
    const [given, own] = [this.place.files, this.keeper.copy.files ?? {}].map(addresses);
    const values = [given, own, this.place.fileName, new URL("input.js", import.meta.url)].map((value) => JSON.stringify(value));
    // In a namespace of its own, which leaves the pupil's empty; sent before any cell of theirs.
    const code = `exec(${JSON.stringify(startup)}, _dicos := {})\nawait _dicos["prepare"](${values})\ndel _dicos`;
    const reply = await kernel.requestExecute({ code, store_history: false }).done.catch(() => null);
    for (const address of [given, own].flatMap(Object.values)) URL.revokeObjectURL(address);
    if (!reply) return;
    if (reply.content.status !== "ok") return this.bar.warn(FAILED);
    this.#ready = true;
    this.bar.withdraw(FAILED);
    this.#say("Python est prêt");
    this.#shareNotebook();
  }

  #overhear({ header, content }) {
    if (!this.#ready) return;
    if (header.msg_type === "input_reply") this.#line.write(content.value);
    if (header.msg_type === "input_request") this.#say("Python attend votre réponse");
    else if (header.msg_type === "execute_reply") this.#say("Python est prêt");
    else if (["execute_input", "input_reply"].includes(header.msg_type)) {
      this.#say(null, [BUSY_MS, () => this.bar.python("Python calcule…")], [STUCK_MS, () => this.bar.warn(STUCK)]);
    }
  }

  /** Shows `text`, then does each `[delay, action]` unless something else is said first. */
  #say(text, ...later) {
    if (text) this.bar.python(text);
    this.bar.withdraw(STUCK);
    this.#timers.forEach(clearTimeout);
    this.#timers = later.map(([delay, action]) => setTimeout(action, delay));
  }

  #hear({ addresses, files }) {
    if (addresses) this.#line.borrow(addresses);
    if (files && this.#ready) {
      this.keeper.copy.files = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, fromBase64(text)]));
      this.keeper.touch();
    }
  }

  /** `bilan` reads the written answers in the notebook's file. */
  #shareNotebook() {
    const { notebook } = this.keeper.copy;
    if (!this.#ready || typed(notebook) === this.#shared) return;
    this.#shared = typed(notebook);
    this.#comm.send({ notebook: JSON.stringify(withoutOutputs(notebook)) });
  }
}
