// Equations in one line, for Word's and for MathML.
import { grouped } from "./inline.js";

const operand = (text: string) => (/^(\p{L}|[\d.,]{1,40}|\([^()]{1,200}\))$/u.test(text) ? text : `(${text})`);

/** The spaces keep 1 and 1/2 from reading as 11/2. */
export const fraction = (top: string, bottom: string) => ` ${operand(top)}/${operand(bottom)} `;

export const root = (of: string, degree = "") =>
  degree === "" || degree === "2" ? `√(${of})` : `(${of})^(1/${degree})`;

export function withScripts(base: string, below: string, above: string): string {
  const isCompound = base.length > 1 && /[-+−/*×⋅ ]/.test(base) && !/[)\]|]$/.test(base);
  return `${isCompound ? `(${base})` : base}${below && `_${grouped(below)}`}${above && `^${grouped(above)}`} `;
}

/** Puts the terms of an equation side by side. The space after a term stays only where two would run together. */
export function inSequence(terms: string[]): string {
  const filled = terms.filter(Boolean);
  const spaced = filled.map((term, index) => {
    const isBareFraction = term.startsWith(" ") && term.endsWith(" ") && term.includes("/");
    // 1/2 and then x is not 1/(2x).
    return isBareFraction && /^ ?[\p{L}\d(√/]/u.test(filled[index + 1] ?? "") ? ` (${term.trim()}) ` : term;
  });
  return spaced.join("").normalize("NFC").replace(/ +/g, " ").trim();
}
