import { fits, intersection, paddingBox, viewport } from "./geometry.js";
import { nameOf } from "./names.js";

/** In pixels: enough to read the first line of a notice. */
const TOP = 24;

/** The part of the screen through which the element shows, and the height that sticky bars leave of it. */
function windowOn(element) {
  let area = viewport();
  let scroller;
  for (let inner = element; inner.parentElement !== document.body; inner = inner.parentElement) {
    if (getComputedStyle(inner).position === "fixed") break;
    if (getComputedStyle(inner.parentElement).overflow === "visible") continue;
    area = intersection(area, paddingBox(inner.parentElement));
    scroller ??= inner.parentElement;
  }
  const { scrollPaddingTop, scrollPaddingBottom } = getComputedStyle(scroller ?? document.documentElement);
  const underBars = (parseFloat(scrollPaddingTop) || 0) + (parseFloat(scrollPaddingBottom) || 0);
  return { area, height: area.bottom - area.top - underBars };
}

/** Just inside the edges, and clear of rounded corners. */
function probesOf({ left, right, top, bottom }) {
  const across = [0.25, 0.5, 0.75].map((share) => left + share * (right - left));
  const down = [top + 3, (top + bottom) / 2, bottom - 3];
  return across.flatMap((x) => down.map((y) => [x, y]));
}

function coverOf(element, rect) {
  const hits = probesOf(rect).map(([x, y]) => document.elementFromPoint(x, y));
  // What is hit through a notice that lets the pointer pass lies under it, as does an ancestor hit between its lines.
  const letsPointerPass = getComputedStyle(element).pointerEvents === "none";
  return !letsPointerPass && hits.find((hit) => hit && !element.contains(hit) && !hit.contains(element));
}

function unseen(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return `${nameOf(element)} is not drawn`;
  const { left, right, top, bottom, height } = element.getBoundingClientRect();
  const view = windowOn(element);
  const needed = { left, right, top, bottom: height > view.height ? top + TOP : bottom };
  if (!fits(needed, view.area)) return `${nameOf(element)} is out of view`;
  const cover = coverOf(element, needed);
  return cover ? `${nameOf(element)} is covered by ${nameOf(cover)}` : [];
}

const noticesIn = (root, selector) => [...root.querySelectorAll(selector)].filter((each) => each.textContent.trim());

function mustBeSeen(dialog, afterAction) {
  if (!dialog) return afterAction ? noticesIn(document, "[role=alert]") : [];
  const submits = [...dialog.querySelectorAll("button, input")].filter(({ type, form }) => type === "submit" && form);
  return [...noticesIn(dialog, "[role=alert], [role=status]"), ...submits];
}

export function notice({ visuallyHidden }, dialog, afterAction) {
  const isForScreenReaders = (element) => visuallyHidden.some((hidden) => hidden.contains(element));
  const isInClosedDialog = (element) => element.closest("dialog:not([open])");
  return mustBeSeen(dialog, afterAction)
    .filter((element) => !isForScreenReaders(element) && !isInClosedDialog(element))
    .flatMap(unseen);
}
