// The status area under the map. It has three slots, so that one kind of text never wipes another:
//
// - The message is the result of the user's last action, or an error. It goes with the next action.
// - The caption describes what a mode is showing now, such as the trip of a search.
// - The hint is about the cell that is pointed at.

import { element } from "./dom.js";
import { world } from "./world.js";

/** Whether the message came from `keepSaying`. */
let lasting = false;

/** A screen reader speaks each change, so the same text is not written again.
 * @param {string} slot @param {string} text */
function write(slot, text) {
  if (element(slot).textContent !== text) element(slot).textContent = text;
  const repeats = element("hint").textContent === element("message").textContent;
  element("hint").toggleAttribute("data-repeats", repeats);
}

/** @param {string} text */
export function say(text) {
  lasting = false;
  write("message", text);
}

/** A message about something that goes on, such as a walk. It outlasts edits and settings, until
 * it is retracted or replaced, or the map, its moves or its start are. @param {string} text */
export function keepSaying(text) {
  write("message", text);
  lasting = true;
}

/** The user is doing something else, so the result of their last action may no longer be true. */
export function expire() {
  if (!lasting) say("");
}

/** @param {string} text */
export const isSaying = (text) => element("message").textContent === text;

/** @param {string} text */
export const caption = (text) => write("caption", text);

/** Part of the caption, for a crowd. Its count changes too often to be spoken. @param {string} text */
export const crowdNews = (text) => write("crowd-news", text);

/** @param {string | null} text */
export const hint = (text) => write("hint", text ?? "");

/** Remove a message that is no longer true, unless another has replaced it. @param {string} text */
export function retract(text) {
  if (isSaying(text)) say("");
}

/** An error that is true until its cause has gone, and is then retracted. */
export class LastingError extends Error {}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const report = (error) =>
  (error instanceof LastingError ? keepSaying : say)(messageOf(error));

/** Wrap a handler, so that its failure becomes the message.
 * @template {unknown[]} Args @param {(...args: Args) => unknown} action */
export const reporting =
  (action) =>
  async (/** @type {Args} */ ...args) => {
    try {
      await action(...args);
    } catch (error) {
      report(error);
    }
  };

// These come before all other listeners, which may have something new to say.
world.onStep.push(expire);
for (const listeners of [world.onMoves, world.onStart]) listeners.push(() => say(""));
world.onReplace.push((_, old) => old.name && say("")); // the first map keeps "Loading…"
world.onAnyChange(() => hint(null));
document.addEventListener("input", expire, true);
document.addEventListener(
  "click",
  ({ target }) => target instanceof Element && target.closest("button") && expire(),
  true,
);
