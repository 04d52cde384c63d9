import { sql } from "kysely";
import { z } from "zod";
import { quantityValue } from "../../../core/decimal.js";
import { at } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { line, price, quantity } from "../../../core/inputs.js";
import { filled, isObject, keysOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, Supply } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { find, recordId } from "../../search/find.js";

/** The list is replaced whole, so an entry as `get_*` shows it is taken back too. */
const asShown = (entry: unknown) => {
  if (!isObject(entry) || !("id" in entry)) return entry;
  const { id, name, ...rest } = entry;
  return { constructeurId: id, ...rest };
};

export const constructeursInput = z
  .array(
    z.preprocess(
      asShown,
      z.union([
        recordId,
        z.strictObject({
          constructeurId: recordId,
          reference: line().optional(),
          role: z.enum(["maker", "supplier"]).nullable().optional(),
          prix: price.nullable().optional(),
          packSize: quantity.nullable().optional(),
          leadTimeDays: z.int().min(0).max(9999).nullable().optional(),
        }),
      ]),
    ),
  )
  .max(100);

export const supplyKey = ({ constructeurId, reference }: Pick<Supply, "constructeurId" | "reference">) =>
  `${constructeurId} ${fold(reference ?? "")}`;

export const TERMS = ["role", "prix", "packSize", "leadTimeDays"] as const;

/** For a diff or a conflict. */
export const shownTerm = (column: string, value: unknown) =>
  column === "packSize" && typeof value === "string" ? quantityValue(value) : value;

export const supplyView = (
  { constructeurId, reference, role, prix, packSize, leadTimeDays }: Supply,
  known: Entities,
) => ({
  ...known.brief(constructeurId),
  reference,
  ...filled({ role, prix, packSize: packSize && quantityValue(packSize), leadTimeDays }),
});

/** Of one part's entries, in their order. */
export const usualSupply = (supplies: Supply[]) => supplies.find(({ role }) => role !== "maker") ?? supplies[0];

const precedenceOf = (entry: string) =>
  sql`(coalesce(${sql.id(entry)}.role, '') = 'maker', ${sql.id(entry)}.rank, ${sql.id(entry)}.id)`;

/** The same in SQL, for the row called `entry`. PostgreSQL makes a join of this, and not a query for each row. */
export const isUsualSupply = (entry: string) => sql`not exists (
  select 1 from supplies as rival
  where rival."tenantId" = ${sql.id(entry)}."tenantId" and rival."ownerId" = ${sql.id(entry)}."ownerId"
    and ${precedenceOf("rival")} < ${precedenceOf(entry)})`;

type Wanted = Omit<Supply, "id" | "ownerId" | "rank">;

const NO_TERMS = { role: null, prix: null, packSize: null, leadTimeDays: null };

/** What an entry leaves out is kept. As released, `{constructeurId}` with nothing else clears the reference. */
async function wantedBy(
  reader: Reader,
  entry: z.output<typeof constructeursInput>[number],
  existing: Supply[],
): Promise<Wanted[]> {
  const { constructeurId: text, reference, ...terms } = typeof entry === "string" ? { constructeurId: entry } : entry;
  const { id: constructeurId } = await find(reader, "constructeur", text);
  const given = Object.entries(terms).flatMap(([term, value]) =>
    value === undefined ? [] : [[term, value === "" ? null : value]],
  );
  const withTerms = (
    { role, prix, packSize, leadTimeDays }: Pick<Supply, keyof typeof NO_TERMS>,
    own: string | null,
  ): Wanted => ({
    constructeurId,
    reference: own,
    ...{ role, prix, packSize, leadTimeDays },
    ...Object.fromEntries(given),
  });

  const known = existing.filter((supply) => supply.constructeurId === constructeurId);
  const keepsReferences = reference === undefined && (typeof entry === "string" || given.length > 0);
  if (keepsReferences && known.length > 0) return known.map((supply) => withTerms(supply, supply.reference));
  const same = known.find((supply) => fold(supply.reference ?? "") === fold(reference ?? ""));
  return [withTerms(same ?? known[0] ?? NO_TERMS, reference || null)];
}

/** Replaces an item's list, and gives the item as it then is. */
export async function setSupplies(
  work: UnitOfWork,
  item: Entity,
  given: z.output<typeof constructeursInput>,
): Promise<Entity> {
  const existing = await work.owned("supplies", [item.id]);
  const wanted = new Map<string, Wanted>();
  for (const [index, entry] of given.entries()) {
    for (const supply of await at(`constructeurs[${index}]`, () => wantedBy(work, entry, existing)))
      wanted.set(supplyKey(supply), supply);
  }

  const stale = existing.filter((supply) => !wanted.has(supplyKey(supply)));
  let hasChanged = stale.length > 0;
  await work.remove("supplies", stale);
  for (const [rank, [key, supply]] of [...wanted].entries()) {
    const row = existing.find((known) => supplyKey(known) === key);
    if (row?.rank === rank && keysOf(supply).every((column) => row[column] === supply[column])) continue;
    hasChanged = true;
    if (row) await work.update("supplies", row, { ...supply, rank });
    else await work.insert("supplies", { ...supply, id: newId("sup"), ownerId: item.id, rank });
  }
  if (hasChanged) await work.touch([item]);
  return work.editOf("entities", item.id)?.after ?? item;
}
