// Makes scans and photos: a page is drawn with pdf-lib and turned into pixels by PDFium. A bitmap is {width, height, pixels}.
import { crc32, deflateSync } from "node:zlib";
import { PDFiumLibrary } from "@hyzyla/pdfium";
import { degrees, grayscale, PDFDocument } from "pdf-lib";

export const A4 = [595, 842];

let pdfium;

async function rendered(pdf, dpi) {
  pdfium ??= await PDFiumLibrary.init();
  const document = await pdfium.loadDocument(await pdf.save());
  const options = { scale: dpi / 72, colorSpace: "Gray", render: async ({ data }) => data };
  const { width, height, data } = await document.getPage(0).render(options);
  document.destroy();
  return { width, height, pixels: data };
}

/** Places are in points from the top left corner, and shades go from 0 for black to 1 for white. */
function penOn(page, font) {
  const up = (y) => page.getHeight() - y;
  const text = (words, x, y, { size = 11, shade = 0, turn = 0 } = {}) =>
    page.drawText(words, { x, y: up(y), size, font, color: grayscale(shade), rotate: degrees(turn) });
  const line = (x1, y1, x2, y2) =>
    page.drawLine({ start: { x: x1, y: up(y1) }, end: { x: x2, y: up(y2) }, thickness: 0.7 });
  const panel = (x, y, width, height, shade) =>
    page.drawRectangle({ x, y: up(y + height), width, height, color: grayscale(shade) });
  const ring = (x, y, size, shade = 0) =>
    page.drawCircle({ x, y: up(y), size, borderColor: grayscale(shade), borderWidth: 1 });

  /** Wraps as many of the words as fit above `bottom`, and returns those. */
  function prose(words, x, y, width, { size = 11, bottom = page.getHeight() - 20 } = {}) {
    const waiting = words.split(" ");
    const written = [];
    for (let baseline = y; waiting.length > 0 && baseline <= bottom; baseline += 1.3 * size) {
      const row = [waiting.shift()];
      while (waiting.length > 0 && font.widthOfTextAtSize([...row, waiting[0]].join(" "), size) <= width)
        row.push(waiting.shift());
      text(row.join(" "), x, baseline, { size });
      written.push(...row);
    }
    return written.join(" ");
  }

  function table(rows, x, y, { columnWidth = 110, isRuled = true, size = 10, shade = 0 } = {}) {
    const rowHeight = 1.9 * size;
    const [right, bottom] = [x + rows[0].length * columnWidth, y + rows.length * rowHeight];
    for (const [row, cells] of rows.entries())
      for (const [column, cell] of cells.entries())
        text(cell, x + column * columnWidth + 5, y + row * rowHeight + 1.3 * size, { size, shade });
    if (!isRuled) return;
    for (let row = 0; row <= rows.length; row++) line(x, y + row * rowHeight, right, y + row * rowHeight);
    for (let left = x; left <= right; left += columnWidth) line(left, y, left, bottom);
  }
  return { text, line, panel, ring, prose, table };
}

/** The bitmap of what `draw` does with a pen, on a sheet that lay `turn` degrees anticlockwise in the scanner. */
export async function scan(draw, { size = A4, turn = 0, dpi = 200, font = "Helvetica" } = {}) {
  const original = await PDFDocument.create();
  const sheet = original.addPage(size);
  const pen = penOn(sheet, await original.embedFont(font));
  pen.panel(0, 0, ...size, 1);
  draw(pen);
  const [width, height] = size;
  const [cos, sin] = [Math.cos((turn * Math.PI) / 180), Math.sin((turn * Math.PI) / 180)];
  const glass = [Math.abs(width * cos) + Math.abs(height * sin), Math.abs(width * sin) + Math.abs(height * cos)];
  const scanner = await PDFDocument.create();
  const [embedded] = await scanner.embedPdf(await original.save());
  scanner.addPage(glass.map(Math.round)).drawPage(embedded, {
    x: (glass[0] - width * cos + height * sin) / 2,
    y: (glass[1] - width * sin - height * cos) / 2,
    rotate: degrees(turn),
  });
  return rendered(scanner, dpi);
}

/** Adds grain, of so many shades, and a shadow that takes that share of the light by the right edge. */
export function photographed({ width, height, pixels }, { grain = 16, shadow = 0.5 } = {}) {
  let state = 1;
  const random = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const lit = (shade, at) => shade * (1 - (shadow * (at % width)) / width) + grain * (random() - random());
  return { width, height, pixels: new Uint8Array(Uint8ClampedArray.from(pixels, lit).buffer) };
}

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** `orientation` is EXIF's. With `ink`, every pixel has that shade, and what was white is transparent. */
export function png({ width, height, pixels }, { orientation, ink } = {}) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, ink === undefined ? 0 : 4, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, (_, y) => pixels.subarray(y * width, (y + 1) * width));
  const samples = (row) => (ink === undefined ? row : Buffer.from([...row].flatMap((shade) => [ink, 255 - shade])));
  const exif = Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, "hex");
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    ...(orientation ? [chunk("eXIf", exif)] : []),
    chunk("IDAT", deflateSync(Buffer.concat(rows.flatMap((row) => [Buffer.alloc(1), samples(row)])), { level: 1 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A PDF with one bitmap a page. `rotate` is the pages' /Rotate, and `type` writes real text over each with a pen. */
export async function scannedPdf(bitmaps, { dpi = 200, rotate = 0, type } = {}) {
  const pdf = await PDFDocument.create();
  for (const { width, height, pixels } of bitmaps) {
    const page = pdf.addPage([(width * 72) / dpi, (height * 72) / dpi]);
    const image = { Subtype: "Image", Width: width, Height: height, ColorSpace: "DeviceGray", BitsPerComponent: 8 };
    const name = page.node.newXObject("Scan", pdf.context.register(pdf.context.flateStream(pixels, image)));
    const drawing = `q ${page.getWidth()} 0 0 ${page.getHeight()} 0 0 cm ${name} Do Q`;
    page.node.addContentStream(pdf.context.register(pdf.context.stream(drawing)));
    type?.(penOn(page, await pdf.embedFont("Helvetica")));
    page.setRotation(degrees(rotate));
  }
  return Buffer.from(await pdf.save());
}

const wordsOf = (text) =>
  text
    .replaceAll("’", "'")
    .split(/[\s|]+/)
    .map((word) => word.replace(/^[("«]|[)"»]?[.,;:!?]?$/g, ""))
    .filter((word) => /[\p{L}\p{N}]/u.test(word));

/** The share of the words that were read exactly, with case and accents, and the words read that were never written. */
export function compareWords(written, read) {
  const missed = wordsOf(written);
  const all = missed.length;
  const invented = [];
  for (const word of wordsOf(read)) {
    if (missed.includes(word)) missed.splice(missed.indexOf(word), 1);
    else invented.push(word);
  }
  return { share: 1 - missed.length / all, missed, invented };
}
