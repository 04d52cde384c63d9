import type { Engine } from "../extraction/pdf/engine.js";
import { integerOut } from "../extraction/pdf/engine.js";
import type { PageObject } from "../extraction/pdf/objects.js";
import type { Page } from "../extraction/pdf/page.js";
import { type Bitmap, MOST_PIXELS } from "./bitmap.js";
import { heightOf, widthOf } from "./boxes.js";

const DOTS_PER_INCH = 300;
const LONGEST_SIDE = 20_000;
const GREY_FORMAT = 1;
const WHITE = 0xffffffff;

type BitmapFunctions = Record<
  `_FPDF${"Bitmap_CreateEx" | "ImageObj_GetImagePixelSize"}`,
  (...values: number[]) => number
>;

/** PDFium has them, though reading text does not need them. */
const withBitmaps = (engine: Engine) => engine as Engine & BitmapFunctions;

interface Size {
  width: number;
  height: number;
}

export interface Rendered {
  bitmap: Bitmap;
  pixelsPerPoint: number;
  /** The page in the proportions of its only picture, if that is stretched. */
  unstretched?: Bitmap;
}

const largestScale = ({ width, height }: Size) =>
  Math.min(Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));

function draw({ engine, handle }: Page, size: Size, wantedScale: number): Bitmap {
  const scale = Math.min(wantedScale, largestScale(size));
  const [width, height] = [Math.max(1, Math.round(size.width * scale)), Math.max(1, Math.round(size.height * scale))];
  const buffer = engine._malloc(width * height);
  if (!buffer) throw new Error("It is too large to be read.");
  const bitmap = withBitmaps(engine)._FPDFBitmap_CreateEx(width, height, GREY_FORMAT, buffer, width);
  engine._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  engine._FPDF_RenderPageBitmap(bitmap, handle, 0, 0, width, height, 0, 0);
  return { width, height, pixels: engine.HEAPU8.slice(buffer, buffer + width * height) };
}

/** A picture's own pixels per point, across and down the page. */
function densityOf(engine: Engine, { handle, matrix: [a, b, c, d] }: PageObject) {
  if (!withBitmaps(engine)._FPDFImageObj_GetImagePixelSize(handle, engine.answer, engine.answer + 4)) return;
  const [alongRows, alongColumns] = [
    integerOut(engine, 0) / Math.hypot(a, b),
    integerOut(engine, 1) / Math.hypot(c, d),
  ];
  if (!Number.isFinite(alongRows * alongColumns) || alongRows * alongColumns === 0) return;
  return Math.abs(a) > Math.abs(b) ? { x: alongRows, y: alongColumns } : { x: alongColumns, y: alongRows };
}

/** Draws a page in grey, as it is displayed. `shown` is what it has that is not switched off. */
export function render(page: Page, shown: PageObject[]): Rendered {
  const sheet = { width: widthOf(page.box), height: heightOf(page.box) };
  const [only] = shown;
  const density = shown.length === 1 && only?.kind === "picture" ? densityOf(page.engine, only) : undefined;
  const isStretched = density && Math.abs(Math.log(density.x / density.y)) > 0.1;
  // A scan is best taken pixel for pixel: PDFium enlarges coarsely.
  const bitmap = draw(page, sheet, density && !isStretched ? density.x : DOTS_PER_INCH / 72);
  const unstretched = isStretched
    ? draw(page, { width: sheet.width * density.x, height: sheet.height * density.y }, 1)
    : undefined;
  return { bitmap, pixelsPerPoint: bitmap.width / sheet.width, unstretched };
}
