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
 * @param {number} [patienceMs]
 */
export function post(path, body = {}, patienceMs = body instanceof Blob ? UPLOAD_PATIENCE_MS : PATIENCE_MS) {
  if (body instanceof Blob) return ask(path, { method: "POST", body }, patienceMs);
  const headers = { "Content-Type": "application/json" };
  return ask(path, { method: "POST", headers, body: JSON.stringify(body) }, patienceMs);
}

/**
 * Save what a path gives as a file. A plain link would show a refusal as a page of JSON, or save it.
 * @param {string} path
 */
export async function download(path) {
  saveFile(await ask(path, {}, UPLOAD_PATIENCE_MS, fileIn));
}

/** @param {File} file */
export function saveFile(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), UPLOAD_PATIENCE_MS);
}

/** @param {Response} response */
async function fileIn(response) {
  const header = response.headers.get("Content-Disposition") ?? "";
  const name = /filename\*=UTF-8''([^;]+)/.exec(header) ?? /filename="?([^";]+)/.exec(header);
  const content = await response.blob();
  return new File([content], decodeURIComponent(name?.[1] ?? "tablecam"), { type: content.type });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} patienceMs
 * @param {(response: Response) => Promise<unknown>} [read]
 * @returns {Promise<any>}
 */
async function ask(path, options, patienceMs, read = (response) => response.json()) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patienceMs);
  try {
    const response = await fetch(path, { ...options, signal: giveUp.signal });
    if (response.status === 413) {
      const tooLarge = await response.json().catch(() => ({ error: "That file is too large." }));
      throw new Refusal(tooLarge.error, "input");
    }
    if (response.ok) return await read(response);
    const answer = await response.json();
    throw new Refusal(answer.error, answer.kind, answer);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("No answer from tablecam. Check the Wi-Fi, and that it still runs.", "offline");
  } finally {
    clearTimeout(timer);
  }
}
