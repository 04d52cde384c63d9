import { nameOf, nameOfShape } from "./names.js";

export function sideways({ shapes }, dialog) {
  const scroller = dialog ?? document.documentElement;
  const excess = scroller.scrollWidth - scroller.clientWidth;
  if (excess <= 0) return [];
  const fault = `${dialog ? nameOf(dialog) : "the document"} scrolls by ${excess} px`;
  const [farthest] = shapes.toSorted((a, b) => b.rect.right - a.rect.right);
  return [farthest ? `${fault}, and ${nameOfShape(farthest)} reaches farthest` : fault];
}
