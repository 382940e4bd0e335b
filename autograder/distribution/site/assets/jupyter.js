// Opens a notebook in JupyterLite, whose own files live in memory only.
import { pause } from "./dialog.js";
import { gradeId, reopened } from "./notebook.js";

const PATH = "copie.ipynb";

/** Starts Python too, so that it loads while the pupil types a name or waits for a test. */
export async function startJupyter() {
  while (!window.jupyterapp) await pause(50);
  const app = window.jupyterapp;
  await app.started;
  await app.serviceManager.ready;
  // Its menus lead to files, kernels and settings that the site does not have.
  app.shell.menu.hide();
  await app.serviceManager.sessions.startNew(
    { path: PATH, name: PATH, type: "notebook", kernel: { name: "python" } },
    // Only one connection may hear the widgets, and it must be the notebook's.
    { kernelConnectionOptions: { handleComms: false } },
  );
  return app;
}

export async function openNotebook(app, notebook) {
  await app.serviceManager.contents.save(PATH, { type: "notebook", format: "json", content: reopened(notebook) });
  const options = { ref: "_noref" };
  const panel = await app.commands.execute("docmanager:open", { path: PATH, factory: "Notebook", options });
  await panel.context.ready;
  panel.model.sharedModel.clearUndoHistory();
  return panel;
}

/** The `grade_id` at or above the cursor. */
export function activeCell({ content }) {
  const above = content.widgets.slice(0, content.activeCellIndex + 1);
  return above.map(({ model }) => gradeId(model)).findLast(Boolean) ?? null;
}
