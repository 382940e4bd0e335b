// The bar above a notebook. It takes the place of Jupyter's menus.
import { element } from "./dialog.js";

const button = (name, textContent) => element("button", { name, textContent, type: "button" });

export class Bar {
  #python = element("span", { className: "python", role: "status" });
  #saving = element("span", { className: "saving" });
  #clock = element("span", { className: "clock", role: "timer" });
  #alert = element("span", { role: "alert" });
  #help = Object.assign(button("help", ""), { hidden: true });

  /** `menu` is a list of groups; a group, like `buttons`, maps labels to what they do. */
  constructor({ names, home, buttons, menu }) {
    const act = (entries) =>
      Object.entries(entries).map(([textContent, onclick]) => element("button", { textContent, onclick }));
    // A narrow screen has no room for the buttons, so the menu repeats them.
    const groups = [
      element("div", { className: "narrow" }, ...act(buttons)),
      ...menu.map((group) => element("div", {}, ...act(group))),
      home && element("div", {}, element("a", { href: home }, "Tous les TP")),
    ];
    const summary = element("summary", {}, "Menu");
    const details = element("details", {}, summary, element("div", {}, ...groups));
    addEventListener("click", ({ target }) => target !== summary && (details.open = false), true);
    addEventListener("keydown", ({ key }) => key === "Escape" && (details.open = false), true);
    const dismiss = Object.assign(button("dismiss", "Fermer"), { onclick: () => this.warn("") });
    const bar = element(
      "nav",
      { id: "dicos-bar" },
      details,
      element("b", { className: "names" }, names.join(" et ")),
      element("span", { className: "states" }, this.#python, this.#saving),
      this.#clock,
      this.#help,
      element("span", { className: "wide" }, ...act(buttons)),
      element("p", {}, this.#alert, dismiss),
    );
    document.body.prepend(bar);
    new ResizeObserver(() => {
      document.body.style.setProperty("--dicos-bar-height", `${bar.offsetHeight}px`);
      dispatchEvent(new Event("resize"));
    }).observe(bar);
  }

  python(text) {
    this.#python.textContent = text;
  }

  /** `mood` is "good", "busy" or "bad". */
  saving(text, mood) {
    this.#saving.textContent = text;
    this.#saving.dataset.mood = mood;
  }

  warn(text) {
    this.#alert.textContent = text;
  }

  /** Takes `text` away, unless another warning has replaced it. */
  withdraw(text) {
    if (this.#alert.textContent === text) this.warn("");
  }

  countdown(milliseconds) {
    const minutes = Math.ceil(milliseconds / 60_000);
    const left = minutes > 1 ? `${minutes} min` : `${Math.ceil(milliseconds / 1000)} s`;
    this.#clock.textContent = milliseconds === null ? "" : `Il reste ${left}`;
  }

  offerHelp(ask) {
    this.#help.hidden = false;
    this.#help.onclick = () => ask(this.#help.ariaPressed !== "true");
    this.showHelp(false, false);
  }

  showHelp(raised, unsent) {
    this.#help.ariaPressed = String(raised);
    const state = unsent ? "Envoi de l’appel…" : "Professeur appelé (annuler)";
    this.#help.textContent = raised ? state : "Demander de l’aide";
  }
}
