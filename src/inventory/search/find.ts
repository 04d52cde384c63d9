import { z } from "zod";
import { because, invalid, ToolError } from "../../core/errors.js";
import { looksLikeId } from "../../core/ids.js";
import { name } from "../../core/inputs.js";
import { listed, SHOWN } from "../../core/lists.js";
import { sortedByName } from "../../core/natural-order.js";
import { clip, didYouMean, fold } from "../../core/text.js";
import type { Entity, Kind } from "../../store/inventory-tables.js";
import type { EntityOf } from "../kernel/kinds.js";
import { ALL_KINDS, isItem, isOfKind, KINDS, mention, nounOf } from "../kernel/kinds.js";
import { countOf, type Reader } from "../kernel/reader.js";
import type { LooseMatches } from "./forgiving.js";
import { bySpelling, byWholeWords, placeOf } from "./forgiving.js";
import { machinesMentionedIn } from "./mentioned-machines.js";
import { searchEntries } from "./search.js";
import { sitesByPath, sitesUnder } from "./sites.js";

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
  isExact?: boolean;
}

interface Matches {
  matches: Entity[];
  total: number;
  /** The text named a record that has been merged into them. */
  isFormer?: boolean;
}

const whole = (matches: Entity[]): Matches => ({ matches, total: matches.length });

async function byName(reader: Reader, key: string, { kinds, category }: Wanted): Promise<Matches> {
  const named = reader.from("entities").where("kind", "in", kinds).where("nameKey", "=", key);
  const matches = await named.orderBy("id").limit(SHOWN).execute();
  const inCategory = matches.filter((entity) => entity.category === category);
  if (inCategory.length > 0) return whole(inCategory);
  if (matches.some(({ parentId }) => parentId !== null)) {
    const withoutNested = await named.where("parentId", "is", null).limit(SHOWN).execute();
    if (withoutNested.some(({ kind }) => kind === "site")) return whole(withoutNested);
  }
  return { matches, total: matches.length < SHOWN ? matches.length : await countOf(named) };
}

/** What a live record is called comes before what a merged one was. */
async function byText(reader: Reader, text: string, wanted: Wanted): Promise<Matches> {
  const key = fold(text);
  const ofKind = (entities: Entity[]) => whole(entities.filter(({ kind }) => wanted.kinds.includes(kind)));
  const ownersOf = async (rows: Promise<{ ownerId: string }[]>) =>
    ofKind(
      await reader.rows(
        "entities",
        "id",
        (await rows).map(({ ownerId }) => ownerId),
      ),
    );
  const keepersBy = async (column: "formerId" | "referenceKey" | "nameKey") => ({
    ...(await ownersOf(reader.rows("aliases", column, [key]))),
    isFormer: true,
  });
  const ways = [
    async () => ofKind(wanted.kinds.some(isItem) ? await reader.rows("entities", "referenceKey", [key]) : []),
    () => byName(reader, key, wanted),
    async () => ofKind(wanted.kinds.includes("site") ? await sitesByPath(reader, text) : []),
    () => keepersBy(looksLikeId(text) ? "formerId" : "referenceKey"),
    () => ownersOf(reader.rows("supplies", "referenceKey", [key])),
    () => keepersBy("nameKey"),
  ];
  for (const way of ways) {
    const found = await way();
    if (found.total > 0) return found;
  }
  return whole([]);
}

const takesWholeWords = ({ kind }: Pick<Entity, "kind">) => kind === "site" || kind === "constructeur";

async function loosely(reader: Reader, text: string, { kinds, category }: Wanted): Promise<LooseMatches> {
  const inCategory = ({ matches, isCapped }: LooseMatches) => ({
    matches: matches.filter((entity) => !category || entity.category === category),
    isCapped,
  });
  const spelled = inCategory(await bySpelling(reader, text, kinds));
  if (spelled.matches.length > 0) return spelled;
  if (reader.isWriting && !kinds.some((kind) => takesWholeWords({ kind }))) return spelled;
  const worded = inCategory(await byWholeWords(reader, text, kinds));
  if (worded.matches.length === 0 && !reader.isWriting && kinds.includes("machine")) {
    const { machines, isSure, isOnlyItsName } = await machinesMentionedIn(reader, text);
    if (isSure && isOnlyItsName) return { matches: machines, isCapped: false };
  }
  if (worded.matches.length === 0 && !reader.isWriting && kinds.includes("piece"))
    return byWholeWords(reader, text, kinds, { translates: true });
  // A write never takes a part or a machine by a few of its words. One that fits still makes a site uncertain.
  return reader.isWriting && !worded.matches.some(takesWholeWords) ? spelled : worded;
}

async function withPlaces(reader: Reader, entities: Entity[]): Promise<string[]> {
  const places = await reader.entities(entities.map(placeOf));
  return entities.map((entity) => {
    const placeId = placeOf(entity);
    return mention(entity) + (placeId ? ` at ${places.pathOf(placeId)}` : "");
  });
}

async function ambiguous(
  reader: Reader,
  text: string,
  { argument }: Wanted,
  { matches, total }: Matches,
  isCapped = false,
) {
  const shown = sortedByName(matches).slice(0, SHOWN);
  const mentions = await withPlaces(reader, shown);
  const count = isCapped ? "too many" : total;
  return invalid(`${argument} "${text}" matches ${count} records. Give the id of one: ${listed(mentions, total)}`, {
    code: "SEVERAL_MATCHES",
    argument,
    given: text,
  });
}

/** What the caller most likely meant: a record of another kind, or one with a similar name. */
async function advice(reader: Reader, text: string, wanted: Wanted): Promise<string> {
  const [other] = looksLikeId(text)
    ? await reader.rows("entities", "id", [text])
    : (await byText(reader, text, { ...wanted, kinds: ALL_KINDS })).matches;
  if (other) return ` That is ${mention(other)}, and a ${wanted.kinds.map(nounOf).join(" or ")} is expected.`;
  if (looksLikeId(text)) return " It may have been deleted: get_entity_history tells.";
  const near = (await searchEntries(reader, text, wanted.kinds)).entries.slice(0, 5);
  const { machines = [] } = wanted.kinds.includes("machine") ? await machinesMentionedIn(reader, text) : {};
  const others = near.filter(({ entityId }) => !machines.some(({ id }) => id === entityId));
  const mentions = others.map((entry) => mention({ ...entry, id: entry.entityId }));
  return (
    didYouMean([...(await withPlaces(reader, machines.slice(0, 10))), ...mentions]) ||
    " Try search_inventory, or get_activity_log if it was deleted."
  );
}

async function notFound(reader: Reader, text: string, wanted: Wanted): Promise<ToolError> {
  const { argument, kinds } = wanted;
  const label = kinds.length === 1 && kinds[0] ? KINDS[kinds[0]].label : kinds.every(isItem) ? "Item" : "Record";
  const message = `${label} not found: ${clip(text, 200)} (${argument}).${await advice(reader, text, wanted)}`;
  return because(
    new ToolError("NOT_FOUND", message),
    looksLikeId(text) ? { code: "GONE", argument } : { code: "NO_MATCH", argument, given: text },
  );
}

async function resolve<K extends Kind>(reader: Reader, text: string, wanted: Wanted<K>): Promise<EntityOf<K>> {
  const [entity] = looksLikeId(text) ? await reader.rows("entities", "id", [text]) : [];
  if (entity && isOfKind(entity, wanted.kinds)) return entity;
  const { matches, total, isFormer } = await byText(reader, text, wanted);
  const [match] = matches;
  if (total > 1) throw await ambiguous(reader, text, wanted, { matches, total });
  if (match && isFormer && reader.isWriting) reader.understand(text, { id: match.id, name: match.name });
  if (match && isOfKind(match, wanted.kinds)) return match;
  if (wanted.isExact || looksLikeId(text)) throw await notFound(reader, text, wanted);

  const { matches: near, isCapped } = await loosely(reader, text, wanted);
  const [only, other] = near;
  if (!only || !isOfKind(only, wanted.kinds)) throw await notFound(reader, text, wanted);
  if (other || isCapped) throw await ambiguous(reader, text, wanted, whole(near), isCapped);
  reader.understand(text, (await reader.withPaths(near)).brief(only.id));
  return only;
}

/** For the record that a plain get, update or delete is about, and for those of an export or a merge. */
export const findExactly = <K extends Kind>(reader: Reader, kinds: readonly K[], text: string, argument: string) =>
  resolve(reader, text, { argument, kinds, isExact: true });

/** The record that `get_machine` or `update_piece` is about. */
export const findOwn = <K extends Kind>(reader: Reader, kind: K, text: string) =>
  findExactly(reader, [kind], text, KINDS[kind].idArgument);

/** The ids that a filter's `siteId` covers. */
export const findSites = async (reader: Reader, text: string) =>
  sitesUnder(reader, [(await find(reader, "site", text)).id]);

export const find = <K extends Kind>(reader: Reader, kind: K, text: string, argument = KINDS[kind].idArgument) =>
  resolve(reader, text, { argument, kinds: [kind] });

/** For a list that takes both: its site tells a machine from its namesakes. */
export const findMachineAt = (reader: Reader, text: string, site: string | undefined) =>
  find(reader, "machine", text).catch(async (error) => {
    if (!site || !(error instanceof ToolError) || error.code !== "VALIDATION") throw error;
    const { id } = await find(reader, "site", site);
    const path = (await reader.entities([id])).pathOf(id);
    return find(reader, "machine", `${text} ${path}`).catch(() => Promise.reject(error));
  });

/**
 * A correction comes after a look-up, and is spared another: it also takes a machine's whole name with its site, as
 * "doseuse 2 Loudéac". Gives that machine's id, or else the text.
 */
export async function orMachineOnSite(reader: Reader, text: string): Promise<string> {
  if (looksLikeId(text) || (await byText(reader, text, { argument: "", kinds: ALL_KINDS })).total > 0) return text;
  const { machines, isSure, isWholeName, isOnlyItsName, siteIds } = await machinesMentionedIn(reader, text);
  const [only, other] = machines;
  if (!only || other || !(isSure && isWholeName && isOnlyItsName && siteIds)) return text;
  reader.understand(text, (await reader.withPaths(machines)).brief(only.id));
  return only.id;
}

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
    { code: "WRONG_MODEL_TYPE", argument: "modelTypeId" },
  );
}

/** A delete never goes by name: a name can come to mean another record between a look-up and the call. */
export async function findById(reader: Reader, kind: Kind, text: string): Promise<Entity> {
  const entity = await findOwn(reader, kind, text);
  if (entity.id === text) return entity;
  if (looksLikeId(text))
    throw invalid(`${text} was merged into ${mention(entity)}. To delete that ${nounOf(kind)}, give its own id`, {
      code: "GONE",
    });
  throw invalid(`${KINDS[kind].idArgument} must be an id to delete. "${text}" is ${mention(entity)}`);
}
