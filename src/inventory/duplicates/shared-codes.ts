import { clip } from "../../core/text.js";
import type { Likeness } from "./listing.js";
import type { Code, Profile } from "./profiles.js";
import { hasDigit } from "./spelling.js";
import { spanSpelling } from "./terms.js";

export interface SharedCode extends Likeness {
  /** Someone entered it as a reference, where a code in two names may only say what both parts fit. */
  isReference: boolean;
}

/** A long code with letters and digits is seldom shared by chance. */
function distinctness({ text }: Code): number {
  const length = text.length - (/\D/.test(text) ? 0 : 1);
  return Math.min(1, 0.3 + 0.14 * (length - 2));
}

const rarity = ({ holders }: Code) => Math.min(1, (2 / holders) ** 0.6);

type Offer = (score: number, isReference: boolean, why: string, code: string) => void;

function offerReferences(a: Profile, b: Profile, offer: Offer): void {
  for (const { code, supply, written } of a.references) {
    for (const theirs of b.references) {
      if (theirs.code !== code) continue;
      if (supply && supply.constructeurId === theirs.supply?.constructeurId) {
        offer(rarity(code), true, `Same reference at ${clip(supply.constructeur, 40)}`, written);
      } else {
        const isSupplied = Boolean(supply ?? theirs.supply);
        offer((isSupplied ? 0.9 : 0.7) * distinctness(code) * rarity(code), isSupplied, "Same reference", written);
      }
    }
  }
}

/** LC1D09 and LC1D09BD: one may be the other written short. */
const extendsWithLetters = (long: string, short: string) =>
  long.length > short.length && long.startsWith(short) && !hasDigit(long[short.length] ?? "");

function offerCodesWrittenIn(other: Profile, { references, codes }: Profile, offer: Offer): void {
  for (const { code, written, supply } of references) {
    if (code.text.length < (supply ? 4 : 6) || !spanSpelling(other.name, code.text)) continue;
    const isReference = supply !== undefined && !codes.some((inName) => inName.code === code);
    offer(
      0.95 * distinctness(code) * rarity(code),
      isReference,
      "The reference of one is in the other's name",
      written,
    );
  }
  for (const { code } of codes) {
    const offerAs = (trust: number, why: string) =>
      offer(trust * distinctness(code) * rarity(code), false, why, code.text.toUpperCase());
    if (spanSpelling(other.name, code.text)) offerAs(0.9, "Same code in both names");
    else if (other.codes.some((theirs) => extendsWithLetters(theirs.code.text, code.text)))
      offerAs(0.6, "The codes in both names begin alike");
    else if (code.text.length >= 5 && other.name.joined.includes(code.text))
      offerAs(0.45, "A code in one name is part of one in the other");
    else if (other.details && spanSpelling(other.details, code.text))
      offerAs(0.55, "A code in one name is in the other's description");
  }
}

/** The most telling reference or model number that two parts have in common. */
export function sharedCode(a: Profile, b: Profile): SharedCode | undefined {
  let best: SharedCode | undefined;
  const offer: Offer = (score, isReference, why, code) => {
    if (score > (best?.score ?? 0)) best = { score, isReference, why: `${why}: ${clip(code, 40)}` };
  };
  offerReferences(a, b, offer);
  offerCodesWrittenIn(a, b, offer);
  offerCodesWrittenIn(b, a, offer);
  return best;
}
