// Rows with one name and no reference are one record, unless something else in them says that they are two things.
import { looksLikeId } from "../../../core/ids.js";
import { LONGEST_LINE } from "../../../core/inputs.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { clip, fold, quote } from "../../../core/text.js";
import type { Supply } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, mention } from "../../kernel/kinds.js";
import { listsItems } from "../../sheets/fields.js";
import type { SheetRow } from "../../sheets/rows.js";
import { differencesLeftOut } from "./agreeing.js";
import type { Planned } from "./merging.js";
import { recordsNamed } from "./names.js";
import type { Planning } from "./planning.js";

/** Columns about where or when a part is used or was bought, and not about what it is. */
const ABOUT_A_USE =
  /\b(lots?|batch\w*|serial|serie|date\w*|expir\w*|peremption|dluo|notes?|comment\w*|remar\w*|observation\w*|usage|used?|utilisation|fonction|function|purpose|step|etape|designators?|reperes?|positions?|where|links?|liens?|urls?|status|statut|etat|order\w*|commande\w*)\b/;

const describesIt = (column: string) => !ABOUT_A_USE.test(fold(column));

/** With its custom fields among the columns that are left out, since they tell things apart as well. */
const withAllCells = (row: SheetRow): SheetRow => ({
  ...row,
  leftOut: { ...row.leftOut, ...Object.fromEntries((row.custom ?? []).map(({ name, value }) => [name, value])) },
});

const identityOf = ({ name = "", supplies = [] }: SheetRow) =>
  [name, ...supplies.flatMap(({ reference }) => reference ?? [])].map(fold).join("\n");

/** Gives each of two such things a name of its own, made with the cells that tell them apart. */
export async function tellNamesakesApart<Row extends SheetRow>(planning: Planning, rows: Row[]): Promise<Row[]> {
  if (!listsItems(planning.to.as)) return rows;
  const unreferenced = rows.filter(
    ({ id, reference, name, type }) => name && !reference && !looksLikeId(id ?? "") && type !== "machine",
  );
  const placeOf = ({ site, places }: SheetRow) => (planning.to.as === "machines" ? `${site} ${places}` : "");
  const groups = [...groupBy(unreferenced, (row) => `${placeOf(row)}\n${identityOf(row)}`).values()].filter(
    ({ length }) => length > 1,
  );
  const stored = await recordsNamed(
    planning.work,
    ITEM_KINDS,
    groups.map(([first]) => first?.name ?? ""),
  );
  const storedNames = new Set(stored.map(({ name }) => fold(name)));
  const renamed = new Map<SheetRow, Row>();

  for (const group of groups) {
    const whole = group.map(withAllCells);
    const counts = (column: string) => planning.to.as === "machines" || describesIt(column);
    const columns = differencesLeftOut(whole).filter(counts);
    const [first] = group;
    if (!first || columns.length === 0) continue;
    const [numbers, differing] = [listed(group.map(({ row }) => String(row))), listed(columns.map(quote))];
    if (storedNames.has(fold(first.name ?? ""))) {
      const problem = `is one record's, and rows ${numbers} differ in ${differing}. Give each thing its own reference, or have \`map\` ignore that`;
      for (const row of group) planning.refuse(row, "name", row.name, "ROWS_DISAGREE", problem);
      continue;
    }
    for (const [index, row] of group.entries()) {
      const cells = columns.flatMap((column) => whole[index]?.leftOut?.[column] ?? []);
      renamed.set(row, { ...row, name: clip([row.name, ...cells].join(" ").replace(/\s+/g, " "), LONGEST_LINE - 1) });
    }
    planning.warnings.push(
      `Rows ${numbers} are all ${quote(first.name ?? "")} and differ in ${differing}, so each is a record, with that in its name. For one record, have \`map\` ignore it.`,
    );
  }
  return rows.map((row) => renamed.get(row) ?? row);
}

/** Case is ignored in names, and yet 10 mΩ is not 10 MΩ. */
const prefixesIn = (name: string) =>
  name === name.toUpperCase() ? undefined : name.match(/(?<=\d ?)[mM](?=\p{L})/gu)?.join();

/** Where only a name makes rows one record, says what else in them, or in the stored record, suggests two. */
export function doubtsOfName({ rows, existing, entity, supplies }: Planned, stored: Supply[]): string[] {
  const [first] = rows;
  if (!existing && rows.length === 1) return [];
  if (rows.some(({ id, reference }) => reference || looksLikeId(id ?? ""))) return [];
  const remedy = "For another record, give the row a reference.";
  const isNew = ({ constructeurId }: Planned["supplies"][number]) =>
    !stored.some((supply) => supply.constructeurId === constructeurId);
  const doubts: string[] = [];
  if (existing && stored.length > 0 && supplies.length > 0 && supplies.every(isNew))
    doubts.push(
      `Row ${first.row} is taken for ${mention(existing)} by its name, though it names another constructeur. ${remedy}`,
    );

  const firmsOf = ({ supplies = [] }: SheetRow) =>
    supplies.map(({ constructeur }) => fold(constructeur ?? "")).join() || undefined;
  const differences = [
    { what: "their constructeur", values: rows.map(firmsOf) },
    { what: "the case of a unit", values: rows.map(({ name = "" }) => prefixesIn(name)) },
  ];
  for (const { what } of rows.length > 1 ? differences.filter(({ values }) => distinct(values).length > 1) : [])
    doubts.push(
      `Rows ${listed(rows.map(({ row }) => String(row)))} are taken for one record, ${quote(entity.name)}, though they differ in ${what}. ${remedy}`,
    );
  return doubts;
}
