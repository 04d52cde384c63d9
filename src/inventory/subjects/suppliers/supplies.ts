import { z } from "zod";
import { at } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { line } from "../../../core/inputs.js";
import { isObject } from "../../../core/lists.js";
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
      z.union([recordId, z.strictObject({ constructeurId: recordId, reference: line().optional() })]),
    ),
  )
  .max(100);

export const supplyKey = ({ constructeurId, reference }: Pick<Supply, "constructeurId" | "reference">) =>
  `${constructeurId} ${fold(reference ?? "")}`;

export const supplyView = ({ constructeurId, reference }: Supply, known: Entities) => ({
  ...known.brief(constructeurId),
  reference,
});

type Wanted = Pick<Supply, "constructeurId" | "reference">;

/** A constructeur given by name alone keeps the references that it had. */
async function wantedBy(
  reader: Reader,
  entry: z.output<typeof constructeursInput>[number],
  existing: Supply[],
): Promise<Wanted[]> {
  const { id: constructeurId } = await find(
    reader,
    "constructeur",
    typeof entry === "string" ? entry : entry.constructeurId,
  );
  if (typeof entry !== "string") return [{ constructeurId, reference: entry.reference || null }];
  const kept = existing.filter((supply) => supply.constructeurId === constructeurId);
  return (kept.length > 0 ? kept : [{ reference: null }]).map(({ reference }) => ({ constructeurId, reference }));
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
    if (row?.rank === rank && row.reference === supply.reference) continue;
    hasChanged = true;
    if (row) await work.update("supplies", row, { ...supply, rank });
    else await work.insert("supplies", { ...supply, id: newId("sup"), ownerId: item.id, rank });
  }
  if (hasChanged) await work.touch([item]);
  return work.editOf("entities", item.id)?.after ?? item;
}
