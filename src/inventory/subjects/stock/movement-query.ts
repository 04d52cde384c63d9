// The movements that list_movements and its export take.
import { z } from "zod";
import { moment, refuseBackwardRange } from "../../../core/inputs.js";
import { isOneOf } from "../../../store/bulk.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import type { Query, Reader } from "../../kernel/reader.js";
import { recordId } from "../../search/find.js";
import { findPastIds, findPastSiteIds } from "../../search/former.js";

export const movementFilters = z.strictObject({
  itemId: recordId.optional(),
  siteId: recordId.optional(),
  machineId: recordId.optional(),
  constructeurId: recordId.optional(),
  kind: z.enum(["withdrawal", "receipt", "return", "transfer", "count", "opening", "reversal"]).optional(),
  since: moment("start").optional(),
  until: moment("end").optional(),
});
export type MovementFilters = z.output<typeof movementFilters>;

/** Also gives the ids that the constructeur asked for has had. */
export async function matchingMovements(reader: Reader, filters: MovementFilters) {
  const { itemId, siteId, machineId, constructeurId, kind, since, until } = filters;
  refuseBackwardRange(since, until);
  let query = reader.from("movements");
  if (itemId) query = query.where("ownerId", "in", await findPastIds(reader, PART_KINDS, itemId, "itemId"));
  if (siteId) query = query.where(isOneOf(reader.db, "siteId", await findPastSiteIds(reader, siteId)));
  if (machineId) query = query.where("machineId", "in", await findPastIds(reader, ["machine"], machineId, "machineId"));
  const firmIds = constructeurId ? await findPastIds(reader, ["constructeur"], constructeurId, "constructeurId") : [];
  if (constructeurId) query = query.where("constructeurId", "in", firmIds);
  if (since) query = query.where("at", ">=", since);
  if (until) query = query.where("at", "<=", until);
  query = kind ? query.where("kind", "=", kind) : query.where("kind", "not in", ["merge", "order"]);
  return { query: kind === "reversal" ? query : query.where("isVoid", "=", 0), firmIds };
}

export const newestFirst = (query: Query<"movements">) => query.orderBy("at", "desc").orderBy("seq", "desc");
