import type { Kysely } from "kysely";
import { quote } from "../../core/text.js";
import type { RecordTables } from "../tables.js";
import { changeHash } from "./format.js";
import { changeHead } from "./heads.js";
import { changesInOrder, type SealedChange, type SealedHistory } from "./rows.js";
import { ChainWalk, EMPTY_CHAIN, type Mark } from "./walk.js";

const labelOf = ({ id, tool, at }: SealedChange) =>
  `${quote(String(id))} with its history, ${quote(String(tool))} at ${quote(String(at))}`;

/** `db` must be a snapshot, or writes that go on would look like tampering. */
export async function checkChanges(db: Kysely<RecordTables>, tenantId: string, checkpoint?: Mark) {
  const head = await changeHead(db, tenantId);
  const walk = new ChainWalk("changes", EMPTY_CHAIN, head, checkpoint);

  function onStray({ seq, changeId }: SealedHistory, near?: SealedChange) {
    const row = `History row ${seq}, of ${quote(String(changeId))},`;
    const place = near ? `at change ${Number(near.position)}` : "after the last change";
    walk.report("added", near?.position ?? head.size + 1, `${row} belongs to no change in its place, ${place}.`);
  }

  for await (const { change, historyHash } of changesInOrder(db, tenantId, onStray)) {
    const { position, hash } = change;
    const hashAfter = (previous: string) => changeHash(previous, position, change, historyHash);
    walk.step({ position, hash, label: () => labelOf(change), hashAfter });
  }
  walk.finish();
  return { head, walk };
}
