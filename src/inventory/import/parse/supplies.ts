import { distinct } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { textOf } from "../../sheets/grid.js";
import type { RowSupply } from "../../sheets/rows.js";
import { type Column, columnsFor, shown, type Table } from "./columns.js";
import { fieldSpelledBy, keyOf, MAKER, SELLER } from "./headers.js";

const PLURAL =
  /\b(supplier|vendor|fournisseur|manufacturer|fabricant|maker|constructeur|distribut(o|eu)r|brand|marque)\(?s\b/;
/** What follows a comma within one company's name. */
const REST_OF_NAME =
  /^(inc|incorporated|ltd|limited|llc|llp|lp|plc|co|corp|gmbh|ag|kg|sa|sas|sarl|eurl|spa|srl|sl|bv|nv|ab|as|oy|pty|jr|cie)( (ltd|inc|kg))?$|^(&|(et|and|fils|freres|pere|sons?)\b)|(&|\bet|\band) (cie|co|fils|sons?|freres|associes|company)$/;

/** Settles which constructeur each column of references and terms is about. */
export function pairColumns(table: Table): void {
  const constructeurs = columnsFor(table, "constructeur");
  // Our own header "constructeur" is anyone: the first of the numbered sets.
  const own = constructeurs.find(({ header }) => header === "constructeur");
  const hasSeller = constructeurs.some(({ pair }) => pair === "seller");
  if (own && !hasSeller) own.pair = "seller";

  const pairs = constructeurs.map(({ pair }) => pair);
  const isAlone = ({ pair }: Column) => !pairs.includes(pair) && !table.isExport;
  // A reference whose own kind of constructeur has no column goes with the one that lacks a reference.
  const references = columnsFor(table, "supplierReference");
  for (const column of references.filter(isAlone))
    column.pair = pairs.find((pair) => !references.some((other) => other.pair === pair)) ?? column.pair;
  for (const column of columnsFor(table, "supplierRole", "supplierPrix", "packSize", "leadTimeDays").filter(isAlone))
    if (column.pair === "seller" && fieldSpelledBy(column.header)) column.pair = pairs[0] ?? column.pair;
}

export function roleNamed(text: string): RowSupply["role"] {
  if (MAKER.test(keyOf(text))) return "maker";
  return SELLER.test(keyOf(text)) ? "supplier" : undefined;
}

/** By pair, where the headers name both a maker and a supplier. */
function rolesOf(table: Table): Map<string, RowSupply["role"]> {
  if (table.isExport || columnsFor(table, "supplierRole").length > 0) return new Map();
  const roles = new Map(columnsFor(table, "constructeur").map(({ pair, header }) => [pair, roleNamed(header)]));
  return distinct(roles.values()).length > 1 ? roles : new Map();
}

function namesIn(text: string): string[] {
  const names: string[] = [];
  for (const part of text.split(/(?=[,;|])/)) {
    const name = part.replace(/^[,;|]/, "").trim();
    const continues = part.startsWith(",") && REST_OF_NAME.test(fold(name).replaceAll(".", ""));
    if (continues && names.length > 0) names.push(names.pop() + part);
    else if (name) names.push(name);
  }
  return names.map((name) => name.trim());
}

/** Takes a cell for a list where the header is plural, or where each of its names is also alone in a cell. */
function splitterOf(column: Column, { warn }: Table) {
  const isPlural = PLURAL.test(fold(column.header));
  let alone: Set<string> | undefined;
  let hasWarned = false;
  return (supply: RowSupply): RowSupply[] => {
    const { constructeur: text, reference, role } = supply;
    if (!text || !/[,;|]/.test(text)) return [supply];
    const names = namesIn(text);
    alone ??= new Set(distinct(column.values).map((cell) => fold(textOf(cell))));
    if (names.length < 2 || !(isPlural || names.every((name) => alone?.has(fold(name))))) return [supply];
    if (!hasWarned)
      warn(
        `Column ${shown(column)}: a cell such as ${quote(text)} is read as several constructeurs. What is given once goes with the first.`,
      );
    hasWarned = true;
    const references = reference?.split(/[,;|]/).map((one) => one.trim()) ?? [];
    return names.map((constructeur, index) => ({
      ...(index === 0 ? supply : role && { role }),
      constructeur,
      ...(references.length === names.length && references[index] && { reference: references[index] }),
    }));
  };
}

const numberOf = (pair: string) => Number(/\d{1,3}$/.exec(pair)?.[0] ?? 1);

/** Makes a row's entries from its cells, which come by pair. */
export function suppliesMaker(table: Table) {
  const roles = rolesOf(table);
  const splittable = table.isExport ? [] : columnsFor(table, "constructeur");
  const splitters = new Map(splittable.map((column) => [column.pair, splitterOf(column, table)]));
  const orderOf = (pair: string) => (table.isExport ? numberOf(pair) : Number(roles.get(pair) !== "maker"));
  const isOrdered = table.isExport || roles.size > 0;

  return (byPair: Map<string, RowSupply>): RowSupply[] => {
    const entries = [...byPair];
    if (isOrdered && entries.length > 1) entries.sort(([a], [b]) => orderOf(a) - orderOf(b));
    const supplies: RowSupply[] = [];
    for (const [pair, supply] of entries) {
      const role = roles.get(pair);
      if (role && supply.constructeur) supply.role = role;
      if (table.isExport) supply.number = numberOf(pair);
      supplies.push(...(splitters.get(pair)?.(supply) ?? [supply]));
    }
    // A spread leaves the list no spare room, which counts over many rows.
    return [...supplies];
  };
}
