// What an element hands down to its content:
//   layer   what it moves with. One layer is meant to pass over another, so they are never compared.
//   box     the nearest shape with a border or a background, which it should stay inside
//   clip    the area outside which it is cut, and `cutAcrossBy` and `cutDownBy`, the elements that cut it
//   ground  the colour behind it
//   scrollsAcross  whether it is in a region that scrolls sideways on purpose
import { EVERYWHERE, intersection, paddingBox } from "./geometry.js";

const POP_UP = "[role=listbox], [role=menu], [role=tooltip]";

export const newLayer = (layer, ground) => ({ layer, ground, box: null, clip: EVERYWHERE });

const isPopUp = (element) => element.matches(POP_UP) || element.querySelector(`:scope > :is(${POP_UP})`);

/** The surroundings of an element itself. `ofPositioned` are those that its nearest positioned ancestor hands down. */
export function placed(element, position, ofParent, ofPositioned) {
  if (position === "fixed") return newLayer(element);
  if (position === "sticky") return { ...ofParent, layer: element, box: null };
  if (position !== "absolute") return ofParent;
  // It escapes the overflow of the ancestors in between.
  const { clip, cutAcrossBy, cutDownBy } = ofPositioned;
  const escaped = { ...ofParent, clip, cutAcrossBy, cutDownBy };
  return isPopUp(element) ? { ...escaped, layer: element, box: null } : escaped;
}

const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

/** `overflow-y: auto` lets a box scroll sideways too, by accident. A dialog that does is a fault of its own kind. */
const mayScrollAcross = (element) => element.matches("[tabindex]:not([tabindex^='-']), dialog");

/** Adds what the element's overflow does to its content. */
export function withOverflow(element, style, around) {
  if (style.overflow === "visible" || style.display === "inline") return around;
  const { overflowX, overflowY } = style;
  const scrollsAcross = scrolls(overflowX) && element.scrollWidth > element.clientWidth && mayScrollAcross(element);
  const scrollsDown = scrolls(overflowY) && element.scrollHeight > element.clientHeight;
  const edges = intersection(paddingBox(element), around.clip);
  const inside = { ...around, clip: { ...around.clip } };

  if (scrollsAcross) Object.assign(inside.clip, { left: -Infinity, right: Infinity });
  else if (overflowX !== "visible") Object.assign(inside.clip, { left: edges.left, right: edges.right });
  if (scrollsDown) Object.assign(inside.clip, { top: -Infinity, bottom: Infinity });
  else if (overflowY !== "visible") Object.assign(inside.clip, { top: edges.top, bottom: edges.bottom });

  const isNarrower = inside.clip.left > around.clip.left || inside.clip.right < around.clip.right;
  const isShorter = inside.clip.top > around.clip.top || inside.clip.bottom < around.clip.bottom;
  if (isNarrower) inside.cutAcrossBy = element;
  if (isShorter) inside.cutDownBy = element;
  if (scrollsAcross) inside.scrollsAcross = true;
  // What scrolls passes under the element's own edges, and under all that is around them.
  return scrollsAcross || scrollsDown ? { ...inside, layer: Symbol("scrolled"), box: null } : inside;
}
