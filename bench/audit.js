// The time and peak memory of `audit verify` as both chains grow.
// Usage: node bench/audit.js [SIZE...]. With MILLWRIGHT_TEST_DATABASE_URL, on PostgreSQL.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { App } from "../dist/app.js";
import { newId } from "../dist/core/ids.js";
import { insertAll } from "../dist/store/bulk.js";
import { appendEntries } from "../dist/store/chains/append.js";
import { changeHash, HistoryHash } from "../dist/store/chains/format.js";
import { auditHead, changeHead } from "../dist/store/chains/heads.js";
import { QUIET_ENV } from "./load.js";
import { BIN, machine, onPostgres, operatorOf, postgresSchema, rounded, scratchFolder, timed } from "./support.js";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 100_000, 1_000_000];
const AT_ONCE = 5000;
const PRINT_PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

const schema = `bench_audit_${process.pid}`;
const [home, database] = [scratchFolder(), await postgresSchema(schema)];
const app = await App.open({ home, database, embeddings: "off" });
const { calls, records } = app.store;
const tenantId = app.tenant.id;

// One real write gives the rows that all the others copy.
await operatorOf(app)("create_piece", { name: "Roulement à billes", reference: "6205-2RS", prix: "8.40" });
const firstOf = (part, table) => part.read((db) => db.selectFrom(table).selectAll().executeTakeFirstOrThrow());
const [entry, change, history] = await Promise.all([
  firstOf(calls, "audit"),
  firstOf(records, "changes"),
  firstOf(records, "history"),
]);

async function addChanges(db, count) {
  let { size, hash } = await changeHead(db, tenantId);
  const [changes, rows] = [[], []];
  for (let added = 0; added < count; added++) {
    const copy = { ...change, id: newId("chg"), position: ++size, lastSeq: size };
    const row = { ...history, seq: size, changeId: copy.id };
    const historyHash = new HistoryHash();
    historyHash.add(row);
    hash = changeHash(hash, size, copy, historyHash.finish());
    changes.push({ ...copy, hash });
    rows.push(row);
  }
  await insertAll(db, "changes", changes);
  await insertAll(db, "history", rows);
  await insertAll(db, "changeHeads", [{ tenantId, size, hash }], { updateBy: ["tenantId"] });
}

async function measureVerify(size) {
  const env = { ...QUIET_ENV, MILLWRIGHT_HOME: home, MILLWRIGHT_DATABASE_URL: database ?? "" };
  let printed;
  const ms = await timed(async () => {
    printed = await promisify(execFile)(process.execPath, ["--import", PRINT_PEAK, BIN, "audit", "verify", "--json"], {
      env,
    });
  });
  const { ok, audit, changes } = JSON.parse(printed.stdout);
  if (!ok || audit.size !== size || changes.size !== size) throw new Error(printed.stdout);
  return { seconds: rounded(ms / 1000), "peak MB": rounded(Number(printed.stderr) / 1024) };
}

const table = {};
let stored = 1;
for (const size of SIZES) {
  while (stored < size) {
    const count = Math.min(AT_ONCE, size - stored);
    await calls.write(async (db) => appendEntries(db, await auditHead(db, tenantId), Array(count).fill(entry)));
    await records.write((db) => addChanges(db, count));
    stored += count;
  }
  table[`${size.toLocaleString("en")} in each chain`] = await measureVerify(size);
}
await app.close();
if (database) await onPostgres(`drop schema ${schema} cascade`);
console.log(`audit verify on ${records.engine}, with the start of its process. ${machine()}.`);
console.table(table);
