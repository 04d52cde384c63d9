import { clipped } from "./clipped.js";
import { cramped } from "./cramped.js";
import { neighboursIn } from "./geometry.js";
import { notice } from "./notice.js";
import { overlap } from "./overlap.js";
import { sceneOf } from "./scene.js";
import { sideways } from "./sideways.js";

/** The order of opening is not the document's, but only the topmost dialog's backdrop can be hit. */
const topmostDialog = () => document.elementFromPoint(0, 0)?.closest("dialog:modal");

export function faults({ afterAction }) {
  const dialog = topmostDialog();
  const scene = sceneOf(dialog ?? document.body);
  const neighbours = neighboursIn(scene.shapes);
  const byKind = {
    overlap: overlap(scene, neighbours),
    cramped: cramped(neighbours),
    clipped: clipped(scene),
    sideways: sideways(scene, dialog),
    notice: notice(scene, dialog, afterAction),
  };
  return Object.entries(byKind).flatMap(([kind, found]) => [...new Set(found)].map((fault) => `${kind}: ${fault}`));
}
