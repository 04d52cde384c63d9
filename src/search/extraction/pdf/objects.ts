import { boxAround, intersection } from "../layout/boxes.js";
import type { Colour } from "../layout/colours.js";
import type { Box } from "../words.js";
import { type Engine, floatOut, integerOut, listOf, stringFrom } from "./engine.js";
import { combined, type Matrix, pointBox, pointThrough } from "./geometry.js";
import { boxOut, type Page } from "./page.js";

export const KINDS = [undefined, "text", "path", "picture", "shading", "form"] as const;
/** Stands for a pattern, which has no one colour. */
const HATCHED: Colour = [128, 128, 128];
const DEEPEST_FORM = 20;
/** A clip with more points is a shape in a drawing, and is not worth measuring. */
const MOST_CLIP_POINTS = 32;

/** One thing that a page draws. Its box is as displayed, before `clip` cuts it. */
export interface PageObject extends Box {
  handle: number;
  kind: (typeof KINDS)[number];
  /** What is drawn later lies on top. */
  order: number;
  /** From its own coordinates to the displayed ones. */
  matrix: Matrix;
  clip: Box;
  /** The same for objects that a layer would hide together, and empty for those in none. */
  layer: string;
  isInTransparentForm: boolean;
}

export function colourOf(engine: Engine, object: number, part: "Fill" | "Stroke") {
  const out = engine.answer;
  const isKnown = engine[`_FPDFPageObj_Get${part}Color`](object, out, out + 4, out + 8, out + 12);
  const colour: Colour = isKnown ? [integerOut(engine, 0), integerOut(engine, 1), integerOut(engine, 2)] : HATCHED;
  return { colour, isWhite: Math.min(...colour) >= 250, opacity: isKnown ? integerOut(engine, 3) / 255 : 0.5 };
}

export function pointOf(engine: Engine, segment: number, matrix: Matrix) {
  engine._FPDFPathSegment_GetPoint(segment, engine.answer, engine.answer + 4);
  return pointThrough(matrix, floatOut(engine, 0), floatOut(engine, 1));
}

function matrixOf(engine: Engine, object: number): Matrix {
  if (!engine._FPDFPageObj_GetMatrix(object, engine.answer)) return [1, 0, 0, 1, 0, 0];
  const at = (index: number) => floatOut(engine, index);
  return [at(0), at(1), at(2), at(3), at(4), at(5)];
}

function clipOf(engine: Engine, object: number, { matrix, clip }: Container): Box {
  const paths = engine._FPDFPageObj_GetClipPath(object);
  let box = clip;
  for (let path = engine._FPDFClipPath_CountPaths(paths) - 1; path >= 0; path--) {
    const count = engine._FPDFClipPath_CountPathSegments(paths, path);
    if (count < 3 || count > MOST_CLIP_POINTS) continue;
    const segments = listOf(count, (index) => engine._FPDFClipPath_GetPathSegment(paths, path, index));
    box = intersection(box, boxAround(segments.map((segment) => pointBox(pointOf(engine, segment, matrix)))));
  }
  return box;
}

type Container = Pick<PageObject, "matrix" | "clip" | "layer" | "isInTransparentForm">;

/** Everything that the page draws, in order, with the contents of its form XObjects in their place. */
export function objectsOf({ engine, handle: page, display, box }: Page): PageObject[] {
  const objects: PageObject[] = [];
  const markNames = new Map<number, string>();
  function isLayer(mark: number) {
    const read = (buffer: number, length: number) =>
      engine._FPDFPageObjMark_GetName(mark, buffer, length, engine.answer) && integerOut(engine, 0);
    if (!markNames.has(mark)) markNames.set(mark, stringFrom(engine, read));
    return markNames.get(mark) === "OC";
  }
  function add(handle: number, container: Container, depth: number) {
    const kind = KINDS[engine._FPDFPageObj_GetType(handle)];
    const marks = listOf(engine._FPDFPageObj_CountMarks(handle), (index) => engine._FPDFPageObj_GetMark(handle, index));
    const layer = marks.filter(isLayer).reduce((path, mark) => `${path}/${mark}`, container.layer);
    const matrix = combined(matrixOf(engine, handle), container.matrix);
    const clip = clipOf(engine, handle, container);
    if (kind !== "form") {
      if (
        !engine._FPDFPageObj_GetBounds(handle, engine.answer, engine.answer + 4, engine.answer + 8, engine.answer + 12)
      )
        return;
      const { left, top, right, bottom } = boxOut(engine, container.matrix);
      const { isInTransparentForm } = container;
      objects.push({
        left,
        top,
        right,
        bottom,
        handle,
        kind,
        order: objects.length,
        matrix,
        clip,
        layer,
        isInTransparentForm,
      });
    } else if (depth < DEEPEST_FORM) {
      const isInTransparentForm = container.isInTransparentForm || !!engine._FPDFPageObj_HasTransparency(handle);
      // A form can itself belong to a layer, and PDFium does not say when.
      const form = { matrix, clip, layer: `${layer}/${handle}`, isInTransparentForm };
      for (const child of childrenOf(engine, handle)) add(child, form, depth + 1);
    }
  }
  for (const handle of listOf(engine._FPDFPage_CountObjects(page), (index) => engine._FPDFPage_GetObject(page, index)))
    add(handle, { matrix: display, clip: box, layer: "", isInTransparentForm: false }, 0);
  return objects;
}

export const childrenOf = (engine: Engine, form: number) =>
  listOf(engine._FPDFFormObj_CountObjects(form), (index) => engine._FPDFFormObj_GetObject(form, index));

/** PDFium neither draws nor reads an object that is switched off. */
export function switchObjects(engine: Engine, objects: PageObject[], isOn: boolean) {
  for (const { handle } of objects) engine._FPDFPageObj_SetIsActive(handle, Number(isOn));
}

const INVISIBLE_TEXT = 3;

export const isInvisibleText = (engine: Engine, { handle }: PageObject) => {
  const mode = engine._FPDFTextObj_GetTextRenderMode(handle);
  return mode === INVISIBLE_TEXT || (mode === 0 && colourOf(engine, handle, "Fill").opacity === 0);
};
