import { contentBox, fits, intersects } from "./geometry.js";
import { nameOfShape } from "./names.js";

const isInPaddingOf = (field, shape) =>
  field.kind === "field" && fits(shape.rect, field.rect) && !intersects(shape.rect, contentBox(field.element));

function collide([a, b]) {
  if (!intersects(a.rect, b.rect) || isInPaddingOf(a, b) || isInPaddingOf(b, a)) return false;
  // What crosses a box is told once, and not again for each thing in the box or in itself.
  const involvesBox = a.kind === "box" || b.kind === "box";
  return !involvesBox || a.box === b.box;
}

const spills = ({ rect, box }) => box && !fits(rect, box.rect);

export const overlap = ({ shapes }, neighbours) => [
  ...neighbours.filter(collide).map(([a, b]) => `${nameOfShape(a)} and ${nameOfShape(b)} are drawn over each other`),
  ...shapes.filter(spills).map((shape) => `${nameOfShape(shape)} spills out of ${nameOfShape(shape.box)}`),
];
