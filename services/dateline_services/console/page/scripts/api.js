// The console's HTTP API. Each call gives parsed JSON, or throws an Error whose message is fit to show.

import { askForToken, currentToken } from "./token.js";

const TIMEOUT_MS = 60_000;

export const resolveText = (text) => call("api/resolve", JSON.stringify({ text }));
export const neighboursOf = (place) => call(`api/neighbours?${new URLSearchParams({ place })}`);
export const arrivalsAfter = (cursor) => call(`api/arrivals?${new URLSearchParams({ after: cursor })}`);
export const pipeline = () => call("api/pipeline");

async function call(path, body) {
  for (;;) {
    const token = currentToken();
    const response = await send(path, body, token);
    if (response.ok) return response.json();
    if (response.status !== 401) {
      const reply = await response.json().catch(() => ({}));
      const reason = reply.error ?? `the console answered ${response.status} ${response.statusText}`;
      throw new Error(`${reason[0].toUpperCase()}${reason.slice(1)}.`);
    }
    if (token === currentToken()) await askForToken();
  }
}

async function send(path, body, token) {
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...(body && { "Content-Type": "application/json" }) };
  try {
    return await fetch(path, { method: body ? "POST" : "GET", headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch {
    throw new Error("The console does not answer. Is it still running?");
  }
}
