import Big from "big.js";
import { z } from "zod";
import { causeOfNumber, priceText, readDecimal } from "../../../core/decimal.js";
import { at, invalid } from "../../../core/errors.js";
import { exact, line, name } from "../../../core/inputs.js";
import { filled, groupBy, warningsOf } from "../../../core/lists.js";
import { isOneOf } from "../../../store/bulk.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, mention, PART_KINDS } from "../../kernel/kinds.js";
import { touchOwners } from "../../kernel/records.js";
import { writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { find, findAmong, findModelType, recordId } from "../../search/find.js";
import { allMatching } from "../../search/search.js";
import { freeFieldWarning, setValuesOfEach, typedValue } from "../fields/setting.js";
import { fieldsInput, refuseRepeatedFields } from "../fields/tools.js";
import { storedStatus } from "../lifecycle/alternatives.js";
import { structureOf } from "../model-structure.js";
import { followModelType } from "../model-types/sync.js";
import { usualSupply } from "../suppliers/supplies.js";

const MOST_ITEMS = 100_000;
const RECORDS_SHOWN = 20;

const whereInput = z.strictObject({
  type: z.enum(ITEM_KINDS).optional(),
  query: name.optional(),
  constructeurId: recordId.optional(),
  modelTypeId: recordId.optional(),
  ids: z.array(recordId).min(1).max(1000).optional(),
});

const setInput = z.strictObject({
  status: z.enum(["active", "obsolete", "retired"]).optional(),
  unit: line(50).nullable().optional(),
  modelTypeId: recordId.nullable().optional(),
  fields: fieldsInput.optional(),
});

/** Machines are only among them when `type` or `ids` asks. */
async function itemsMatching(
  work: UnitOfWork,
  { type, query, modelTypeId, ids }: z.output<typeof whereInput>,
  constructeurId?: string,
) {
  const anyKind = ids ? ITEM_KINDS : PART_KINDS;
  const kinds = type ? [type] : anyKind;
  let items = work.from("entities").where("kind", "in", kinds);
  if (ids) {
    const named: string[] = [];
    for (const [index, text] of ids.entries())
      named.push((await at(`where.ids[${index}]`, () => findAmong(work, kinds, text, "ids"))).id);
    items = items.where(isOneOf(work.db, "id", named));
  }
  if (query) items = items.where(isOneOf(work.db, "id", (await allMatching(work, query, kinds)).ids));
  if (modelTypeId) {
    const modelType = await (type ? findModelType(work, type, modelTypeId) : find(work, "model_type", modelTypeId));
    items = items.where("modelTypeId", "=", modelType.id);
  }
  if (constructeurId)
    items = items.where(
      "id",
      "in",
      work.from("supplies").clearSelect().select("ownerId").where("constructeurId", "=", constructeurId),
    );
  const found = await items
    .orderBy("sortKey")
    .orderBy("id")
    .limit(MOST_ITEMS + 1)
    .execute();
  if (found.length > MOST_ITEMS)
    throw invalid(`where matches over ${MOST_ITEMS} items. Narrow it`, { code: "TOO_MANY", limit: MOST_ITEMS });
  return found;
}

function repriced(prix: string | null, percent: string, item: Entity): string | undefined {
  if (prix === null) return undefined;
  const places = Math.max(2, prix.split(".")[1]?.length ?? 0);
  const price = new Big(percent).plus(100).times(prix).times("0.01").round(places, Big.roundHalfUp);
  const checked = readDecimal(price.toFixed());
  if (typeof checked === "string") throw invalid(`the price of ${mention(item)} ${checked}`, causeOfNumber(checked));
  return priceText(price);
}

/** A supplier's rise is in its own prices, and in those of the items that are usually bought from it. */
async function changePrices(work: UnitOfWork, items: Entity[], percent: string, constructeurId: string | undefined) {
  const suppliesOf = await work.ownedByEach("supplies", constructeurId ? items.map(({ id }) => id) : []);
  const entriesOf = ({ id }: Entity) => suppliesOf.get(id) ?? [];
  const usual = items.filter(
    (item) => !constructeurId || usualSupply(entriesOf(item))?.constructeurId === constructeurId,
  );
  await work.updateAll(
    "entities",
    usual.map((row) => ({ row, patch: { prix: repriced(row.prix, percent, row) } })),
  );
  const ownPrices = items.flatMap((item) =>
    entriesOf(item)
      .filter((entry) => entry.constructeurId === constructeurId && entry.prix !== null)
      .map((row) => ({ row, patch: { prix: repriced(row.prix, percent, item) } })),
  );
  await work.updateAll("supplies", ownPrices);
  await touchOwners(
    work,
    "supplies",
    ownPrices.filter(({ row, patch }) => patch.prix !== row.prix).map(({ row }) => row),
  );
}

async function setColumns(work: UnitOfWork, items: Entity[], { status, unit, modelTypeId }: z.output<typeof setInput>) {
  const misfit = items.find(({ kind }) => status === (kind === "machine" ? "obsolete" : "retired"));
  if (misfit)
    throw invalid(
      `${mention(misfit)} cannot be ${status}: a part is obsolete, and a machine retired. Narrow where with type`,
    );
  const machine = items.find(({ kind }) => kind === "machine");
  if (machine && (unit || modelTypeId))
    throw invalid(`${mention(machine)} can have no unit and no model type. Narrow where with type`);

  const warnings: string[][] = [];
  for (const [kind, some] of groupBy(items, (item) => item.kind)) {
    const typeId = modelTypeId ? (await findModelType(work, kind, modelTypeId)).id : modelTypeId;
    const patch = { status: storedStatus(status), unit: unit === "" ? null : unit, modelTypeId: typeId };
    await work.updateAll(
      "entities",
      some.map((row) => ({ row, patch })),
    );
    const retyped = some.filter((item) => typeId !== undefined && item.modelTypeId !== typeId);
    warnings.push(
      await followModelType(
        work,
        await work.rows(
          "entities",
          "id",
          retyped.map(({ id }) => id),
        ),
      ),
    );
  }
  return warnings.flat();
}

async function setFields(work: UnitOfWork, ids: string[], fields: z.output<typeof fieldsInput>): Promise<string[]> {
  const items = await work.rows("entities", "id", ids);
  const modelTypes = await work.entities(items.map(({ modelTypeId }) => modelTypeId));
  const warnings = new Set<string>();
  for (const [modelTypeId, some] of groupBy(items, (item) => item.modelTypeId)) {
    const { customFields } = structureOf(modelTypes.get(modelTypeId ?? ""));
    const values = fields.map((field) => typedValue(field.name, field.value, customFields));
    for (const { fieldId, name } of values)
      if (fieldId === null) warnings.add(freeFieldWarning(work, name, customFields));
    await setValuesOfEach(
      work,
      some.map(({ id }) => ({ ownerId: id, values })),
    );
  }
  return [...warnings];
}

export const updateItems = writeTool({
  name: "update_items",
  description:
    "Changes all the items that match where, as one change; machines only if type or ids names them. pricePercent 4 raises prices by 4%. With where.constructeurId it changes that supplier's own price, and the item's only where that is its usual supplier. Try dryRun first.",
  input: z.strictObject({
    where: whereInput,
    set: setInput.optional(),
    pricePercent: exact(z.number().gt(-100)).optional(),
    dryRun: z.boolean().optional(),
  }),
  isDryRun: ({ dryRun = false }) => dryRun,
  async run({ where, set = {}, pricePercent }, work) {
    if (Object.keys(filled(where)).length === 0)
      throw invalid(
        "where is empty, and would match everything. Give at least one of type, query, constructeurId, modelTypeId and ids",
        { code: "NOTHING_CHOSEN" },
      );
    const constructeurId = where.constructeurId && (await find(work, "constructeur", where.constructeurId)).id;
    const items = await itemsMatching(work, where, constructeurId);
    if (pricePercent === undefined && Object.values(set).every((given) => given === undefined))
      throw invalid("give set or pricePercent", { code: "NOTHING_ASKED" });
    if (set.fields) refuseRepeatedFields(set.fields);

    if (pricePercent !== undefined) await changePrices(work, items, pricePercent, constructeurId);
    const freed = await setColumns(work, items, set);
    const free = set.fields
      ? await setFields(
          work,
          items.map(({ id }) => id),
          set.fields,
        )
      : [];
    const none =
      items.length === 0
        ? [
            "Nothing matches where, so nothing was changed. query takes whole words, with no typo: try search_inventory.",
          ]
        : [];
    return { matched: items.length, ...warningsOf([...none, ...free, ...freed]) };
  },
  idsOf: () => [],
  inBatch: ({ matched }) => ({ matched }),
  summarises: RECORDS_SHOWN,
});
