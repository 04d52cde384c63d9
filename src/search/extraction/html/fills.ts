import { attributeOf, type Element } from "./document.js";
import type { Style } from "./style-sheet.js";

const NO_COLOUR = /^(|none|transparent|inherit|initial|unset|white|window|ffffff|rgba\(\d+,\d+,\d+,0\))$/;

/** One spelling for #888, #888888 and rgb(136, 136, 136). */
function spelledOut(colour: string): string {
  const channels = /^rgb\((\d+),(\d+),(\d+)\)$/.exec(colour)?.slice(1);
  if (channels) return channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("");
  return /^#[\da-f]{3}$/.test(colour) ? colour.slice(1).replace(/./g, "$&$&") : colour.replace("#", "");
}

/** The colour behind an element, unless it is that of the paper. */
export function fillOf(element: Element, style: Style): string | undefined {
  const given = style.get("background") ?? attributeOf(element, "bgcolor") ?? "";
  const colour = spelledOut(given.toLowerCase().replace(/\s/g, ""));
  return NO_COLOUR.test(colour) ? undefined : colour;
}
