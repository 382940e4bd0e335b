// A notebook's JSON: who signs it, what was typed in it, and its way to and from a file.
import { element } from "./dialog.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const SAFE_ENDING = /\.(txt|json|csv|tsv|png|jpe?g|gif)$/i;
const NAME_VARIABLES = ["nom", "binome"];

export const gradeId = (cell) => cell?.metadata?.nbgrader?.grade_id;
const source = (cell) => [cell.source].flat().join("");
const isNameCell = (cell) => gradeId(cell) === "identite";
const assignment = (variable) => new RegExp(`^${variable}\\s*=\\s*(["'])(.*?)\\1`, "m");
const mapCells = (notebook, change) => ({ ...notebook, cells: notebook.cells.map(change) });

export function namesIn(notebook) {
  const text = notebook.cells.filter(isNameCell).map(source).join("\n");
  return NAME_VARIABLES.map((name) => text.match(assignment(name))?.[2].trim()).filter(Boolean);
}

export function signed(notebook, names) {
  const sign = (text, variable, rank) =>
    text.replace(assignment(variable), () => `${variable} = "${names[rank]?.replace(/["\\]/g, "") ?? ""}"`);
  return mapCells(notebook, (cell) =>
    isNameCell(cell) ? { ...cell, source: NAME_VARIABLES.reduce(sign, source(cell)) } : cell,
  );
}

/** Equal for two notebooks in which the same things were typed. */
export const typed = (notebook) =>
  JSON.stringify(notebook.cells.map((cell) => [cell.cell_type, source(cell)]));

export const withoutOutputs = (notebook) =>
  mapCells(notebook, (cell) =>
    cell.cell_type === "code" ? { ...cell, outputs: [], execution_count: null } : cell,
  );

/** For a new kernel, where an activity is only its sentence and no stored output may run a script. */
export function reopened(notebook) {
  const inert = (output) => {
    if (!output.data) return output;
    const { [WIDGET]: _, ...data } = output.data;
    return { ...output, data };
  };
  const { cells } = mapCells(notebook, (cell) => ({
    ...cell,
    metadata: { ...cell.metadata, trusted: false },
    ...(cell.cell_type === "code" && { outputs: (cell.outputs ?? []).filter(isOutput).map(inert) }),
  }));
  const kernelspec = { name: "python", display_name: "Python 3", language: "python" };
  return { nbformat: 4, nbformat_minor: 4, cells, metadata: { ...notebook.metadata, kernelspec } };
}

// Capytale saves some outputs with nothing but their type.
const isOutput = (output) => output?.data ?? output?.text ?? output?.traceback;

export async function readNotebook(file) {
  const notebook = await new Response(file).json().catch(() => null);
  const isCell = (cell) =>
    ["code", "markdown", "raw"].includes(cell?.cell_type) &&
    [cell.source].flat().every((line) => typeof line === "string") &&
    Array.isArray(cell.outputs ?? []);
  return Array.isArray(notebook?.cells) && notebook.cells.every(isCell) ? notebook : null;
}

export function answersTo(statement, notebook) {
  // Two TP may share an exercise or two, never most of them.
  const expected = statement.cells.map(gradeId).filter(Boolean);
  const found = new Set(notebook.cells.map(gradeId));
  return 2 * expected.filter((id) => found.has(id)).length >= expected.length;
}

/** Over plain HTTP, Chromium blocks a download unless its name has an ending that it knows is safe. */
export function download(name, content) {
  const blocked = !isSecureContext && navigator.userAgent.includes("Chrome/") && !SAFE_ENDING.test(name);
  const ending = !blocked ? "" : name.endsWith(".ipynb") ? ".json" : ".txt";
  element("a", { download: name + ending, href: URL.createObjectURL(new Blob([content])) }).click();
}

export function downloadCopy(notebook, name, fileName) {
  const prefix = name ? `${name.replace(/[^\p{L}\p{N}-]+/gu, "_")}_` : "";
  download(prefix + fileName, JSON.stringify(notebook, null, 1));
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
