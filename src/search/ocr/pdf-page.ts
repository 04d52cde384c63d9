import { PDFiumLibrary } from "@hyzyla/pdfium";
import { type Bitmap, MOST_PIXELS } from "./bitmap.js";

/** Finer than most scans, so that none of their detail is lost. */
const DOTS_PER_INCH = 300;
const LONGEST_SIDE = 20_000;

export interface RenderedPage {
  bitmap: Bitmap;
  pixelsPerPoint: number;
}

/** Draws a page as a viewer shows it. */
export async function renderPage(file: Uint8Array, number: number): Promise<RenderedPage> {
  const library = await PDFiumLibrary.init();
  const pdf = await library.loadDocument(file).catch((error: Error) => {
    throw new Error(
      /password/i.test(error.message)
        ? "It is encrypted. Attach a copy that needs no password."
        : "It is damaged, or it is not a PDF.",
    );
  });
  if (!Number.isInteger(number) || number < 1 || number > pdf.getPageCount())
    throw new Error(`It has no page ${number}.`);
  const page = pdf.getPage(number - 1);
  const { originalWidth, originalHeight } = page.getOriginalSize();
  if (!(originalWidth >= 1 && originalHeight >= 1)) throw new Error(`Its page ${number} is damaged.`);
  const pixelsPerPoint = Math.min(
    DOTS_PER_INCH / 72,
    Math.sqrt(MOST_PIXELS / (originalWidth * originalHeight)),
    LONGEST_SIDE / Math.max(originalWidth, originalHeight),
  );
  const { width, height, data } = await page.render({
    width: Math.ceil(originalWidth * pixelsPerPoint),
    height: Math.ceil(originalHeight * pixelsPerPoint),
    scale: 1,
    colorSpace: "Gray",
    render: async ({ data }) => data,
  });
  return { bitmap: { width, height, pixels: data }, pixelsPerPoint };
}
