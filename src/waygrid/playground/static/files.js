// Maps coming in and going out: files, share links, Python, and this tab's own saved copy.

import { button, input, select, textarea } from "./dom.js";
import { ask, post } from "./engine.js";
import * as link from "./link.js";
import { report, reporting, say } from "./status.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

const MAX_UPLOAD = 64 * 2 ** 20;
const MAX_LINK = 16000;
const MAX_SAVED = 2000000; // what a tab's storage is sure to hold

/** A map from the server brings its own moves. @param {import("./world.js").GridMap & {moves: number}} map */
export function adopt(map) {
  select("moves").value = String(map.moves);
  world.replace(map);
}

button("open").onclick = () => input("file").click();
input("file").onchange = reporting(async () => {
  const file = input("file").files?.[0];
  input("file").value = "";
  if (!file) return;
  if (file.size > MAX_UPLOAD) throw new Error(`${file.name} is too large: the limit is 64 MB.`);
  say(`Opening ${file.name}…`);
  adopt(await post(`open?${new URLSearchParams({ name: file.name })}`, file));
  say(`Opened ${file.name}.`);
});

button("download").onclick = reporting(async () => {
  const { text } = await ask("text", { start: world.map.start, goal: walker.goal });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const download = `${world.map.name.replace(/\.\w*$/, "") || "map"}.txt`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  say(`Downloaded ${download}.`);
});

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
  return copy(
    (await ask("python", { start: walker.origin, goal: walker.goal })).text,
    "the Python",
  );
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
  link.read(fields);
}

/** Open the link in the address, or else this tab's saved map, or else the server's first. */
export async function openAtStart() {
  const saved = new URLSearchParams(sessionStorage.getItem("waygrid") ?? "");
  /** @type {unknown} */
  let trouble;
  try {
    if (saved.size)
      link.read(saved, saved.has("map") ? undefined : await post(`maps/${saved.get("key")}/copy`));
    if (location.hash) await openLink();
  } catch (error) {
    trouble = error;
  }
  if (!world.map.name) adopt(await post("first"));
  if (trouble) report(trouble);
  return !trouble;
}

world.onEdit.push(saveSoon);
world.onReplace.push(saveSoon);
addEventListener("pagehide", save);
addEventListener(
  "hashchange",
  reporting(() => openLink().then(() => say("Opened the link."))),
);
addEventListener("beforeunload", (event) => {
  // The server's copy may be behind or gone, so ask before risking painting that only it holds.
  if (save() === false && world.undos.some((change) => change instanceof Map))
    event.preventDefault();
});
