import { hasDigit } from "../../search/words.js";

// Two codes are alike if they are equal, if one starts the other, or if they are one edit apart. They must also have
// the same digits, as "Atelier 1" and "Atelier 12" are two places: so only other characters are ever cut or changed.

const SHORTEST_PREFIX = 3;
const SHORTEST_MISTYPED = 5;

const without = (code: string, position: number) => code.slice(0, position) + code.slice(position + 1);

/** The shorter codes that are like this one. */
function* shorterForms(code: string): Generator<string> {
  for (let end = code.length - 1; end >= SHORTEST_PREFIX && !hasDigit(code.charAt(end)); end--)
    yield code.slice(0, end);
  if (code.length <= SHORTEST_MISTYPED) return;
  for (let position = 0; position < code.length; position++)
    if (!hasDigit(code.charAt(position))) yield without(code, position);
}

/**
 * For each code, the index of the first that is like it: its own, if no earlier one is.
 * Each code is looked up a few times for each of its characters, and never compared with the others.
 */
export function firstAlike(codes: string[]): number[] {
  const indexOf = new Map<string, number>();
  for (const [index, code] of codes.entries()) if (!indexOf.has(code)) indexOf.set(code, index);

  const earliest = new Map(indexOf);
  function note(code: string, alike: number): void {
    if (alike < (earliest.get(code) ?? Infinity)) earliest.set(code, alike);
  }

  for (const [code, index] of indexOf) {
    for (const shorter of shorterForms(code)) {
      const other = indexOf.get(shorter);
      if (other === undefined) continue;
      note(code, other);
      note(shorter, index);
    }
  }

  // Codes that differ by one character are equal without it. Taking one position at a time keeps the index small.
  let longEnough = [...indexOf].filter(([code]) => code.length >= SHORTEST_MISTYPED);
  for (let position = 0; longEnough.length > 1; position++) {
    const firstWith = new Map<string, number>();
    for (const [code, index] of longEnough) {
      if (hasDigit(code.charAt(position))) continue;
      const rest = without(code, position);
      const other = firstWith.get(rest);
      if (other === undefined) firstWith.set(rest, index);
      else note(code, other);
    }
    longEnough = longEnough.filter(([code]) => code.length > position + 1);
  }
  return codes.map((code, index) => earliest.get(code) ?? index);
}
