// The status line. A hint covers the last message for a while; a message replaces both.

import { element } from "./dom.js";

let lastMessage = "";

/** @param {string} message */
export function say(message) {
  lastMessage = message;
  hint(null);
}

/** @param {string | null} text null uncovers the message */
export function hint(text) {
  const line = element("status");
  if (line.textContent !== (text ?? lastMessage)) line.textContent = text ?? lastMessage;
}

/** @param {unknown} error */
export function report(error) {
  say(error instanceof Error ? error.message : String(error));
}

/** A handler whose failure goes to the status line. @param {() => unknown} action */
export const reporting = (action) => () => Promise.resolve().then(action).catch(report);
