import { codePoint } from "dingbat-to-unicode";
import type { Asides } from "./asides.js";
import { type Look, type Span, written } from "./inline.js";

/** Fonts that draw something else than the letter typed. Only the first five have a table. */
const SYMBOL_FONT =
  /^(symbol|wingdings( [23])?|webdings|marlett|mt extra|monotype sorts|(itc )?zapf ?dingbats|(amgdt|gdt|swgdt))$/i;

/** The sign that people type and know, and its rare lookalikes. */
const LOOKALIKES = {
  µ: "μ",
  "-": "−",
  "☐": "🞎🞏🞐❑❒",
  "☑": "🗹",
  "☒": "🗷🗵⌧⮽",
  "✓": "🗸✔",
  "✗": "🗶🗴",
  "→": "🡪🡺",
  "←": "🡨🡸",
  "↑": "🡩🡹",
  "↓": "🡫🡻",
};
const USUAL = new Map(Object.entries(LOOKALIKES).flatMap(([usual, rare]) => [...rare].map((sign) => [sign, usual])));

export const isSymbolFont = (font = "") => SYMBOL_FONT.test(font);

const isPrivate = (code: number) => code >= 0xe000 && code <= 0xf8ff;

/** What `font` draws for a character, if that is known. Word moves the codes of symbol fonts up to U+F020. */
export function drawnAs(character: string, font = ""): string | undefined {
  const code = character.codePointAt(0) ?? 0;
  if (!isSymbolFont(font)) return isPrivate(code) ? undefined : character;
  const isOutsideFont = code <= 0x20 || code === 0xa0 || character === "µ" || (code > 0xff && !isPrivate(code));
  if (isOutsideFont) return character;
  const sign = codePoint(font, code > 0xff ? code - 0xf000 : code)?.string;
  return USUAL.get(sign ?? "") ?? sign;
}

export function spansInFont(
  text: string,
  font: string | undefined,
  { isStruck, position }: Look,
  asides: Asides,
): Span[] {
  if (!isSymbolFont(font) && !/[\ue000-\uf8ff]/.test(text)) return [{ text, isStruck, position }];
  return Array.from(text, (character) => {
    const sign = drawnAs(character, font);
    return sign === undefined ? written(asides.unread("symbol"), isStruck) : { text: sign, isStruck, position };
  });
}
