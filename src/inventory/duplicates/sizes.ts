import { SIZE_PREFIXES } from "./glossary.js";
import { isSubsequence } from "./spelling.js";
import type { Phrase } from "./terms.js";

/** A number that says what it measures (24 V, DN40), or the numbers of a dimension in their order (35x52x7). */
export interface Size {
  measure: string;
  values: string[];
}

const MOST_SIZES = 8;

export function sizesOf({ terms, gaps }: Phrase): Size[] {
  const sizes: Size[] = [];
  let dimension: string[] = [];
  for (let at = 0; at < terms.length && sizes.length < MOST_SIZES; at++) {
    const term = terms[at];
    if (!term?.isNumber) continue;
    const [before, after] = [terms[at - 1], terms[at + 1]];
    const value = term.stem.text;
    const goesOn = after?.text === "x" && terms[at + 2]?.isNumber;
    if (goesOn || dimension.length > 0) {
      dimension.push(value);
      if (goesOn) continue;
      sizes.push({ measure: "x", values: dimension.slice() });
      dimension = [];
    } else if (after?.unit && gaps[at] === " " && gaps[at + 2] !== "+") {
      sizes.push({ measure: after.unit, values: [value] });
    } else if (before && gaps[at - 1] === " " && gaps[at + 1] !== "+" && SIZE_PREFIXES.has(before.stem.text)) {
      sizes.push({ measure: `${before.stem.text}…`, values: [value] });
    }
  }
  return sizes.slice();
}

/** M8x20 may be M8x1.25x20 written short. */
const agree = (a: Size, b: Size) =>
  a.measure === b.measure && (isSubsequence(a.values, b.values) || isSubsequence(b.values, a.values));

const isMissingFrom = (sizes: Size[], size: Size) => !sizes.some((other) => agree(size, other));

/** Whether each gives, for one measure, a value that the other does not. */
export function sizesDiffer(a: Size[], b: Size[]): boolean {
  for (const ours of a) {
    for (const theirs of b) {
      if (ours.measure === theirs.measure && isMissingFrom(b, ours) && isMissingFrom(a, theirs)) return true;
    }
  }
  return false;
}
