import { join } from "node:path";
import { PDFDocument, PDFName, PDFString, StandardFonts } from "pdf-lib";
import readPdf from "../../dist/search/extraction/pdf/read.js";
import { newFolder } from "./places.js";

const FONTS = { Plain: StandardFonts.Helvetica, Greek: StandardFonts.Symbol, Signs: StandardFonts.ZapfDingbats };

/** The operators that print `words` at `x` and `y`, from the bottom left corner of a page of 600 by 800 points. */
export const text = (x, y, words, { size = 10, font = "Plain", state = "", turn = "1 0 0 1" } = {}) =>
  `q BT /${font} ${size} Tf ${state} ${turn} ${x} ${y} Tm <${Buffer.from(words, "latin1").toString("hex")}> Tj ET Q\n`;

export const line = (x0, y0, x1, y1) => `q 0.5 w ${x0} ${y0} m ${x1} ${y1} l S Q\n`;
export const fill = (x, y, width, height, grey = 1) => `q ${grey} g ${x} ${y} ${width} ${height} re f Q\n`;
export const picture = (x, y, width, height, name = "Print") => `q ${width} 0 0 ${height} ${x} ${y} cm /${name} Do Q\n`;

function greyPicture(context, greyAt) {
  const pixels = Uint8Array.from({ length: 200 * 200 }, (_, index) => greyAt(index % 200, Math.floor(index / 200)));
  const entries = { Subtype: "Image", Width: 200, Height: 200, BitsPerComponent: 8, ColorSpace: "DeviceGray" };
  return context.register(context.flateStream(pixels, entries));
}

/** Each page is its operators, or a function that may first change the page and then gives them. */
export async function drawnPdf(pages) {
  const document = await PDFDocument.create();
  const { context } = document;
  const Font = {};
  for (const [name, font] of Object.entries(FONTS)) Font[name] = (await document.embedFont(font)).ref;
  const XObject = {
    Print: greyPicture(context, (x, y) => (y % 8 < 2 && x % 4 < 2 ? 0 : 255)),
    Wash: greyPicture(context, (x) => 200 + x / 4),
  };
  for (const draw of pages) {
    const page = document.addPage([600, 800]);
    page.node.set(PDFName.of("Resources"), context.obj({ Font, XObject, Properties: {} }));
    const register = (entries, stream) =>
      context.register(stream === undefined ? context.obj(entries) : context.stream(stream, entries));
    const tools = {
      document,
      page,
      register,
      resource: (kind, name, value) => page.node.Resources().get(PDFName.of(kind)).set(PDFName.of(name), value),
      form: (operators, entries) =>
        register({ Subtype: "Form", BBox: [0, 0, 600, 800], Resources: { Font }, ...entries }, operators),
      annotate: ({ Contents = "", ...entries }) =>
        page.node.addAnnot(register({ Type: "Annot", Contents: PDFString.of(Contents), ...entries })),
    };
    const operators = typeof draw === "string" ? draw : await draw(tools);
    page.node.set(PDFName.of("Contents"), register({}, operators));
  }
  return document.save();
}

export const readBytes = (bytes, time) => readPdf({ path: join(newFolder({ "a.pdf": bytes }), "a.pdf") }, time);

/** Reads cases of the form `[name, page, expected]` as the pages of one file, which is faster than a file for each. */
export async function readCases(cases) {
  const { pages } = await readBytes(await drawnPdf(cases.map(([, page]) => page)));
  return cases.map(([name, , expected], index) => [name, pages[index], expected]);
}
