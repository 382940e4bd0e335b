// The keyboard outside an editor: a letter is a guess in the hangman that is on screen.

const ALPHABET_SIZE = 26;
// Jupyter puts these in its tooltips without translating them.
const FRENCH = { Shift: "Maj", Enter: "Entrée", Up: "↑", Down: "↓", "More commands": "Autres commandes" };
const ENGLISH = /(?<=[(+])(Shift|Enter|Up|Down)(?=[+)])|^More commands$/g;

function isOnScreen(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

const letterOf = (button) => button?.textContent.trim().match(/^[a-z]$/)?.[0];
const letterButtons = (output) => [...output.querySelectorAll("button")].filter(letterOf);

function guess(panel, letter) {
  const games = [...panel.node.querySelectorAll(".jp-OutputArea-output")].filter(
    (output) => isOnScreen(output) && letterButtons(output).length === ALPHABET_SIZE,
  );
  const game = games.find((output) => output.closest(".jp-mod-active")) ?? games.at(-1);
  if (game) letterButtons(game).find((button) => letterOf(button) === letter)?.click();
}

export function adaptKeyboard(panel) {
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const elsewhere = ctrlKey || metaKey || altKey || target.closest("dialog, input, textarea, select, .cm-content");
    if (!elsewhere && /^\p{L}$/u.test(key)) guess(panel, key.toLowerCase().normalize("NFD")[0]);
  });
  // A letter's button is disabled once played, and would keep the keyboard for itself.
  panel.node.addEventListener("click", ({ target, isTrusted }) => {
    if (isTrusted && letterOf(target.closest("button"))) target.closest(".jp-Cell").focus({ preventScroll: true });
  });
  addEventListener("mouseover", (event) => {
    const titled = event.composedPath().find((node) => node.title?.match?.(ENGLISH));
    if (titled) titled.title = titled.title.replace(ENGLISH, (english) => FRENCH[english]);
  });
}
