import { fold } from "../../../core/text.js";
import { type Column, isMostly } from "./columns.js";
import { keyOf } from "./headers.js";
import { valuesOf } from "./numbers.js";

export const EACH = "each";

/** Each unit's usual spellings, folded and in the singular. */
const SPELLINGS = [
  "each ea u un unit unite pc pce piece no nr st stk",
  "mm",
  "cm",
  "m metre meter",
  "km",
  "ft foot feet",
  "in inch",
  "m2 m²",
  "m3 m³",
  "mg",
  "g gr gramme gram",
  "kg kilo kilogramme kilogram",
  "t tonne",
  "lb",
  "oz",
  "ml",
  "cl",
  "l litre liter lt",
  "gal gallon",
  "box boxe boite bte",
  "roll rouleau rouleaux",
  "pair paire",
  "set jeu jeux",
  "kit",
  "lot",
  "pack paquet",
  "bag sac sachet",
  "carton",
  "tube",
  "bidon",
  "cartridge cartouche",
  "day d j jr jour",
  "week w wk sem semaine",
  "month moi",
  "hour h heure",
];
const UNITS = new Map(
  SPELLINGS.map((list) => list.split(" ")).flatMap((words) => words.map((word) => [word, words[0]])),
);

export const DAYS_IN: Record<string, number> = { day: 1, week: 7, month: 30 };

/** One name for all the spellings of a unit, if it is a usual one. */
export function unitNamed(text: string): string | undefined {
  const word = fold(text)
    .replace(/^\/ ?|\.$/g, "")
    .replace("(s)", "");
  return UNITS.get(word) ?? (word.length > 2 ? UNITS.get(word.replace(/s$/, "")) : undefined);
}

/** As in "Length (m)" and "Délai en semaines". */
export const unitInHeader = (header: string) => unitNamed(/(?<!\p{L})(\p{L}{1,12})\.?[)\]]?$/u.exec(header)?.[1] ?? "");

/** For how many units a header says that its prices are, as in "Price per 100". */
export function lotInHeader(header: string): number | undefined {
  const lot =
    /(?:\/|\b(?:per|par|pour|for|les?|au|x) ?|\((?=\d{2,5} [pu]))\s?(10{1,4}|1[ ,.]000|cent|hundred|mille|thousand)(?![a-z\d.,%]| %)/.exec(
      fold(header).replace(/(?<=\d)(?=pc|u)/, " "),
    )?.[1];
  if (!lot) return undefined;
  return Number(lot.replace(/\D/g, "")) || (["cent", "hundred"].includes(lot) ? 100 : 1000);
}

/** A column that says, row by row, for how many units the price is. */
export const isPriceBasis = ({ header, values }: Column) =>
  /^(per|par|price (unit|per|basis|qty|quantity)|unite prix|prix (pour|par)|base prix)$/.test(keyOf(header)) &&
  values.length > 0 &&
  isMostly(values, (cell) => valuesOf(cell).some((value) => [1, 10, 100, 1000].includes(value)));
