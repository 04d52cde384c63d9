import { z } from "zod";
import { invalid, ToolError } from "../../core/errors.js";
import { looksLikeId } from "../../core/ids.js";
import { name } from "../../core/inputs.js";
import { listed, SHOWN } from "../../core/lists.js";
import { clip, didYouMean, fold } from "../../core/text.js";
import type { Entity, Kind } from "../../store/inventory-tables.js";
import type { EntityOf } from "../kernel/kinds.js";
import { ALL_KINDS, isItem, isOfKind, KINDS, mention, nounOf } from "../kernel/kinds.js";
import { countOf, type Reader } from "../kernel/reader.js";
import { searchEntries } from "./search.js";

/** An argument that names a record: its id, its reference, its name or a supplier's reference. */
export const recordId = name;

/** The pair of arguments that names a record of one of several kinds. */
export const entityInput = <const K extends readonly [Kind, ...Kind[]]>(kinds: K) => ({
  entityType: z.enum(kinds).optional(),
  entityId: recordId,
});

export const optionalEntityInput = <const K extends readonly [Kind, ...Kind[]]>(kinds: K) => ({
  ...entityInput(kinds),
  entityId: recordId.optional(),
});

interface Wanted<K extends Kind = Kind> {
  argument: string;
  kinds: readonly K[];
  /** For a model type, whose name is unique only within its category. */
  category?: Kind;
}

async function byText(
  reader: Reader,
  text: string,
  { kinds, category }: Wanted,
): Promise<{ matches: Entity[]; total: number }> {
  const key = fold(text);
  const ofKind = (entities: Entity[]) => entities.filter(({ kind }) => kinds.includes(kind));
  const whole = (matches: Entity[]) => ({ matches, total: matches.length });

  const byReference = kinds.some(isItem) ? ofKind(await reader.rows("entities", "referenceKey", [key])) : [];
  if (byReference.length > 0) return whole(byReference);

  const named = reader.from("entities").where("kind", "in", kinds).where("nameKey", "=", key);
  const byName = await named.orderBy("id").limit(SHOWN).execute();
  const inCategory = byName.filter((entity) => entity.category === category);
  if (inCategory.length > 0) return whole(inCategory);
  if (byName.length > 0)
    return { matches: byName, total: byName.length < SHOWN ? byName.length : await countOf(named) };

  const supplies = await reader.rows("supplies", "referenceKey", [key]);
  return whole(
    ofKind(
      await reader.rows(
        "entities",
        "id",
        supplies.map(({ ownerId }) => ownerId),
      ),
    ),
  );
}

/** What the caller most likely meant: a record of another kind, or one with a similar name. */
async function advice(reader: Reader, text: string, wanted: Wanted): Promise<string> {
  const [other] = looksLikeId(text)
    ? await reader.rows("entities", "id", [text])
    : (await byText(reader, text, { ...wanted, kinds: ALL_KINDS })).matches;
  if (other) return ` That is ${mention(other)}, and a ${wanted.kinds.map(nounOf).join(" or ")} is expected.`;
  if (looksLikeId(text)) return " It may have been deleted: get_entity_history tells.";
  const near = (await searchEntries(reader, text, wanted.kinds)).entries.slice(0, 5);
  return (
    didYouMean(near.map((entry) => mention({ ...entry, id: entry.entityId }))) ||
    " Try search_inventory, or get_activity_log if it was deleted."
  );
}

async function notFound(reader: Reader, text: string, wanted: Wanted): Promise<ToolError> {
  const { argument, kinds } = wanted;
  const label = kinds.length === 1 && kinds[0] ? KINDS[kinds[0]].label : kinds.every(isItem) ? "Item" : "Record";
  return new ToolError(
    "NOT_FOUND",
    `${label} not found: ${clip(text, 200)} (${argument}).${await advice(reader, text, wanted)}`,
  );
}

async function resolve<K extends Kind>(reader: Reader, text: string, wanted: Wanted<K>): Promise<EntityOf<K>> {
  const [entity] = looksLikeId(text) ? await reader.rows("entities", "id", [text]) : [];
  if (entity && isOfKind(entity, wanted.kinds)) return entity;
  const { matches, total } = await byText(reader, text, wanted);
  const [match, other] = matches;
  if (other) {
    throw invalid(
      `${wanted.argument} "${text}" matches ${total} records. Give the id of one: ${listed(matches.map(mention), total)}`,
    );
  }
  if (match && isOfKind(match, wanted.kinds)) return match;
  throw await notFound(reader, text, wanted);
}

export const find = <K extends Kind>(reader: Reader, kind: K, text: string, argument = KINDS[kind].idArgument) =>
  resolve(reader, text, { argument, kinds: [kind] });

export const findAmong = <K extends Kind>(reader: Reader, kinds: readonly K[], text: string, argument: string) =>
  resolve(reader, text, { argument, kinds });

export const findEntity = <K extends Kind>(
  reader: Reader,
  kinds: readonly K[],
  args: { entityType?: K; entityId: string },
) => findAmong(reader, args.entityType ? [args.entityType] : kinds, args.entityId, "entityId");

/** Undefined when the call names no record. */
export async function findOptionalEntity(
  reader: Reader,
  kinds: readonly Kind[],
  { entityType, entityId }: { entityType?: Kind; entityId?: string },
) {
  if (entityType && !entityId) throw invalid("entityId is required with entityType");
  return entityId ? findEntity(reader, kinds, { entityType, entityId }) : undefined;
}

export async function findModelType(reader: Reader, category: Kind, text: string): Promise<Entity> {
  const modelType = await resolve(reader, text, { argument: "modelTypeId", kinds: ["model_type"], category });
  if (modelType.category === category) return modelType;
  throw invalid(
    `modelTypeId: ${mention(modelType)} is for a ${modelType.category}, and one for a ${category} is expected`,
  );
}

/** A delete never goes by name: a name can come to mean another record between a look-up and the call. */
export async function findById(reader: Reader, kind: Kind, text: string): Promise<Entity> {
  const entity = await find(reader, kind, text);
  if (entity.id === text) return entity;
  throw invalid(`${KINDS[kind].idArgument} must be an id to delete. "${text}" is ${mention(entity)}`);
}
