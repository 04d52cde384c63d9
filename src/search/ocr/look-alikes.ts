import { heightOf, widthOf } from "./boxes.js";
import { type Glyph, isHollow, type Type } from "./glyphs.js";
import { doubted, type Judged } from "./verdicts.js";

const MICRO_UNIT = /(?<=^|[\d(/])[up](?=(?:m|F|A|s|S|Sv|V|W|H|g|l|L)(?!\p{L}))/u;
const O_BESIDE_DIGIT = /(?<=\d)O(?!\p{Ll})|O(?=\d)/gu;

/** The models have no µ. Unlike a u it has a tail, and unlike a p it is open at the top. */
export function withMicroSign(word: Judged, glyphs: Glyph[], { baseline, size }: Type): Judged {
  if (!MICRO_UNIT.test(word.text)) return word;
  const isMicro = ({ top, bottom, rows }: Glyph) => {
    const hasTailOnLeft = bottom > baseline + 0.1 * size && (rows.at(-2)?.last ?? size) < 0.22 * size;
    const isOpen = rows.slice(1, Math.round(0.25 * size)).every(isHollow);
    return top < baseline - 0.3 * size && hasTailOnLeft && isOpen;
  };
  return glyphs.some(isMicro) ? { ...word, text: word.text.replace(MICRO_UNIT, "µ") } : word;
}

/** IK08 is read as IKO8, and H2O as H20. Only a round O is plainly a letter: in narrow type, O and 0 are alike. */
export function withZerosChecked(word: Judged, glyphs: Glyph[]): Judged {
  const isRound = (glyph: Glyph) => widthOf(glyph) > 0.8 * heightOf(glyph);
  const places = [...word.text.matchAll(O_BESIDE_DIGIT)].map(({ index }) => index);
  const hasRoundZero = glyphs.some((glyph, at) => word.text[at] === "0" && widthOf(glyph) > 0.88 * heightOf(glyph));
  const isCode = /^\p{Lu}/u.test(word.text) && glyphs.length === word.text.length;
  if (places.length === 0) return isCode && hasRoundZero ? doubted(word) : word;
  if (glyphs.length !== word.text.length) return doubted(word);
  const narrow = places.filter((at) => glyphs[at] && !isRound(glyphs[at]));
  if (narrow.length === 0) return word;
  return doubted({ ...word, text: word.text.replace(/O/g, (letter, at) => (narrow.includes(at) ? "0" : letter)) });
}
