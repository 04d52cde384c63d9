import { fold, normalized } from "../core/text.js";

const LONGEST_WORD = 48;

const COMPOUND = /[\p{L}\p{M}\p{N}]+(?:[-./_,·‐‑–×^][\p{L}\p{M}\p{N}]+)*/gu;
const JOINER = /[-./_,·‐‑–×^]/;
const SUPERSCRIPT_OF_NUMBER = /(?<=\d)(?=[⁰¹²³⁴-⁹⁻])/g;
const FRACTION_OF_NUMBER = /(?<=\d)(?=[¼-¾⅐-⅞])/g;
const TIMES_SIGN = /(?<=\d) ?[xX×*] ?(?=\d)/g;
/** Not inside `kW`, `mA` or `PDFs`. */
const CAMEL_HUMP = /(?<=\p{Ll}{2})(?=\p{Lu})|(?<=[\p{L}\d])(?=\p{Lu}\p{Ll}{2})/u;
/** `DN 50` and `10 µm`, which others write with no space. */
const SPACED_CODE = /\b(?:[A-Z]{1,3} \d{1,8}|\d{1,8} (?:[umck]?m|[km]?[VAW]|N|Nm|Hz|bar|kg|kN|[kM]Pa|rpm|ms))\b/g;

/** One spelling for what keyboards and typesetters write in several ways. Case is kept, to find the humps. */
function respelled(text: string): string {
  // Normalising would make 106 of 10⁶, and 11/2 of 1½.
  const kept = text.replace(SUPERSCRIPT_OF_NUMBER, "^").replace(FRACTION_OF_NUMBER, " ");
  return normalized(kept, "NFKC")
    .replace(/μ(?=[A-Za-z])/g, "u")
    .replace(/(?<=\p{L})\^(?=\d)/gu, "")
    .replace(TIMES_SIGN, "×");
}

/** `P-101` is also `P101`. A size keeps its sign and a power its own, so neither is another number. */
const joined = (compound: string) =>
  compound
    .replaceAll("×", "x")
    .replace(/(?<=\d)\^/g, "e")
    .split(JOINER)
    .join("");

function tokensOfCompound(compound: string): string[] {
  const parts = compound.split(JOINER);
  const tokens = [...parts];
  for (const part of parts) {
    const humps = /.\p{Lu}/u.test(part) ? part.split(CAMEL_HUMP) : [];
    if (humps.length > 1) tokens.push(...humps);
    // A 6205ZZ is a 6205.
    const series = /^(\d{3,})\p{L}+$/u.exec(part)?.[1];
    if (series) tokens.push(series);
  }
  if (parts.length > 1 && /[\d_]/.test(compound)) tokens.push(joined(compound));
  return tokens;
}

/** The folded words of a text. A code counts whole and by its parts, so that its spellings find each other. */
export function tokensOf(text: string): string[] {
  const spelled = respelled(text);
  const tokens: string[] = [];
  const add = (token: string) => token.length <= LONGEST_WORD && tokens.push(fold(token));
  for (const compound of spelled.match(COMPOUND) ?? []) {
    const isPlainWord = /^[A-Za-z][a-z]*$/.test(compound);
    if (isPlainWord || (compound.length > LONGEST_WORD && !JOINER.test(compound))) add(compound);
    else for (const token of tokensOfCompound(compound)) add(token);
  }
  for (const code of spelled.match(SPACED_CODE) ?? []) add(code.replace(" ", ""));
  return tokens.filter(Boolean);
}
