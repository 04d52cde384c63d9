import { type Bitmap, shadeAt } from "./bitmap.js";
import { isPoor, type PageReading } from "./read-page.js";

/** In shades. */
const EVEN_GROUND = 12;
const PLAIN_WORD = /^(\p{Lu}{4,30}|\p{L}\p{Ll}{3,30})$/u;

/** A label or a diagram is mostly of one shade. */
function isPhoto({ pixels }: Bitmap): boolean {
  const ground = shadeAt(0.5, [pixels]);
  const even = pixels.reduce((count, shade) => count + (Math.abs(shade - ground) <= EVEN_GROUND ? 1 : 0), 0);
  return even < 0.5 * pixels.length;
}

/** Of a photo that read poorly, keeps only the plain words. Its counts stay, so its page still says it read poorly. */
export function withoutGuesses(reading: PageReading, picture: Bitmap): PageReading {
  const { marks } = reading;
  if (!isPoor(reading) || !isPhoto(picture)) return reading;
  return { ...reading, marks: { words: marks.words.filter(({ text }) => PLAIN_WORD.test(text)), rules: [] } };
}
