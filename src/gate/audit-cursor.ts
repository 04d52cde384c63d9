// Where a page of the audit ended. Entries can share a timestamp, so that alone does not say it.
import { invalid } from "../core/errors.js";
import type { SealedEntry } from "../store/chains/rows.js";

export type Place = Pick<SealedEntry, "timestamp" | "seq">;

export const cursorOf = ({ timestamp, seq }: Place) => Buffer.from(`${seq} ${timestamp}`).toString("base64url");

export function placeOf(cursor: string): Place {
  const [, seq, timestamp] = /^(\d{1,15}) ([\d:.TZ-]{24})$/.exec(Buffer.from(cursor, "base64url").toString()) ?? [];
  if (!timestamp) throw invalid("after must be the next of an earlier reply");
  return { timestamp, seq: Number(seq) };
}
