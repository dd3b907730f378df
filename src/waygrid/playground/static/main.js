// Starts the page, and joins its parts. All searching is done by the server.

import { RIVALS, showPick } from "./algorithms.js";
import { painters } from "./board.js";
import { drawCursor } from "./controls.js";
import { select } from "./dom.js";
import { record } from "./explain.js";
import { drawFlow } from "./flow.js";
import { drawFog } from "./fog.js";
import "./legend.js";
import { currentMode, setMode } from "./modes.js";
import "./opening.js";
import { drawPortals, drawThinWalls } from "./passages.js";
import "./pointers.js";
import { setQuestion } from "./question.js";
import { drawRange } from "./range.js";
import { drawRelief } from "./relief.js";
import "./resize.js";
import { listScenes } from "./scenes.js";
import { openAtStart } from "./session.js";
import "./sharing.js";
import { keepSaying, reporting, say } from "./status.js";
import { preview } from "./walk.js";
import { walker } from "./walker.js";

function algorithmChanged() {
  if (!walker.walking) say("");
  showPick(null);
  preview(null);
  walker.rethink();
  walker.applyAlgorithmPicker();
  record();
}
for (const id of ["algorithm", ...RIVALS]) select(id).onchange = algorithmChanged;
select(RIVALS[0]).addEventListener("change", () =>
  setQuestion({ algorithm: select(RIVALS[0]).value }),
);

painters.terrain.push(drawRelief, drawThinWalls);
painters.search.push(drawFog, drawRange, drawFlow, drawPortals);
painters.actors.push((g) => currentMode().actors(g), drawCursor);

setMode("walk");
keepSaying("Loading…");
await reporting(async () => {
  await listScenes();
  await openAtStart();
})();
