import type { Box } from "../words.js";
import { type Engine, floatOut } from "./engine.js";
import { combined, cornersThrough, levelling, type Matrix } from "./geometry.js";
import type { Pdf } from "./open.js";

export interface Page {
  engine: Engine;
  handle: number;
  /** From the file's coordinates to those of the page as it is displayed. */
  display: Matrix;
  box: Box;
}

/** The rectangle that PDFium has just written out, as the page is displayed. */
export const boxOut = (engine: Engine, matrix: Matrix) =>
  cornersThrough(matrix, floatOut(engine, 0), floatOut(engine, 1), floatOut(engine, 2), floatOut(engine, 3));

export function withPage<Value>({ engine, document }: Pdf, index: number, use: (page: Page) => Value): Value {
  const handle = engine._FPDF_LoadPage(document, index);
  if (!handle) throw new Error(`Page ${index + 1} is damaged.`);
  engine._FPDF_GetPageBoundingBox(handle, engine.answer);
  const flip: Matrix = [1, 0, 0, -1, 0, 0];
  const flipped = boxOut(engine, flip);
  const turn = levelling(-90 * engine._FPDFPage_GetRotation(handle), flipped);
  const display = combined(flip, turn);
  const value = use({ engine, handle, display, box: boxOut(engine, display) });
  engine._FPDF_ClosePage(handle);
  return value;
}
