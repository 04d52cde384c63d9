import type { Profile } from "./profiles.js";

const MOST_TERMS = 16;

/** The same for names that differ only by the order of their words, their punctuation or their plurals. */
export const signatureOf = ({ name }: Profile) =>
  name.terms
    .map(({ stem }) => stem.text)
    .sort()
    .join(" ");

/** What a part is filed under. A twin shares some of these, however it is written. */
export function partKeys({ name, codes, references, details }: Profile, signature: string): string[] {
  const keys = [`=${signature}`, `~${name.joined}`];
  for (const { code } of [...references, ...codes]) keys.push(code.text, `#${code.text}`);

  // Where every word and number is common, their combination is not.
  const numbers = name.terms.filter((term) => term.isNumber).map(({ stem }) => stem.text);
  const allNumbers = numbers.sort().join(" ");
  if (numbers.length > 0) keys.push(`+${allNumbers}`, `+${allNumbers} ${name.joined[0]}`);

  name.terms.slice(0, MOST_TERMS).forEach(({ text, stem, isNumber }, at) => {
    keys.push(stem.text);
    // The start of a word outlives most abbreviations and slips.
    if (!isNumber && text.length >= 4) keys.push(`^${text.slice(0, 4)}`);
    const next = name.terms[at + 1];
    if (next) keys.push(text + next.text);
  });

  // A description may give the code that is in the other's name.
  const described = details?.terms.slice(0, MOST_TERMS) ?? [];
  described.forEach(({ text }, at) => {
    if (details?.gaps[at + 1] === "+") keys.push(text + described[at + 1]?.text);
  });
  return keys;
}
