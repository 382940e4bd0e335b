// Questions and notices. Text only ever enters the page as text.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function field(label, properties = {}) {
  const input = element("input", { autocomplete: "off", spellcheck: false, ...properties });
  return [element("label", {}, label, input), input];
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const when = (time) =>
  new Date(time).toLocaleString("fr-FR", { dateStyle: "long", timeStyle: "short" });

/**
 * `choices` maps answers to labels; the first one needs valid fields. `answer` resolves with the one
 * pressed, or with "" when the dialog is closed. A `wall` hides the page and cannot be dismissed.
 */
export function show({ title, body = [], choices = {}, wall = false }) {
  const buttons = Object.entries(choices).map(([value, textContent], rank) =>
    element("button", { value, textContent, formNoValidate: rank > 0 }),
  );
  const heading = element("h1", { textContent: title, tabIndex: -1 });
  const parts = body.map((part) => (part && typeof part === "string" ? element("p", {}, part) : part));
  const form = element("form", {}, heading, ...parts, element("footer", {}, ...buttons));
  const dialog = element("dialog", { className: `dicos-dialog${wall ? " wall" : ""}` }, form);
  dialog.setAttribute("aria-label", title);
  let close;
  const answer = new Promise((resolve) => {
    close = (value = "") => {
      dialog.remove();
      resolve(value);
    };
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    close(event.submitter.value);
  };
  dialog.onclose = () => (wall && dialog.isConnected ? dialog.showModal() : close());
  document.body.append(dialog);
  dialog.showModal();
  // Never a button: a pupil who was typing would press it.
  (form.querySelector("input, select") ?? heading).focus();
  return { answer, close };
}

export const ask = (question) => show(question).answer;

export const tell = (title, ...body) => ask({ title, body, choices: { ok: "Fermer" } });
