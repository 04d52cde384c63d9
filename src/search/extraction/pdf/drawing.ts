import { areaOf, boxAround, grown, heightOf, intersection, widthOf } from "../layout/boxes.js";
import { betweenNeighbours, runsOf } from "../layout/series.js";
import type { Fill } from "../layout/sheet.js";
import type { Box } from "../words.js";
import { type Engine, floatOut, integerOut, listOf } from "./engine.js";
import { type Point, pointBox } from "./geometry.js";
import { colourOf, type PageObject, pointOf } from "./objects.js";

const CURVE = 1;
const MOVE = 2;
const MOST_CELLS_IN_PATH = 300;
/** In points. */
const THICKEST_RULE = 3.2;
export const LARGEST_ICON = 24;

export interface Shape extends Box {
  order: number;
}

/** What a page draws beside its text. */
export interface Drawing {
  rules: Shape[];
  /** Short straight strokes that are neither level nor upright. */
  slashes: Shape[];
  /** Opaque rectangles, which hide whatever was drawn there before. */
  covers: Shape[];
  /** Whatever white text would show against. */
  backdrops: Shape[];
  pictures: Shape[];
  /** Painted rectangles, as the backgrounds of cells are. */
  fills: Fill[];
  /** Small filled figures, as letters are when they are drawn as outlines. */
  figures: Box[];
  /** The `order` of each path that has only level and upright sides. */
  squared: Set<number>;
}

interface Corner extends Point {
  type: number;
}

const isStraight = (a: Point, b: Point) => {
  const [across, down] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  return Math.min(across, down) <= Math.min(1.5, 0.1 + 0.02 * Math.max(across, down));
};

const isRectangle = (corners: Corner[]) =>
  corners.length >= 4 &&
  corners.length <= 6 &&
  corners.every(({ type }) => type !== CURVE) &&
  betweenNeighbours([...corners, ...corners.slice(0, 1)], isStraight).every(Boolean);

const isSquared = (corners: Corner[]) =>
  betweenNeighbours(corners, (from, to) => to.type !== CURVE && isStraight(from, to)).every(Boolean);

function subpathsOf(engine: Engine, { handle, matrix }: PageObject): Corner[][] {
  const segments = listOf(engine._FPDFPath_CountSegments(handle), (index) =>
    engine._FPDFPath_GetPathSegment(handle, index),
  );
  const corners = segments.map((segment): Corner => {
    const { x, y } = pointOf(engine, segment, matrix);
    return { x, y, type: engine._FPDFPathSegment_GetType(segment) };
  });
  return runsOf(corners, ({ type }) => type === MOVE);
}

function addShape(shapes: Shape[], box: Box, { clip, order }: PageObject) {
  const { left, top, right, bottom } = intersection(box, clip);
  if (right >= left && bottom >= top) shapes.push({ left, top, right, bottom, order });
}

export const isThin = (box: Box) => {
  const [short, long] = [Math.min(widthOf(box), heightOf(box)), Math.max(widthOf(box), heightOf(box))];
  return short <= THICKEST_RULE && long > 2 * short;
};

export const isIconSized = (box: Box) =>
  Math.min(widthOf(box), heightOf(box)) > THICKEST_RULE && Math.max(widthOf(box), heightOf(box)) < LARGEST_ICON;

function addFill(drawing: Drawing, engine: Engine, object: PageObject, subpaths: Corner[][]) {
  const { colour, isWhite, opacity } = colourOf(engine, object.handle, "Fill");
  if (opacity === 0) return;
  if (!isWhite) addShape(drawing.backdrops, object, object);
  const isOpaque = !object.isInTransparentForm && opacity === 1 && !engine._FPDFPageObj_HasTransparency(object.handle);
  const boxes = subpaths.map((corners) => boxAround(corners.map(pointBox)));
  // One rectangle inside another is a frame, with nothing painted in the middle.
  const isFrame =
    boxes.length > 1 &&
    (boxes.length > 8 || boxes.some((a) => boxes.some((b) => a !== b && areaOf(intersection(a, b)) > 1)));
  const isNested = (box: Box) =>
    isFrame &&
    (boxes.length > MOST_CELLS_IN_PATH ||
      boxes.some((other) => other !== box && areaOf(intersection(box, other)) > 0.3 * areaOf(box)));
  for (const [index, box] of boxes.entries()) {
    const corners = subpaths[index] ?? [];
    if (corners.length <= 6 && isThin(box)) addShape(drawing.rules, box, object);
    else if (!isRectangle(corners)) {
      if (corners.length > 6 && heightOf(box) > 2 && heightOf(box) < 40 && widthOf(box) < 40) drawing.figures.push(box);
    } else {
      if (isOpaque && !isFrame) addShape(drawing.covers, box, object);
      if (!isNested(box)) drawing.fills.push({ ...intersection(box, object.clip), colour, order: object.order });
    }
  }
}

function addStroke(drawing: Drawing, engine: Engine, object: PageObject, subpaths: Corner[][]) {
  const { isWhite, opacity } = colourOf(engine, object.handle, "Stroke");
  engine._FPDFPageObj_GetStrokeWidth(object.handle, engine.answer);
  const thickness = floatOut(engine, 0) * Math.hypot(object.matrix[0], object.matrix[1]);
  if (thickness > THICKEST_RULE && !isWhite) addShape(drawing.backdrops, object, object);
  if (opacity === 0 || thickness > 1.5 * THICKEST_RULE) return;
  for (const corners of subpaths)
    betweenNeighbours(corners, (from, to) => {
      if (to.type === CURVE) return;
      const box = boxAround([pointBox(from), pointBox(to)]);
      if (isStraight(from, to)) addShape(drawing.rules, grown(box, 0.05), object);
      else if (corners.length === 2 && heightOf(box) < 30) addShape(drawing.slashes, box, object);
    });
}

export function drawingOf(engine: Engine, objects: PageObject[]): Drawing {
  const drawing: Drawing = {
    rules: [],
    slashes: [],
    covers: [],
    backdrops: [],
    pictures: [],
    fills: [],
    figures: [],
    squared: new Set(),
  };
  for (const object of objects) {
    if (object.kind === "picture" || object.kind === "shading") addShape(drawing.backdrops, object, object);
    // Some producers draw a line as a picture of one pixel.
    if (object.kind === "picture")
      addShape(isThin(object) && areaOf(object) < 600 ? drawing.rules : drawing.pictures, object, object);
    if (object.kind !== "path" || !engine._FPDFPath_GetDrawMode(object.handle, engine.answer, engine.answer + 4))
      continue;
    const [isFilled, isStroked] = [integerOut(engine, 0), integerOut(engine, 1)];
    const subpaths = subpathsOf(engine, object);
    if (subpaths.every(isSquared)) drawing.squared.add(object.order);
    if (isFilled) addFill(drawing, engine, object, subpaths);
    if (isStroked) addStroke(drawing, engine, object, subpaths);
  }
  return drawing;
}
