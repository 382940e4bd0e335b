// The pupil's copy: out to a file, back from one, or blank again.
import { restart } from "./kernel.js";

const NAME_CELL = "identite";
const LOSS = "Le travail affiché sera perdu, sauf si vous l’avez téléchargé. Continuer ?";

const gradeId = (cell) => cell?.metadata?.nbgrader?.grade_id;

function pupilName(notebook) {
  const cell = notebook.cells.find((cell) => gradeId(cell) === NAME_CELL);
  if (!cell) return null;
  return [cell.source].flat().join("").match(/^nom\s*=\s*(["'])(.*?)\1/m)?.[2].trim() ?? "";
}

export function download(panel) {
  // What is on screen, even if the last autosave has not happened yet.
  const notebook = panel.model.toJSON();
  const name = pupilName(notebook);
  const question = "Votre nom manque dans la première cellule de code. Télécharger quand même ?";
  if (name === "" && !confirm(question)) return;
  const stem = panel.context.path.split("/").pop().replace(/\.ipynb$/, "");
  const link = document.createElement("a");
  link.download = `${[name?.replace(/[^\p{L}\p{N}-]+/gu, "_"), stem].filter(Boolean).join("_")}.ipynb`;
  link.href = URL.createObjectURL(
    new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }),
  );
  link.click();
}

async function statement(panel) {
  const path = panel.context.path.split("/").map(encodeURIComponent).join("/");
  const reply = await fetch(`../files/${path}`, { cache: "no-cache" });
  return reply.json();
}

async function replace(panel, notebook) {
  // Keeps this site's kernel, whatever the file names.
  panel.model.fromJSON({ ...notebook, metadata: panel.model.metadata });
  await Promise.all([panel.context.save(), restart(panel)]);
}

export async function replaceWithStatement(panel) {
  const blank = await statement(panel).catch(() => null);
  if (!blank) alert("L’énoncé est introuvable : vérifiez la connexion, et le nom du notebook.");
  else if (confirm(`Repartir de zéro. ${LOSS}`)) await replace(panel, blank);
}

export async function replaceWithFile(panel, file) {
  const notebook = await new Response(file).json().catch(() => null);
  const isCell = (cell) => cell?.cell_type && cell.source !== undefined;
  if (!Array.isArray(notebook?.cells) || !notebook.cells.every(isCell)) {
    alert(`« ${file.name} » n’est pas un notebook : choisissez un fichier .ipynb.`);
    return;
  }
  // Two TP may share an exercise or two, never most of them.
  const expected = panel.model.toJSON().cells.map(gradeId).filter(Boolean);
  const found = new Set(notebook.cells.map(gradeId));
  const sameTp = 2 * expected.filter((id) => found.has(id)).length >= expected.length;
  const opening = sameTp
    ? `Reprendre « ${file.name} ».`
    : `Attention : « ${file.name} » ne ressemble pas à une copie de ce TP.`;
  if (confirm(`${opening} ${LOSS}`)) await replace(panel, notebook);
}
