// Requests to the teacher's computer. Status 0 stands for any failure that is worth trying again.
import { pause, show } from "../dialog.js";

const PATIENCE_MS = 10_000;
export const RETRY_MS = 2000;

export async function call(method, route, { token, body, patience = PATIENCE_MS } = {}) {
  try {
    const reply = await fetch(`/api/${route}`, {
      method,
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(patience),
    });
    // A school's proxy may answer in the server's place, with a page of its own.
    const data = await reply.json().catch((error) => (reply.status === 413 ? {} : Promise.reject(error)));
    return { status: reply.status >= 500 ? 0 : reply.status, data };
  } catch {
    return { status: 0, data: {} };
  }
}

/** Waits for an answer, and says so meanwhile. */
export async function insist(method, route, options) {
  for (let notice; ; await pause(RETRY_MS)) {
    const reply = await call(method, route, { patience: 6 * PATIENCE_MS, ...options });
    if (reply.status && (reply.status !== 429 || route === "enter")) {
      notice?.close();
      return reply;
    }
    notice ??= show({
      title: "L’ordinateur du professeur ne répond pas",
      body: ["Laissez cette page ouverte : elle réessaie toute seule. Si cela dure, prévenez votre professeur."],
      wall: true,
    });
  }
}
