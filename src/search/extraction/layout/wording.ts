// What the words themselves tell of the layout.

export const DRAWN_MARK = "[mark]";

/** A sign or a shade that no one character stands for: `[mark 2]`, `[red ●]`, `[shaded]`. */
export const isDrawn = (text: string) =>
  /^\[(?:mark(?: \d{1,4})?|shaded(?: \w{1,6})?|[a-z]{3,6} [^\w\s])\]$/.test(text);

export const startsInLowerCase = (text: string) => /^[(«]?\s?\p{Ll}/u.test(text);

export const isBullet = (text: string) => /^[•◦▪▫■□●○◆◇❖‣⁃·*–—➢➤►▶→\ufffd-]$/u.test(text);

export const isListMarker = (text: string) =>
  isBullet(text) || isDrawn(text) || /^(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\[\d{1,3}\]|[☐☑☒✓✔✗◉o])$/u.test(text);

/** `● replace`, or `☐ 230 V`. */
export const isSignAndMeaning = (text: string) =>
  /^(?:[●○◉■▲▼◀▶☐☑☒✓✗]|\[(?:mark \d{1,4}|[a-z]{3,6} [^\w\s])\]) ./.test(text);

export const isSectionNumber = (text: string) => /^[\dA-Z]\d?(?:\.\d{1,2}){0,4}\.?$/.test(text);

/** A number with its unit, a code or a tick: what fills a cell alone, and does not run on to a second line. */
export const isValue = (text: string) =>
  text.length <= 16 &&
  (/^(?:[<>≤≥±~+−Ø-]\s?)?\d|^\p{Lu}{1,4}[ -]?\d/u.test(text) || [...text].length === 1 || isDrawn(text));

/** The dots that lead the eye to a page number. */
export const hasLeader = (text: string) => /(?:[.·_] ?){5}|…{2}/.test(text);

/** Joins lines. A word that the typesetter broke would otherwise never be found; a code keeps its hyphen. */
export function joinLines(lines: string[], separator: string): string {
  const joined = lines
    .join("\n")
    .replace(/(?<=\p{Ll}{2})[-‐]\n(?=\p{Ll}{2})|(?<=\p{L})\u00ad\n(?=\p{L})/gu, "")
    .replaceAll("\u00ad\n", "-\n");
  if (separator === "\n") return joined;
  return joined
    .replace(/(?<=[\p{L}\d]-)\n/gu, "")
    .replace(/(?<=\d)\n(?=\d)/g, "  ")
    .replaceAll("\n", separator);
}
