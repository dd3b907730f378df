// The types that many modules name in their JSDoc. Only tsc reads this file.

type Pen = CanvasRenderingContext2D;
/** It draws in a square from 0 to 1. `outline` is the path of the cell round that square. */
type Picture = (g: Pen, outline: string) => void;
type Change = import("./world.js").Change;
type GridMap = import("./world.js").GridMap;
type Links = import("./world.js").Links;
type Moment = import("./replay.js").Moment;
type Moves = typeof import("./world.js").SQUARES;
type Route = import("./engine.js").Route;
