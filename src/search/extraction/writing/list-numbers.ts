const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_ROMAN = 3999;

export function inRoman(number: number): string {
  if (number < 1 || number > LARGEST_ROMAN) return String(number);
  let rest = number;
  let text = "";
  for (const [letters, worth] of ROMAN) {
    text += letters.repeat(Math.floor(rest / worth));
    rest %= worth;
  }
  return text;
}

const letterAt = (number: number) => String.fromCharCode(97 + ((number - 1) % 26));

/** As Word counts: z, aa, bb. */
export const inRepeatedLetters = (number: number) =>
  number < 1 || number > 780 ? String(number) : letterAt(number).repeat(Math.ceil(number / 26));

/** As a browser counts: z, aa, ab. */
export const inLetters = (number: number): string =>
  number < 1 ? String(number) : (number > 26 ? inLetters(Math.floor((number - 1) / 26)) : "") + letterAt(number);
