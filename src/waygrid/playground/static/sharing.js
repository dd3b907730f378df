// Takes the map and its question out of the page: downloads, share links and "Copy as Python".

import { button, make, textarea } from "./dom.js";
import { ask } from "./engine.js";
import { onMoment, pause } from "./explain.js";
import { writeLink } from "./link.js";
import { onMode } from "./modes.js";
import { onQuestion, question } from "./question.js";
import { settled } from "./recent.js";
import { reporting, retract, say } from "./status.js";
import { world } from "./world.js";

const MAX_LINK = 16000;
const DOWNLOAD_TIME = 60000; // milliseconds for the browser to read a file's bytes

/** @param {boolean} text */
async function download(text) {
  await settled();
  const { start, goal } = question();
  const { data } = await ask("download", { start, goal, text });
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  const name = `${world.map.name.replace(/\.\w*$/, "") || "map"}.${text ? "txt" : "waygrid"}`;
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
  const lacksMoves = text && world.map.moves.count !== 4;
  say(`Downloaded ${name}${lacksMoves ? ", which does not hold the rules" : ""}.`);
}

button("download").onclick = reporting(() => download(false));
button("download-text").onclick = reporting(() => download(true));

/** The message about the text in the box, while that is shown. */
let aboutCopy = "";
let holdsLink = false;

/** The text is shown too, since a browser may refuse the clipboard.
 * @param {string} text @param {string} what */
async function copy(text, what) {
  Object.assign(textarea("copied"), { hidden: false, value: text });
  try {
    await navigator.clipboard.writeText(text);
    aboutCopy = `Copied ${what}.`;
  } catch {
    aboutCopy = `Copy ${what} from the box under the buttons.`;
    textarea("copied").focus();
    textarea("copied").select();
  }
  if (!textarea("copied").hidden) say(aboutCopy);
}

/** The box must never hold a link or a program for something that has left the screen. */
function hideCopied() {
  if (textarea("copied").hidden) return;
  Object.assign(textarea("copied"), { hidden: true, value: "" });
  retract(aboutCopy);
}

button("share").onclick = reporting(async () => {
  await settled();
  pause();
  if (world.map.heights) throw new Error("A link cannot hold heights. Download the map instead.");
  const fields = writeLink(MAX_LINK);
  if (!fields) throw new Error("This map is too large for a link. Download it instead.");
  holdsLink = true;
  await copy(`${location.origin}/#${fields}`, "the link");
});

button("python").onclick = reporting(async () => {
  await settled();
  pause();
  if (question().goal === null)
    throw new Error("Walk somewhere first, so that there is a route to copy.");
  const { text } = await ask("python", question());
  holdsLink = false;
  await copy(text, "the Python");
});

world.onAnyChange(hideCopied);
for (const listeners of [onQuestion, onMode]) listeners.push(hideCopied);
onMoment.push(() => holdsLink && hideCopied()); // a program has no place on the timeline
document.addEventListener("input", hideCopied);
