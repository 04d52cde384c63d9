// Finds the small drawings that could be signs. Several objects may make up one, as a box and its tick do.
import { BoxIndex } from "../layout/box-index.js";
import { boxAround, encloses, grown, heightOf, holdsMiddle, widthOf } from "../layout/boxes.js";
import type { Box } from "../words.js";
import { type Drawing, isIconSized, isThin, LARGEST_ICON } from "./drawing.js";
import type { PageObject } from "./objects.js";

/** More are the strokes of a drawing. */
const MOST_PIECES = 6000;

export interface Cluster extends Box {
  objects: PageObject[];
  /** Whether it stands clear of other lines, and so is no part of a larger drawing. */
  isFree: boolean;
}

function touchingGroups(objects: PageObject[]): PageObject[][] {
  const index = new BoxIndex(objects);
  const left = new Set(objects);
  const groups: PageObject[][] = [];
  for (const first of left) {
    left.delete(first);
    const group = [first];
    for (const object of group) for (const other of index.touching(object)) if (left.delete(other)) group.push(other);
    groups.push(group.sort((a, b) => a.order - b.order));
  }
  return groups;
}

const isSmall = (box: Box) => Math.max(widthOf(box), heightOf(box)) < LARGEST_ICON;

export function clustersOf(objects: PageObject[], { squared }: Drawing, page: Box): Cluster[] {
  const drawn = objects.filter((object) => object.kind !== "text" && holdsMiddle(object.clip, object));
  const small = drawn.filter(isSmall);
  if (small.length === 0 || small.length > MOST_PIECES) return [];
  const index = new BoxIndex(drawn);
  const isSquared = ({ order }: PageObject) => squared.has(order);
  const isLine = (object: PageObject) => isThin(object) && (isSquared(object) || object.kind === "picture");
  // The background or the border of a small cell meets those of its neighbours.
  const isCell = (object: PageObject) =>
    isSquared(object) &&
    index
      .touching(grown(object, 0.5))
      .some((other) => isSquared(other) && !encloses(other, object) && !encloses(object, other));
  const boxesOfLines = touchingGroups(drawn.filter(isLine)).filter((lines) => isIconSized(boxAround(lines)));
  const pieces = [...small.filter((object) => !isLine(object) && !isCell(object)), ...boxesOfLines.flat()];
  const isBackdrop = (object: PageObject) => isSquared(object) || widthOf(object) > 0.7 * widthOf(page);
  return touchingGroups(pieces).flatMap((group) => {
    const box = boxAround(group);
    if (!isIconSized(box)) return [];
    const others = index.touching(box).filter((other) => !group.includes(other));
    return { ...box, objects: group, isFree: others.every((other) => isBackdrop(other) && encloses(other, box)) };
  });
}
