import { boxAround, heightOf } from "../layout/boxes.js";
import type { Box, Word } from "../words.js";
import { type Engine, floatOut, listOf } from "./engine.js";
import { entryOf, fieldValueOf } from "./fields.js";
import { pointBox, pointThrough } from "./geometry.js";
import { childrenOf, KINDS } from "./objects.js";
import type { Pdf } from "./open.js";
import { boxOut, type Page } from "./page.js";

const FREE_TEXT = 3;
const LINE = 4;
const SQUARE = 5;
const STRIKE_OUT = 12;
const STAMP = 13;
const INK = 15;
const WIDGET = 20;
const WATERMARK = 24;
const HIDDEN_FLAG = 2;
const NOT_ON_SCREEN_FLAG = 32;

/** What annotations and form fields add to a page. */
export interface Notes {
  /** Each with the whole box of its field or annotation. */
  values: Word[];
  struck: Box[];
}

function holdsText(engine: Engine, object: number, depth = 0): boolean {
  const kind = KINDS[engine._FPDFPageObj_GetType(object)];
  if (kind !== "form" || depth > 8) return kind === "text";
  return childrenOf(engine, object).some((child) => holdsText(engine, child, depth + 1));
}

function struckBy(annotation: number, whole: Box, { engine, display }: Page): Box[] {
  const quads = listOf(engine._FPDFAnnot_CountAttachmentPoints(annotation), (index) => index).map((index) => {
    engine._FPDFAnnot_GetAttachmentPoints(annotation, index, engine.answer);
    return boxAround(
      [0, 2, 4, 6].map((at) => pointBox(pointThrough(display, floatOut(engine, at), floatOut(engine, at + 1)))),
    );
  });
  return quads.length > 0 ? quads : [whole];
}

/** For a note or a stamp whose face has no text to read. A stamp of a standard kind is named for what it says. */
function statedText(pdf: Pdf, annotation: number): string {
  const name = entryOf(pdf, annotation, "Name").replace(/^S[BH](?=[A-Z])/, "");
  const wording = /^(?:[A-Z][a-z]{1,15}){1,4}$/.test(name) ? name.replace(/(?<=[a-z])(?=[A-Z])/g, " ") : "";
  return entryOf(pdf, annotation, "Contents") || wording;
}

/** Adds what the annotation says to `notes`, and tells whether its face is also to be read as a part of the page. */
function noteAnnotation(pdf: Pdf, page: Page, annotation: number, notes: Notes): boolean {
  const { engine } = pdf;
  if (engine._FPDFAnnot_GetFlags(annotation) & (HIDDEN_FLAG | NOT_ON_SCREEN_FLAG)) return false;
  const type = engine._FPDFAnnot_GetSubtype(annotation);
  if (!engine._FPDFAnnot_GetRect(annotation, engine.answer)) return false;
  const box = boxOut(engine, page.display);
  const add = (text: string) => heightOf(box) > 0 && notes.values.push({ ...box, text });
  if (type === STRIKE_OUT) notes.struck.push(...struckBy(annotation, box, page));
  if (type === WIDGET) {
    const value = fieldValueOf(pdf, annotation);
    if (value) add(value);
    return value === undefined;
  }
  if (type !== FREE_TEXT && type !== STAMP) return [LINE, SQUARE, INK, WATERMARK].includes(type);
  const face = listOf(engine._FPDFAnnot_GetObjectCount(annotation), (index) =>
    engine._FPDFAnnot_GetObject(annotation, index),
  );
  if (!face.some((object) => holdsText(engine, object))) add(statedText(pdf, annotation));
  return true;
}

/** Reads a page's annotations. If it `isChanged`, their faces are now drawn in it, and it has to be loaded again. */
export function takeAnnotations(pdf: Pdf, page: Page): { notes: Notes; isChanged: boolean } {
  const { engine, handle } = page;
  const notes: Notes = { values: [], struck: [] };
  let isChanged = false;
  for (const annotation of listOf(engine._FPDFPage_GetAnnotCount(handle), (index) =>
    engine._FPDFPage_GetAnnot(handle, index),
  )) {
    if (!annotation) continue;
    if (noteAnnotation(pdf, page, annotation, notes)) isChanged = true;
    else engine._FPDFAnnot_SetFlags(annotation, HIDDEN_FLAG);
    engine._FPDFPage_CloseAnnot(annotation);
  }
  if (isChanged) engine._FPDFPage_Flatten(handle, 0);
  return { notes, isChanged };
}
