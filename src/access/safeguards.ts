// What makes an administrator's write happen once, and overwrite nobody. The inventory has its own, in its kernel.
import { isDeepStrictEqual } from "node:util";
import { DAY_MS } from "../core/dates.js";
import { conflict, keyReused } from "../core/errors.js";
import { idMadeFrom, newId } from "../core/ids.js";
import { quote } from "../core/text.js";

/** An idempotency key, with whose it is. */
export interface Attempt {
  callerId: string;
  key: string;
}

/** A second attempt makes the same id, and so meets the row of the first. */
export const idOfAttempt = (prefix: string, attempt: Attempt | undefined) =>
  attempt ? idMadeFrom(prefix, `${attempt.callerId} ${attempt.key}`) : newId(prefix);

/** Refuses an attempt that asks for something else than the first did, or comes over a day after it. */
export function checkSameAttempt<Row extends { createdAt: string }>(
  { key }: Attempt,
  first: Row,
  second: Row,
  columns: (keyof Row)[],
): void {
  const isRecent = Date.parse(second.createdAt) - Date.parse(first.createdAt) < DAY_MS;
  if (!isRecent || columns.some((column) => first[column] !== second[column])) throw keyReused(quote(key));
}

/** The fields of a profile or a token, as the caller read them. */
export type Seen = Record<string, unknown>;

/** Refuses to replace a value that is no longer the one seen, unless it is already the one wanted. */
export function checkSeen(seen: Seen = {}, present: Seen & { id: string; name: string }, wanted: Seen): void {
  const diff = Object.entries(seen)
    .filter(([field]) => Object.hasOwn(present, field))
    .map(([field, before]) => ({ field, before, after: present[field] }))
    .filter(
      ({ field, before, after }) => !isDeepStrictEqual(before, after) && !isDeepStrictEqual(after, wanted[field]),
    );
  if (diff.length === 0) return;
  const fields = diff.map(({ field }) => field).join(", ");
  throw conflict(`Nothing was written: someone has changed the ${fields} of ${quote(present.name)}. Read it again.`, {
    code: "CHANGED_SINCE",
    edits: [{ entityId: present.id, entityName: present.name, diff }],
    total: 1,
  });
}
