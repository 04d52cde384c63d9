import { type PDFiumDocument, PDFiumLibrary, type PDFiumPage } from "@hyzyla/pdfium";
import { type Bitmap, MOST_PIXELS } from "./bitmap.js";

const DOTS_PER_INCH = 300;
const LONGEST_SIDE = 20_000;

interface Size {
  width: number;
  height: number;
}

export interface Scan {
  /** Draws the page as a viewer shows it. */
  render(): Promise<{ bitmap: Bitmap; pixelsPerPoint: number }>;
  /** Draws it in the proportions of its only picture, if they are not the page's: it may be stretched over it. */
  renderUnstretched?(): Promise<Bitmap>;
}

async function openPdf(file: Uint8Array): Promise<PDFiumDocument> {
  const library = await PDFiumLibrary.init();
  return library.loadDocument(file).catch((error: Error) => {
    const isLocked = /password/i.test(error.message);
    throw new Error(
      isLocked ? "It is encrypted. Attach a copy that needs no password." : "It is damaged, or it is not a PDF.",
    );
  });
}

/** The size in pixels of the one picture that is all a page has, apart from text. */
async function onlyPictureOf(page: PDFiumPage): Promise<Size | undefined> {
  try {
    const [first, ...others] = [...page.objects()].filter(({ type }) => type !== "text");
    if (first?.type !== "image" || others.length > 0) return undefined;
    const { width, height } = await first.getImageDataRaw();
    return { width, height };
  } catch {
    // The page can be drawn all the same.
    return undefined;
  }
}

const longSide = ({ width, height }: Size) => Math.max(width, height);
const elongation = (size: Size) => longSide(size) / Math.min(size.width, size.height);
const largestScale = (size: Size) =>
  Math.min(Math.sqrt(MOST_PIXELS / (size.width * size.height)), LONGEST_SIDE / longSide(size));

export async function openScan(file: Uint8Array, number: number): Promise<Scan> {
  const pdf = await openPdf(file);
  if (!Number.isInteger(number) || number < 1 || number > pdf.getPageCount())
    throw new Error(`It has no page ${number}.`);
  const page = pdf.getPage(number - 1);
  const { originalWidth, originalHeight } = page.getOriginalSize();
  const sheet = { width: originalWidth, height: originalHeight };
  if (!(sheet.width >= 1 && sheet.height >= 1)) throw new Error(`Its page ${number} is damaged.`);

  async function draw(size: Size, scale: number): Promise<Bitmap> {
    // Rendering closes the page, so each time takes it anew.
    const { width, height, data } = await pdf.getPage(number - 1).render({
      width: Math.max(1, Math.round(size.width * scale)),
      height: Math.max(1, Math.round(size.height * scale)),
      scale: 1,
      colorSpace: "Gray",
      render: async ({ data }) => data,
    });
    return { width, height, pixels: data };
  }

  const picture = await onlyPictureOf(page);
  const fillsPage = picture && Math.abs(elongation(picture) / elongation(sheet) - 1) < 0.01;
  // A scan is best taken pixel for pixel: PDFium enlarges coarsely.
  const wanted = fillsPage ? longSide(picture) / longSide(sheet) : DOTS_PER_INCH / 72;
  const pixelsPerPoint = Math.min(wanted, largestScale(sheet));
  return {
    render: async () => ({ bitmap: await draw(sheet, pixelsPerPoint), pixelsPerPoint }),
    renderUnstretched: picture && !fillsPage ? () => draw(picture, Math.min(1, largestScale(picture))) : undefined,
  };
}
