/** In pixels. Edges are rounded, and collapsed borders are shared. */
export const SLACK = 1.5;

/** In pixels. Things that are closer than this touch. */
export const ROOM = 2;

export const EVERYWHERE = { left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity };

/** Negative when there is a gap between them. */
export const sharedWidth = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const sharedHeight = (a, b) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export const intersects = (a, b) => sharedWidth(a, b) > SLACK && sharedHeight(a, b) > SLACK;

export const fitsAcross = (inner, outer) => inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK;
export const fitsDown = (inner, outer) => inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
export const fits = (inner, outer) => fitsAcross(inner, outer) && fitsDown(inner, outer);

export const intersection = (a, b) => ({
  left: Math.max(a.left, b.left),
  right: Math.min(a.right, b.right),
  top: Math.max(a.top, b.top),
  bottom: Math.min(a.bottom, b.bottom),
});

export const isEmpty = ({ left, right, top, bottom }) => right <= left || bottom <= top;

/** About the same middle. */
export function withHeight({ left, right, top, bottom }, height) {
  const middle = (top + bottom) / 2;
  return { left, right, top: middle - height / 2, bottom: middle + height / 2 };
}

export function viewport() {
  const { clientWidth, clientHeight } = document.documentElement;
  return { left: 0, right: clientWidth, top: 0, bottom: clientHeight };
}

/** Inside its borders and scroll bars. */
export function paddingBox(element) {
  const rect = element.getBoundingClientRect();
  const left = rect.left + element.clientLeft;
  const top = rect.top + element.clientTop;
  return { left, right: left + element.clientWidth, top, bottom: top + element.clientHeight };
}

export function contentBox(element) {
  const { left, right, top, bottom } = paddingBox(element);
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(element);
  return {
    left: left + parseFloat(paddingLeft),
    right: right - parseFloat(paddingRight),
    top: top + parseFloat(paddingTop),
    bottom: bottom - parseFloat(paddingBottom),
  };
}

function holds(outer, inner) {
  return outer.kind !== "text" && outer.element.contains(inner.element);
}

/** The pairs of shapes of one layer that touch or cross, neither inside the other, the higher one first. */
export function neighboursIn(shapes) {
  // In this order, the search for a shape's neighbours can stop at its bottom.
  const fromTop = shapes.toSorted((a, b) => a.outer.top - b.outer.top);
  const pairs = [];
  for (const [index, a] of fromTop.entries()) {
    for (let next = index + 1; next < fromTop.length && fromTop[next].outer.top < a.outer.bottom + ROOM; next++) {
      const b = fromTop[next];
      if (a.layer !== b.layer || sharedWidth(a.outer, b.outer) <= -ROOM) continue;
      const isOneText = a.text && a.text === b.text;
      if (!isOneText && !holds(a, b) && !holds(b, a)) pairs.push([a, b]);
    }
  }
  return pairs;
}
