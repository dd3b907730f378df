// Chooses what a tab opens on, and remembers its map and view for a reload.

import { pickers } from "./algorithms.js";
import * as database from "./database.js";
import { post, toMap } from "./engine.js";
import { openLink } from "./link.js";
import { MODES, setMode } from "./modes.js";
import { openMap, reopen } from "./recent.js";
import { holdsWork } from "./recent-list.js";
import { report, reporting, say } from "./status.js";
import { applyView, readView, writeView } from "./view.js";
import { world } from "./world.js";

const KEY = "waygrid-tab";

/** The tab's own storage is written at once, so this is safe even as the page closes. */
function remember() {
  if (!world.map.name) return;
  const own = new URLSearchParams({ id: world.map.id, choices: JSON.stringify(pickers) });
  sessionStorage.setItem(KEY, `${own}&${writeView()}`);
}

async function followLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  await openLink(fields).finally(() => {
    history.replaceState(null, "", "/"); // or a reload would open it again, over later painting
  });
}

/** Open the link in the address, or else this tab's map, or else the server's first. */
export async function openAtStart() {
  const saved = new URLSearchParams(sessionStorage.getItem(KEY) ?? "");
  await database.connect().catch(() => {}); // the first save will fail too, and warn of it
  /** @type {unknown} */
  let trouble;
  try {
    const [id, choices] = [saved.get("id"), saved.get("choices")];
    if (id && (await reopen(id))) applyView(readView(saved, world.map.costs.length));
    else if (saved.size) trouble = "This browser no longer has the map that was open here.";
    if (choices) Object.assign(pickers, JSON.parse(choices));
    if (location.hash) await followLink();
  } catch (error) {
    trouble = error;
  }
  if (!world.map.name) {
    await openMap(toMap(await post("first")));
    const hasEarlierWork = await holdsWork();
    setMode("walk");
    if (hasEarlierWork) say(`${MODES.walk.welcome} Your earlier maps are under “Recent maps”.`);
  }
  if (trouble) report(trouble);
}

world.onReplace.push(remember);
addEventListener("pagehide", remember);
document.addEventListener("visibilitychange", remember); // a phone may drop a hidden tab unwarned
window.onhashchange = reporting(() => followLink().then(() => say("Opened the link.")));
