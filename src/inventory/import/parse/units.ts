import { fold } from "../../../core/text.js";
import { type Cell, textOf } from "../../sheets/grid.js";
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

const lastWordOf = (header: string) => /(?<!\p{L})(\p{L}{1,12})\.?[)\]]?$/u.exec(header)?.[1] ?? "";

/** As in "Length (m)" and "Délai en semaines". */
export const unitInHeader = (header: string) => unitNamed(lastWordOf(header));

/** As it is spelled in "Stock (m)". */
export const unitInBrackets = (header: string) =>
  /[)\]]$/.test(header) && unitInHeader(header) ? lastWordOf(header) : undefined;

const CONTAINERS = ["box", "pack", "bag", "carton", "lot"];

export const isContainer = (unit: string) => CONTAINERS.includes(unitNamed(unit) ?? "");

/** What a header says that its prices are for, as "/km" in "Prix (€/km)" and "/boîte" in "Prix boîte". */
export function priceUnitInHeader(header: string): string | undefined {
  const after = /(?:\/|\b(?:per|par|au|du|la|le) ) ?(\p{L}{1,12}[23]?)\.?[)\]]?$/iu.exec(header)?.[1];
  const unit = after && unitNamed(after) ? after : header.split(" ").find(isContainer);
  return unit && unitNamed(unit) !== EACH ? `/${unit}` : undefined;
}

/** Thousands or cents, where a figure is expected in ones. */
export const givesScale = (text: string) =>
  /(?<![a-z])[km] ?(€|\$|eur|chf|usd)|\b(cents|centimes|pence|milliers|thousands|centaines|hundreds)\b/i.test(text);

/** For how many units a header says that its prices are, as in "Price per 100". */
export function lotInHeader(header: string): number | undefined {
  const lot =
    /(?:\/|\b(?:per|par|pour|for|les?|aux?|x) ?|\((?=\d{2,5} [pu]))\s?(10{1,4}|1[ ,.]000|cent|hundred|mille|thousand)(?![a-z\d.,%]| %)/.exec(
      fold(header).replace(/(?<=\d)(?=pc|u)/, " "),
    )?.[1];
  if (!lot) return undefined;
  return Number(lot.replace(/\D/g, "")) || (["cent", "hundred"].includes(lot) ? 100 : 1000);
}

const isLot = (cell: Cell) => valuesOf(cell).some((value) => [1, 10, 100, 1000].includes(value));

/** A column that says, row by row, for how many units the price is, or for which unit. */
export const isPriceBasis = ({ header, values }: Column) =>
  /^(per|par|price (unit|uom|per|basis|qty|quantity)|unite prix|prix (pour|par)|base prix)$/.test(keyOf(header)) &&
  values.length > 0 &&
  isMostly(values, (cell) => isLot(cell) || /^[CE]$/.test(textOf(cell)) || unitNamed(textOf(cell)));

/** A column that says, row by row, what the lead time is counted in. */
export const isLeadTimeUnit = ({ header }: Column) =>
  /^(unite delai|delai unite|lead time (unit|uom))$/.test(keyOf(header));
