import { wordsOf } from "../../../core/text.js";
import { hasField, listsItems, type PlainField, type SheetField, type Subject } from "../../sheets/fields.js";

/** Folded, in the singular, and without the small words. After "|" come those that give way to a clearer header. */
const USUAL: Partial<Record<PlainField, string>> = {
  id: "id, identifiant",
  type: "type, kind, entity type",
  name: `name, nom, designation, libelle, intitule, denomination, raison sociale, item name, part name, product name,
    component name, nom piece, nom article, nom produit, nom composant
    | article, item, part, piece, component, composant, product, produit, label, title, titre, material, materiel`,
  reference: `reference, ref, part number, part no, part num, partnumber, pn, p n, ipn, sku, item code, part code,
    product code, code article, code piece, code produit, internal reference, reference interne, ref interne,
    numero piece, n piece, no piece, numero article, n article, stock code, stock number, stock no, asset tag
    | code, asset number, asset no, asset id, equipment id, equipment number`,
  description: "description, descriptif, desc | detail",
  prix: `prix, price, unit price, prix unitaire, pu, p u, unit cost, cout unitaire, cost per unit, price per unit,
    prix achat, purchase price | cost, cout, tarif, pmp`,
  unit: "unit, unite, uom, unit measure, unite mesure, part unit, unite stock, stock unit",
  quantity: "quantity, quantite, qty, qte, qt, qnty, quant, qtte | number, nombre, nb, nbre, count, pc",
  stock: `stock, on hand, qoh, stock quantity, quantity stock, qty stock, stock qty, quantite stock, qte stock,
    quantity on hand, qty on hand, on hand quantity, stock level, current stock, stock actuel, stock physique
    | available, disponible, inventory`,
  minimum: `minimum, min, mini, minamount, min amount, min stock, stock min, stock mini, stock minimum, minimum stock,
    min qty, qty min, min quantity, minimum quantity, quantite minimale, quantite minimum, quantite mini, qte min,
    qte mini, reorder point, reorder level, point commande, seuil, stock alerte, stock securite, safety stock`,
  bin: `bin, emplacement, casier, storage location, bin location, stock location, emplacement stock, lieu stockage
    | location, localisation, zone, shelf, etagere, rayon, area`,
  level: "level, niveau, niv, lvl, bom level, indent | depth",
  machine: "machine, equipement, equipment, asset, machine name, nom machine, equipment name, asset name",
  site: "site, usine, plant, site name, nom site | etablissement, facility, atelier",
  modelType: "model type, type modele",
  constructeur: `constructeur, manufacturer, fabricant, maker, mfr, mfg, supplier, fournisseur, vendor, distributor,
    distributeur | marque, brand, make`,
  supplierReference: "mpn, spn, order code, code commande",
  address: "address, adresse | street, rue",
  city: "city, ville, town, commune",
  contact: "contact | responsable, manager",
  email: "email, e mail, mail, courriel, adresse mail, adresse email, adresse e mail, email address, e mail address",
  phone: "phone, telephone, tel, phone number, numero telephone",
  website: "website, web site, site web, site internet | web, url",
};

const SMALL_WORDS = new Set(["de", "du", "d", "des", "la", "le", "l", "en", "of", "the", "in", "s"]);
const MAKER = /\b(manufacturer|fabricant|maker|mfr|mfg|mpn|constructeur|marque|brand|make|fab)\b/;
const SELLER = /\b(supplier|fournisseur|fourn|frn|vendor|distributor|distributeur|spn)\b/;
const CODE = /\bref|\b(part (number|no|num)|pn|p n|sku|code article|item (number|no))\b|\bpart$/;
/** Words that make a column about something else than its field: a total, another record, a date. */
const OTHERWISE = [
  /\b(total|max|order|commande|reserv\w|pack)/,
  /\b(extended|ext|sum|subtotal|montant|valeur|value|ttc|vente|sale|selling|currency|devise)\b/,
  /\b(parent|category|categorie|famille|id|type|code|designator|des|non|status|statut)\b/,
  /\b(date|lead|delai|weight|poid|mass)\b/,
  /\b(web|url|link|lien|file|fichier|image|contact|phone|email|address|adresse)\b/,
];

/** Longer text is a sentence, not one of the usual headers. */
const LONGEST_USUAL = 80;
const MOST_LOOSE_WORDS = 5;

function keyOf(header: string): string {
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
KNOWN.set("supplierreference", { field: "supplierReference", rank: 0 });

/** A header that only holds a usual one, among other words. */
export const LOOSE = 2;

export interface Meaning {
  field: SheetField;
  /** Of several headers for one field, the lowest rank is taken. */
  rank: number;
}

/** Whether a usual header still means its field with other words beside it. "Unit weight" is no unit. */
const isTelling = ({ field, rank }: Meaning) =>
  !["id", "type", "unit"].includes(field) && (rank === 0 || field === "prix");

/** The usual header that starts or ends the key, the longest first. */
function looseMeaning(key: string): Meaning | undefined {
  const words = key.split(" ");
  if (words.length > MOST_LOOSE_WORDS) return undefined;
  for (let size = words.length - 1; size > 0; size--) {
    const atStart = { part: words.slice(0, size), rest: words.slice(size) };
    const atEnd = { part: words.slice(-size), rest: words.slice(0, -size) };
    for (const { part, rest } of [atStart, atEnd]) {
      const known = KNOWN.get(part.join(" "));
      if (!known || !isTelling(known)) continue;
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
  const meaning = KNOWN.get(whole) ?? KNOWN.get(key) ?? looseMeaning(key);
  if (meaning?.rank === LOOSE && /\bmin(i|imum|imale?)?\b/.test(key))
    return ["stock", "quantity", "minimum"].includes(meaning.field) ? { field: "minimum", rank: LOOSE } : undefined;
  return meaning;
}

/** What a header stands for in a table of this subject, by its words alone. */
export function meaningOf(header: string, subject: Subject): Meaning | undefined {
  const custom = /^(?:field|champ)\s*:\s*(\S.*)$/is.exec(header)?.[1];
  if (custom) return listsItems(subject) ? { field: `field:${custom}`, rank: 0 } : undefined;
  const meaning = usualMeaning(header);
  if (!meaning) return undefined;
  // In a list of sites, "Site" is the name. In a list of parts, a quantity is what is in stock.
  if (`${meaning.field}s` === subject) return { field: "name", rank: meaning.rank + 0.5 };
  if (meaning.field === "quantity" && subject !== "bom" && hasField(subject, "stock"))
    return { field: "stock", rank: meaning.rank + 0.5 };
  return hasField(subject, meaning.field) ? meaning : undefined;
}

/** Tells apart the pairs of a constructeur and its reference, where a row has several. */
export function pairOf(header: string): string {
  const key = keyOf(header.replace(/(?<!\d)(\d+)\s*$/, " $1"));
  // The first pair is numbered 1, or not at all.
  const number = / ([2-9]|[1-9]\d+)$/.exec(key)?.[1];
  if (number) return `seller${number}`;
  return MAKER.test(key) && !/^constructeur \d+$/.test(key) ? "maker" : "seller";
}
