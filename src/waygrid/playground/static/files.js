// Keeping a map: downloads, share links, Python, and this tab's own saved copy.

import { button, textarea } from "./dom.js";
import { ask, post, toMap } from "./engine.js";
import * as link from "./link.js";
import { algorithm } from "./rules.js";
import { report, reporting, say } from "./status.js";
import { walker } from "./walker.js";
import { isWholeMap, world } from "./world.js";

const MAX_LINK = 16000;
const MAX_SAVED = 2000000; // what a tab's storage is sure to hold

/** @param {boolean} text */
async function download(text) {
  const { data } = await ask("download", { start: world.map.start, goal: walker.goal, text });
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  const name = `${world.map.name.replace(/\.\w*$/, "") || "map"}.${text ? "txt" : "waygrid"}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  say(
    `Downloaded ${name}${text && world.map.moves.count === 8 ? ", which does not hold the rules" : ""}.`,
  );
}

button("download").onclick = reporting(() => download(false));
button("download-text").onclick = reporting(() => download(true));

/** The text is shown too, since a browser may refuse the clipboard. @param {string} text @param {string} what */
async function copy(text, what) {
  Object.assign(textarea("copied"), { hidden: false, value: text });
  await navigator.clipboard.writeText(text).then(
    () => say(`Copied ${what}.`),
    () => say(`Copy ${what} from the box under the buttons.`),
  );
}

button("share").onclick = reporting(() => {
  const fields = link.write(MAX_LINK);
  if (!fields.has("map")) throw new Error("This map is too large for a link. Download it instead.");
  return copy(`${location.origin}/#${fields}`, "the link");
});

button("python").onclick = reporting(async () => {
  if (walker.goal === null)
    throw new Error("Walk somewhere first, so that there is a route to copy.");
  const question = { start: walker.origin, goal: walker.goal, algorithm: algorithm() };
  return copy((await ask("python", question)).text, "the Python");
});

let pending = 0;

/** A map too large for the tab's storage is left with the server, and its key saved. */
function save() {
  if (!world.map.name) return;
  const fields = link.write(MAX_SAVED);
  if (!fields.has("map")) fields.set("key", world.map.key ?? "");
  sessionStorage.setItem("waygrid", String(fields));
  return fields.has("map");
}

function saveSoon() {
  clearTimeout(pending);
  pending = setTimeout(
    reporting(() => save() || ask(null).then(save)),
    200,
  );
}

async function openLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", "/"); // or a reload would undo later painting
  await link.read(fields);
}

/** Open the link in the address, or else this tab's saved map, or else the server's first. */
export async function openAtStart() {
  const saved = new URLSearchParams(sessionStorage.getItem("waygrid") ?? "");
  /** @type {unknown} */
  let trouble;
  try {
    const kept = saved.has("key") ? toMap(await post(`maps/${saved.get("key")}/copy`)) : undefined;
    if (saved.size) await link.read(saved, kept);
    if (location.hash) await openLink();
  } catch (error) {
    trouble = error;
  }
  if (!world.map.name) world.replace(toMap(await post("first")));
  if (trouble) report(trouble);
  return !trouble;
}

for (const listeners of [world.onEdit, world.onMoves, world.onReplace]) listeners.push(saveSoon);
addEventListener("pagehide", save);
addEventListener(
  "hashchange",
  reporting(() => openLink().then(() => say("Opened the link."))),
);
addEventListener("beforeunload", (event) => {
  // The server's copy may be behind or gone, so ask before risking painting that only it holds.
  if (save() === false && !world.undos.every(isWholeMap)) event.preventDefault();
});
