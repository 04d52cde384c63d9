import { byId, distinct } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import type { Listing } from "../../duplicates/pairs.js";
import { isOfKind, mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { Entities } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { matcherFor } from "../../search/matching.js";
import { codeOf, singular, token } from "../../search/words.js";
import { MERGED_KINDS } from "./aliases.js";

const CANDIDATES_A_PROBE = 15;

/** Loaded when first needed, since most processes never look for duplicates. */
export const duplicateFinder = () => import("../../duplicates/pairs.js");

type Listed = Pick<Entity, "id" | "kind" | "name" | "reference" | "description" | "unit">;

export async function listingsOf(reader: Reader, records: Listed[]): Promise<Listing[]> {
  const supplies = await reader.ownedByEach(
    "supplies",
    records.map(({ id }) => id),
  );
  const makers = await reader.entities([...supplies.values()].flat().map(({ constructeurId }) => constructeurId));
  return records.flatMap(({ id, kind: anyKind, name, reference, description, unit }) => {
    const kind = MERGED_KINDS.find((known) => known === anyKind);
    const own = (supplies.get(id) ?? []).map(({ constructeurId, reference, role }) => ({
      constructeurId,
      constructeur: makers.at(constructeurId).name,
      reference,
      role,
    }));
    return kind ? { id, kind, name, reference, description, unit, supplies: own } : [];
  });
}

async function candidatesFor(reader: Reader, listing: Listing): Promise<Entity[]> {
  const { probesOf } = await duplicateFinder();
  const kinds = listing.kind === "constructeur" ? [listing.kind] : PART_KINDS;
  const matching = matcherFor(reader, kinds);
  const codes = distinct([listing.reference, ...listing.supplies.map(({ reference }) => reference)]).map(codeOf);
  const searches = [
    { any: [token.nameCode(codeOf(listing.name)), ...codes.map(token.code)] },
    ...probesOf(listing).map((probe) => ({ all: probe.map((word) => token.word(singular(word))) })),
  ];
  // The index does not yet have what the earlier steps of a batch made.
  const ids = reader.unindexedIds().slice(-CANDIDATES_A_PROBE);
  for (const tokens of searches)
    for (const { entityId } of await matching(tokens, (all) => all.limit(CANDIDATES_A_PROBE))) ids.push(entityId);
  return (await reader.rows("entities", "id", ids)).filter(
    (other) => other.id !== listing.id && isOfKind(other, kinds),
  );
}

const twinWarning = (work: UnitOfWork, twin: Entity, rest: string) =>
  work.warning(`This may be a duplicate of ${mention(twin)}${rest}`, {
    code: "LIKELY_DUPLICATE",
    name: twin.name,
    reference: twin.reference,
  });

async function namesakeWarnings(work: UnitOfWork, { id, name, siteId }: Entity): Promise<string[]> {
  const namesakes = work.from("entities").where("kind", "=", "machine").where("nameKey", "=", fold(name));
  const other = await namesakes.where("siteId", "=", siteId).where("id", "!=", id).limit(1).executeTakeFirst();
  return other ? [twinWarning(work, other, ", which has that name on that site.")] : [];
}

/** For a record that has just been made. */
export async function twinWarnings(work: UnitOfWork, entity: Entity): Promise<string[]> {
  if (entity.kind === "machine") return namesakeWarnings(work, entity);
  const [listing] = await listingsOf(work, [entity]);
  if (!listing) return [];
  const candidates = new Entities(byId(await candidatesFor(work, listing)));
  const { likelyTwins } = await duplicateFinder();
  return likelyTwins(listing, await listingsOf(work, [...candidates.values()])).map(({ b, why }) =>
    twinWarning(work, candidates.at(b), `. ${why}. merge_records joins them.`),
  );
}
