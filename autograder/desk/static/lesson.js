// Follows the lesson, through a restart of the server too, and moves in its grid with the arrows.
import { complain, refresh } from "./desk.js";

const LOST =
  "Le serveur est arrêté. Les copies enregistrées sont en sécurité, et les élèves peuvent continuer : " +
  "relancez la séance, cette page la retrouvera.";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -99], End: [0, 99] };
const links = (row) => [...row.querySelectorAll("a")];
const rows = () => [...document.querySelectorAll("#grid tbody tr")];
let stop = null;
let lost = null;

/** The whole grid is one stop of the Tab key. */
function keepOneStop() {
  const all = rows().flatMap(links);
  if (!stop?.isConnected) [stop] = all;
  for (const link of all) link.tabIndex = link === stop ? 0 : -1;
}

document.addEventListener("refreshed", keepOneStop);
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("#grid tbody a")) keepOneStop((stop = target));
});
document.addEventListener("keydown", (event) => {
  const row = event.target.closest("#grid tbody tr");
  if (!row || !MOVES[event.key] || event.altKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const nearest = (list, rank) => list[Math.max(0, Math.min(rank, list.length - 1))];
  nearest(links(nearest(rows(), rows().indexOf(row) + down)), links(row).indexOf(event.target) + right).focus();
});

keepOneStop();
(async function follow() {
  try {
    if (!document.getElementById("start")) await refresh(true);
    lost?.remove();
    lost = null;
  } catch {
    lost ??= complain(LOST);
  }
  document.body.classList.toggle("lost", Boolean(lost));
  setTimeout(follow, 1000);
})();
