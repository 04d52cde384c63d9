import { PDFiumModule } from "@hyzyla/pdfium";

/** PDFium's own C functions: every argument is a number or an address in its memory. */
type Functions = Record<`_${FunctionName}`, (...values: number[]) => number>;

type FunctionName =
  | "malloc"
  | "free"
  | `FPDF_${"InitLibrary" | "LoadMemDocument" | "GetLastError" | "GetPageCount" | "GetFormType" | "RenderPageBitmap"}`
  | `FPDF_${"LoadPage" | "ClosePage" | "GetPageBoundingBox"}`
  | "FPDFDOC_InitFormFillEnvironment"
  | `FPDFBookmark_Get${"FirstChild" | "NextSibling" | "Title" | "Dest"}`
  | "FPDFDest_GetDestPageIndex"
  | `FPDFBitmap_${"Create" | "FillRect" | "GetBuffer" | "Destroy"}`
  | `FPDFPage_${"GetRotation" | "CountObjects" | "GetObject" | "GetAnnotCount" | "GetAnnot" | "CloseAnnot" | "Flatten"}`
  | `FPDFPageObj_Get${"Type" | "Bounds" | "Matrix" | "FillColor" | "StrokeColor" | "StrokeWidth" | "ClipPath" | "Mark"}`
  | `FPDFPageObj_${"CountMarks" | "HasTransparency" | "SetIsActive" | "SetStrokeWidth" | "Transform"}`
  | "FPDFTextObj_SetTextRenderMode"
  | "FPDFPageObjMark_GetName"
  | `FPDFFormObj_${"CountObjects" | "GetObject"}`
  | `FPDFPath_${"CountSegments" | "GetPathSegment" | "GetDrawMode"}`
  | `FPDFPathSegment_Get${"Point" | "Type"}`
  | `FPDFClipPath_${"CountPaths" | "CountPathSegments" | "GetPathSegment"}`
  | `FPDFTextObj_Get${"Font" | "FontSize" | "TextRenderMode"}`
  | "FPDFFont_GetBaseFontName"
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "IsGenerated" | "IsHyphen" | "HasUnicodeMapError"}`
  | `FPDFText_Get${"Unicode" | "TextObject" | "CharOrigin" | "LooseCharBox"}`
  | `FPDFAnnot_Get${"Subtype" | "Flags" | "Rect" | "StringValue" | "ObjectCount" | "Object" | "AttachmentPoints"}`
  | `FPDFAnnot_Get${"FormFieldType" | "FormFieldFlags" | "FormFieldValue" | "OptionCount" | "OptionLabel"}`
  | `FPDFAnnot_${"SetFlags" | "CountAttachmentPoints" | "IsChecked" | "IsOptionSelected"}`;

export interface Engine extends Functions {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  wasmExports: { memory: { grow(blocks: number): number } };
  /** A few bytes for the functions that answer through an address. */
  answer: number;
}

const OUT_BYTES = 64;
const BLOCK_BYTES = 65_536;
/** Under the limit of the process, so that a page that wants more fails alone. */
const MOST_BYTES = 640 * 2 ** 20;

/** Each file has an engine of its own, which is dropped whole: nothing that one file breaks reaches the next. */
export async function startEngine(): Promise<Engine> {
  // The package declares only the few functions that its own classes call.
  const engine = (await PDFiumModule({})) as unknown as Engine;
  // The package wraps each function in checks, which cost more than the call, and there are ten for each character.
  for (const [name, direct] of Object.entries(engine.wasmExports))
    if (name.startsWith("FPDF")) Object.assign(engine, { [`_${name}`]: direct });
  const { memory } = engine.wasmExports;
  const grow = memory.grow.bind(memory);
  memory.grow = (blocks) => {
    if (engine.HEAPU8.length + blocks * BLOCK_BYTES > MOST_BYTES) throw new RangeError("out of memory");
    return grow(blocks);
  };
  engine._FPDF_InitLibrary();
  engine.answer = engine._malloc(OUT_BYTES);
  return engine;
}

export const floatOut = (engine: Engine, index: number) => engine.HEAPF32[engine.answer / 4 + index] ?? 0;
export const doubleOut = (engine: Engine, index: number) => engine.HEAPF64[engine.answer / 8 + index] ?? 0;
export const integerOut = (engine: Engine, index: number) => engine.HEAPU32[engine.answer / 4 + index] ?? 0;

/** For the functions that give a string's length when asked with no buffer. */
export function stringFrom(
  engine: Engine,
  fill: (buffer: number, length: number) => number,
  encoding: "utf16le" | "latin1" = "utf16le",
): string {
  const length = fill(0, 0);
  if (length <= 0) return "";
  const buffer = engine._malloc(length);
  fill(buffer, length);
  const text = Buffer.from(engine.HEAPU8.subarray(buffer, buffer + length)).toString(encoding);
  engine._free(buffer);
  return text.replaceAll("\0", "");
}

export const listOf = (count: number, itemAt: (index: number) => number) =>
  Array.from({ length: Math.max(0, count) }, (_, index) => itemAt(index));
