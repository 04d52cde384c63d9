import { type Bitmap, MOST_PIXELS, mirrored, newBitmap, transposed, upsideDown } from "./bitmap.js";
import { shrunk } from "./resample.js";
import { loadTesseract, type Pix, type Tesseract } from "./tesseract.js";
import { bringFrameFirst, exifOrientation, isTiff } from "./tiff-tags.js";

/** Decoding takes 4 bytes a pixel, and more than twice that for a progressive JPEG. */
const MOST_MEGAPIXELS = 65;
const LONGEST_SIDE = 30_000;
const DAMAGED = "It is damaged, or it is not a JPEG, PNG, WebP, BMP, GIF or TIFF picture.";

const luminance = (rgba: number) => (77 * (rgba >>> 24) + 150 * ((rgba >>> 16) & 255) + 29 * ((rgba >>> 8) & 255)) >> 8;

/** Gives each pixel's value, whatever its number of bits. */
function pixelReader(tesseract: Tesseract, pix: Pix) {
  const [data, bits, wordsInRow] = [pix.get_data(), pix.get_d(), pix.get_wpl()];
  return (x: number, y: number) => {
    const word = tesseract.getValue(data + 4 * (y * wordsInRow + ((x * bits) >>> 5)), "i32");
    return (word << ((x * bits) & 31)) >>> (32 - bits);
  };
}

function shadeReader(tesseract: Tesseract, pix: Pix): (value: number) => number {
  const palette = pix.get_colormap();
  if (tesseract.getPointer(palette) !== 0) {
    const shades = Array.from({ length: palette.get_n() }, (_, at) =>
      // Its entries are blue, green, red and alpha, from the low byte up.
      luminance(tesseract.getValue(palette.get_array() + 4 * at, "i32") << 8),
    );
    return (value) => shades[value] ?? 255;
  }
  const bits = pix.get_d();
  if (bits === 32) return luminance;
  if (bits === 1) return (isBlack) => (isBlack ? 0 : 255);
  return (value) => (value * 255) / (2 ** bits - 1);
}

/** Puts white behind dark lettering, and black behind light lettering. */
function backed(grey: Bitmap, opacityAt: (x: number, y: number) => number): Bitmap {
  const { width, height, pixels } = grey;
  let lightness = 0;
  let covered = 0;
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const opacity = opacityAt(x, y);
      lightness += opacity * (pixels[y * width + x] ?? 0);
      covered += opacity;
    }
  // Some programs write an alpha channel, and leave it at zero.
  if (covered === 0) return grey;
  const backing = lightness / covered > 170 && covered < (width * height) / 3 ? 0 : 255;
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const at = y * width + x;
      pixels[at] = backing + opacityAt(x, y) * ((pixels[at] ?? 0) - backing);
    }
  return grey;
}

function greyOf(tesseract: Tesseract, pix: Pix): Bitmap {
  const [valueAt, shadeOf] = [pixelReader(tesseract, pix), shadeReader(tesseract, pix)];
  const grey = newBitmap(pix.get_w(), pix.get_h());
  for (let y = 0; y < grey.height; y++)
    for (let x = 0; x < grey.width; x++) grey.pixels[y * grey.width + x] = shadeOf(valueAt(x, y));
  const hasAlpha = pix.get_d() === 32 && pix.get_spp() === 4;
  return hasAlpha ? backed(grey, (x, y) => (valueAt(x, y) & 255) / 255) : grey;
}

function checkSize(tesseract: Tesseract, address: number, length: number) {
  const [widthAt, heightAt] = [tesseract._malloc(4), tesseract._malloc(4)];
  if (tesseract._pixReadHeaderMem(address, length, 0, widthAt, heightAt, 0, 0, 0) !== 0) throw new Error(DAMAGED);
  const [width, height] = [tesseract.getValue(widthAt, "i32"), tesseract.getValue(heightAt, "i32")];
  if (width * height > MOST_MEGAPIXELS * 1e6 || Math.max(width, height) > LONGEST_SIDE)
    throw new Error(
      `At ${width} by ${height} pixels, it is too large to read. Attach a copy of at most ${MOST_MEGAPIXELS} megapixels.`,
    );
}

function asSeen(bitmap: Bitmap, orientation: number): Bitmap {
  let seen = orientation >= 5 ? transposed(bitmap) : bitmap;
  if ([2, 4, 6, 8].includes(orientation)) seen = mirrored(seen);
  return [3, 4, 7, 8].includes(orientation) ? upsideDown(seen) : seen;
}

/** Decodes a picture with the library that is built into Tesseract. */
export async function decodePicture(file: Buffer, frame: number): Promise<Bitmap> {
  if (file.length < 16) throw new Error(DAMAGED);
  if (frame > 1 && !(isTiff(file) && bringFrameFirst(file, frame))) throw new Error(`It has no page ${frame}.`);
  // An instance of its own, whose memory can be given back before reading starts.
  const tesseract = await loadTesseract();
  const address = tesseract._malloc(file.length);
  for (let at = 0; at < file.length; at++) tesseract.setValue(address + at, file[at] ?? 0, "i8");
  checkSize(tesseract, address, file.length);
  const decoded = tesseract._pixReadMem(address, file.length);
  if (decoded === 0) throw new Error(DAMAGED);
  const grey = greyOf(tesseract, tesseract.wrapPointer(decoded, tesseract.Pix));
  return asSeen(shrunk(grey, Math.ceil(Math.sqrt(grey.pixels.length / MOST_PIXELS))), exifOrientation(file));
}
