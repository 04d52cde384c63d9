// The hashes as docs/audit.md gives them, with none of the product's code: what an auditor, or a forger, would write.
import { createHash } from "node:crypto";
import { checkpointOf, verifyChains } from "../../dist/operations/verify.js";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const valuesOf = (row, columns) => columns.split(" ").map((column) => row[column]);

const ZEROS = "0".repeat(64);
const AUDIT =
  "position tenantId timestamp projectId apiClientId profileId callerName toolName status errorCode durationMs changeId target";
const CHANGE =
  "position tenantId id at actorKind actorId actorName actorKey tool needs reason undoes approvedBy approvedById lastSeq";
const HISTORY = "tenantId seq changeId entityType entityId entityName action format edits";

export const verify = ({ app, tenantId }, checkpoint) => verifyChains(app.store, tenantId, checkpoint);

export const checkpoint = async (plant) => checkpointOf(await verify(plant));

export const rowsIn = (db, table, tenantId) => db.selectFrom(table).selectAll().where("tenantId", "=", tenantId);

export const update = (db, table, values, where) =>
  db
    .updateTable(table)
    .set(values)
    .where((eb) => eb.and(where))
    .execute();

export const remove = (db, table, where) =>
  db
    .deleteFrom(table)
    .where((eb) => eb.and(where))
    .execute();

/** Numbers and hashes a tenant's entries anew, and moves its head. */
export async function rebuildAudit(db, tenantId) {
  let { prunedSize: size, prunedHash: hash } = await rowsIn(db, "auditHeads", tenantId).executeTakeFirst();
  for (const row of await rowsIn(db, "audit", tenantId).orderBy("seq").execute()) {
    hash = sha256(JSON.stringify([hash, ...valuesOf({ ...row, position: ++size }, AUDIT)]));
    await update(db, "audit", { position: size, hash }, { seq: row.seq });
  }
  await update(db, "auditHeads", { size, hash }, { tenantId });
}

export async function rebuildChanges(db, tenantId) {
  let [size, hash] = [0, ZEROS];
  const history = await rowsIn(db, "history", tenantId).orderBy("seq").execute();
  for (const change of await rowsIn(db, "changes", tenantId).orderBy("position").orderBy("id").execute()) {
    const own = history.filter(({ changeId }) => changeId === change.id);
    const lines = own.map((row) => `${JSON.stringify(valuesOf(row, HISTORY))}\n`);
    const place = { position: ++size, lastSeq: own.at(-1)?.seq ?? 0 };
    hash = sha256(JSON.stringify([hash, ...valuesOf({ ...change, ...place }, CHANGE), sha256(lines.join(""))]));
    await update(db, "changes", { ...place, hash }, { tenantId, id: change.id });
  }
  await update(db, "changeHeads", { size, hash }, { tenantId });
}

/** Lets `work` edit one database and verify the outcome, then rolls it all back. */
export async function tampering({ app: { store }, tenantId }, part, work) {
  const finished = new Error("Roll back");
  await store[part]
    .write(async (db) => {
      const edited = { ...store, [part]: { snapshot: (read) => read(db) } };
      await work(db, (earlier) => verifyChains(edited, tenantId, earlier));
      throw finished;
    })
    .catch((error) => error === finished || Promise.reject(error));
}
