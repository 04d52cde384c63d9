import { wordsOf } from "../../../core/text.js";
import {
  FIELDS,
  hasField,
  isPaired,
  listsItems,
  type PlainField,
  type SheetField,
  type Subject,
} from "../../sheets/fields.js";
import { FAMILIES, MACHINE_CODES, MACHINE_DETAILS, STOREROOMS, USUAL } from "./usual-headers.js";

const SMALL_WORDS = new Set(["de", "du", "d", "des", "la", "le", "l", "en", "of", "the", "in", "s"]);
export const MAKER = /\b(manufacturer|fabricant|maker|mfr|mfg|mpn|constructeur|marque|brand|make|fab)\b/;
export const SELLER = /\b(supplier|fournisseur|fourn|frn|vendor|distributor|distributeur|spn)\b/;
const MONEY = /\b(prix|price|cost|cout|tarif)\b/;
const CODE = /\bref|\b(part (number|no|num)|pn|p n|sku|code article|item (number|no))\b|\bpart$/;
/** Words that make a column about something else than its field: a total, another record, a date. */
const OTHERWISE = [
  /\b(total|max|order|reorder|reappro|commande|reserv\w|pack)/,
  /\b(extended|ext|sum|subtotal|montant|valeur|value|ttc|vente|sale|selling)\b/,
  /\b(parent|category|categorie|famille|id|type|code|designator|des|non|status|statut)\b/,
  /\b(date|lead|delai|weight|poid|mass)\b/,
  /\b(web|url|link|lien|file|fichier|image|contact|phone|email|address|adresse)\b/,
];

/** Longer text is a sentence, not one of the usual headers. */
const LONGEST_USUAL = 80;
const MOST_LOOSE_WORDS = 5;

export function keyOf(header: string): string {
  const withoutCamelCase = header.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  const words = wordsOf(withoutCamelCase).filter((word) => !SMALL_WORDS.has(word));
  const singulars = words.map((word) => word.replace(/(?<=..[^su])s$/, ""));
  return singulars.join(" ");
}

const KNOWN = new Map<string, Meaning>();
// Object.entries forgets the type of the keys.
for (const [field, lists] of Object.entries(USUAL) as [PlainField, string][]) {
  for (const [rank, list] of lists.split("|").entries())
    for (const header of list.split(",")) KNOWN.set(keyOf(header), { field, rank });
}
// As typed in one case, "MODELTYPE" has lost the place where its words meet.
for (const [key, meaning] of [...KNOWN]) KNOWN.set(key.replaceAll(" ", ""), meaning);

const keysIn = (list: string) =>
  new Set(list.split(",").flatMap((header) => [keyOf(header), keyOf(header).replaceAll(" ", "")]));
const [machineCodes, storerooms, families, machineDetails] = [
  keysIn(MACHINE_CODES),
  keysIn(STOREROOMS),
  keysIn(FAMILIES),
  keysIn(MACHINE_DETAILS),
];

export const isStoreroom = (header: string) => storerooms.has(keyOf(header));
export const isFamily = (header: string) => families.has(keyOf(header));

const OWN_NAMES = new Map(
  Object.values(FIELDS)
    .flat()
    .map((field) => [field.toLowerCase(), field]),
);

/** The field that a header spells out as exports do, with a number where a row can have several. */
export function fieldSpelledBy(header: string): PlainField | undefined {
  const [, name = "", number] = /^([a-z]{1,30})( \d{1,3})?$/i.exec(header) ?? [];
  const field = OWN_NAMES.get(name.toLowerCase());
  return field && (!number || isPaired(field) || field === "otherFields") ? field : undefined;
}

/** A header that only holds a usual one, among other words. */
export const LOOSE = 2;

export interface Meaning {
  field: SheetField;
  /** Of several headers for one field, the lowest rank is taken. */
  rank: number;
}

const ONLY_WHOLE: SheetField[] = [
  "id",
  "type",
  "unit",
  "maximum",
  "onOrder",
  "packSize",
  "status",
  "replacedBy",
  "substitutes",
  "position",
  "serialNumber",
  "parent",
];

/** Whether a usual header still means its field with other words beside it. "Unit weight" is no unit. */
const isTelling = ({ field, rank }: Meaning) => !ONLY_WHOLE.includes(field) && (rank === 0 || field === "prix");

/** The usual header that starts or ends the key, the longest first. */
function looseMeaning(key: string): Meaning | undefined {
  const words = key.split(" ");
  if (words.length > MOST_LOOSE_WORDS) return undefined;
  for (let size = words.length - 1; size > 0; size--) {
    const atStart = { part: words.slice(0, size), rest: words.slice(size) };
    const atEnd = { part: words.slice(-size), rest: words.slice(0, -size) };
    for (const { part, rest } of [atStart, atEnd]) {
      const known = KNOWN.get(part.join(" "));
      // A flow rate is no price.
      if (!known || !isTelling(known) || part.join() === "rate") continue;
      // "Minimum cost" and "Stock price" are sums of money.
      if (known.field !== "prix" && MONEY.test(rest.join(" "))) continue;
      if (!OTHERWISE.some((others) => others.test(rest.join(" ")))) return { field: known.field, rank: LOOSE };
    }
  }
  return undefined;
}

function usualMeaning(header: string): Meaning | undefined {
  if (header.length > LONGEST_USUAL || !/\p{L}/u.test(header)) return undefined;
  // "Part #" is a number, and a unit in brackets changes nothing.
  const spelledOut = header.replaceAll("#", " number ");
  const whole = keyOf(spelledOut);
  const key = keyOf(spelledOut.replace(/[([].*[)\]]/, "")).replace(/ \d+$/, "");
  if (MAKER.test(whole) || SELLER.test(whole)) {
    if (CODE.test(whole)) return { field: "supplierReference", rank: 0 };
    if (/^(nom \w+|\w+ name)$/.test(key)) return { field: "constructeur", rank: 0 };
  }
  if (/\btotal/.test(whole) && !/\bstock\b/.test(whole)) return undefined;
  if (/^s ?\/ ?n$/i.test(header)) return { field: "serialNumber", rank: 0 };
  const meaning = KNOWN.get(whole) ?? KNOWN.get(key) ?? looseMeaning(key);
  if (meaning?.rank === LOOSE && /\bmin(i|imum|imale?)?\b/.test(key))
    return ["stock", "quantity", "minimum"].includes(meaning.field) ? { field: "minimum", rank: LOOSE } : undefined;
  return meaning;
}

/** The headers whose field depends on what the table lists. */
function meaningBySubject(header: string, subject: Subject): Meaning | undefined {
  if (header.length > LONGEST_USUAL || !listsItems(subject)) return undefined;
  const key = keyOf(header.replaceAll("#", " number "));
  // A code says which machine better than a name beside it does.
  if (machineCodes.has(key) && subject === "bom") return { field: "machine", rank: -0.5 };
  if (machineCodes.has(key) && subject === "machines") return { field: "reference", rank: 0.5 };
  if (storerooms.has(key)) return { field: "site", rank: 1 };
  if (subject !== "machines") return families.has(key) ? { field: "modelType", rank: 1 } : undefined;
  const isDetail = machineDetails.has(key) || families.has(key) || usualMeaning(header)?.field === "serialNumber";
  return isDetail ? { field: `field:${header}`, rank: 1 } : undefined;
}

/** What a header stands for in a table of this subject, by its words alone. */
export function meaningOf(header: string, subject: Subject): Meaning | undefined {
  const custom = /^(?:field|champ)\s*:\s*(\S.*)$/is.exec(header)?.[1];
  if (custom) return listsItems(subject) ? { field: `field:${custom}`, rank: 0 } : undefined;
  const nameplate = /^nameplate\s*:\s*(\S.*)$/is.exec(header)?.[1];
  if (nameplate) return subject === "bom" ? { field: `nameplate:${nameplate}`, rank: 0 } : undefined;
  const spelled = fieldSpelledBy(header);
  if (spelled && hasField(subject, spelled)) return { field: spelled, rank: 0 };
  const special = meaningBySubject(header, subject);
  if (special) return special;
  const meaning = spelled ? { field: spelled, rank: 0 } : usualMeaning(header);
  if (!meaning) return undefined;
  // In a list of sites, "Site" is the name. In a list of parts, a quantity is what is in stock.
  if (`${meaning.field}s` === subject) return { field: "name", rank: meaning.rank + 0.5 };
  if (meaning.field === "quantity" && subject !== "bom" && hasField(subject, "stock"))
    return { field: "stock", rank: meaning.rank + 0.5 };
  return hasField(subject, meaning.field) ? meaning : undefined;
}

/** Tells apart the sets of columns about one constructeur, where a row has several. */
export function pairOf(header: string): string {
  const key = keyOf(header.replace(/(?<!\d)(\d+)\s*$/, " $1"));
  // The first set is numbered 1, or not at all.
  const number = / ([2-9]|[1-9]\d{1,2})$/.exec(key)?.[1] ?? "";
  return (MAKER.test(key) && !/^constructeur \d+$/.test(key) ? "maker" : "seller") + number;
}
