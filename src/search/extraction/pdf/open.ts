import type { Notes } from "./annotations.js";
import { type Engine, startEngine } from "./engine.js";

const WRONG_PASSWORD = 4;
const UNKNOWN_SECURITY = 5;
const FORM_CALLBACKS_BYTES = 256;

/** It needs no closing: its memory goes with it. */
export interface Pdf {
  engine: Engine;
  document: number;
  /** Zero when it has no form. */
  form: number;
  pageCount: number;
  /** By page, as a page's annotations can be read only once. */
  notes: Map<number, Notes>;
}

/** Its message is for whoever sent the file. */
export class UnreadablePdf extends Error {}

function formOf(engine: Engine, document: number): number {
  if (engine._FPDF_GetFormType(document) === 0) return 0;
  const callbacks = engine._malloc(FORM_CALLBACKS_BYTES);
  engine.HEAPU8.fill(0, callbacks, callbacks + FORM_CALLBACKS_BYTES);
  engine.HEAPU32[callbacks / 4] = 2; // The version of the structure.
  return engine._FPDFDOC_InitFormFillEnvironment(document, callbacks);
}

export async function openPdf(bytes: Uint8Array): Promise<Pdf> {
  const engine = await startEngine();
  const address = engine._malloc(bytes.length);
  if (!address) throw new UnreadablePdf("It is too large to be read.");
  engine.HEAPU8.set(bytes, address);
  const document = engine._FPDF_LoadMemDocument(address, bytes.length, 0);
  if (!document && [WRONG_PASSWORD, UNKNOWN_SECURITY].includes(engine._FPDF_GetLastError()))
    throw new UnreadablePdf("It is encrypted. Attach a copy that needs no password.");
  const pageCount = document && engine._FPDF_GetPageCount(document);
  if (pageCount <= 0) throw new UnreadablePdf("It is damaged, or it is not a PDF.");
  return { engine, document, form: formOf(engine, document), pageCount, notes: new Map() };
}
