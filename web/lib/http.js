// Asking the server. Every failure becomes a `Refusal` whose message can be shown as it is.

const PATIENCE_MS = 8000;
const UPLOAD_PATIENCE_MS = 120000;

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} kind The server's word for it, or "offline".
   * @param {Record<string, any>} [details]
   */
  constructor(message, kind, details = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} query
 */
export function withQuery(path, query) {
  return `${path}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, `${value}`]))}`;
}

/** @param {string} path */
export function get(path) {
  return ask(path, {}, PATIENCE_MS);
}

/**
 * @param {string} path
 * @param {object} [body] Sent as JSON; a file is sent as it is.
 */
export function post(path, body = {}) {
  if (body instanceof Blob) return ask(path, { method: "POST", body }, UPLOAD_PATIENCE_MS);
  const headers = { "Content-Type": "application/json" };
  return ask(path, { method: "POST", headers, body: JSON.stringify(body) }, PATIENCE_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} patienceMs
 * @returns {Promise<any>}
 */
async function ask(path, options, patienceMs) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patienceMs);
  try {
    const response = await fetch(path, { ...options, signal: giveUp.signal });
    if (response.status === 413) {
      const tooLarge = await response.json().catch(() => ({ error: "That file is too large." }));
      throw new Refusal(tooLarge.error, "input");
    }
    const answer = await response.json();
    if (!response.ok) throw new Refusal(answer.error, answer.kind, answer);
    return answer;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("No answer from tablecam. Check the Wi-Fi, and that it still runs.", "offline");
  } finally {
    clearTimeout(timer);
  }
}
