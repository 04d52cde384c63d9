import { describe, expect, test } from "vitest";
import { checkpoint, rebuildAudit, rebuildChanges, remove, rowsIn, tampering, update } from "../support/chains.js";
import { openServer } from "../support/plant.js";

const server = await openServer();
const { app, tenantId } = server;
const other = await server.newPlant();
const { call } = await server.connect();
const site = (name) => ({ tool: "create_site", arguments: { name } });
for (const steps of [[site("A")], [site("B"), site("C")], [site("D")]]) {
  await call("apply_changes", { steps });
  await other.call("apply_changes", { steps });
}
// It changes nothing, and so has no history.
await call("update_site", { siteId: "D", name: "D" });
await call("create_site", { name: "E" });

const taken = await checkpoint(server);
const stored = (part, table, order) =>
  app.store[part].read((db) => rowsIn(db, table, tenantId).orderBy(order).execute());
const entries = await stored("calls", "audit", "position");
const changes = await stored("records", "changes", "position");
const history = await stored("records", "history", "seq");

const altered = (value) => (typeof value === "number" ? value + 1000 : `${value ?? ""}x`);
const insert = (db, table, row) => db.insertInto(table).values(row).execute();

/** One case for each stored column, so that a column which is added later and not sealed fails here. */
const eachColumn = (table, row, where, except = []) =>
  Object.keys(row)
    .filter((column) => !except.includes(column))
    .map((column) => [
      `${table}.${column} is altered`,
      column === "seq" && table === "audit" ? 3 : 2,
      (db) => update(db, table, { [column]: altered(row[column]) }, where),
    ]);

async function swap(db, table, column, [a, b]) {
  for (const [from, to] of [
    [a, -1],
    [b, a],
    [-1, b],
  ])
    await update(db, table, { [column]: to }, { tenantId, [column]: from });
}

async function removeChange(db, { id }) {
  await remove(db, "history", { changeId: id });
  await remove(db, "changes", { id });
}

const { seq: _, ...entryCopy } = entries[1];
const { seq: __, ...historyCopy } = history[1];

const AUDIT_CASES = [
  ...eachColumn("audit", entries[1], { seq: entries[1].seq }),
  ["a null becomes an empty text", 2, (db) => update(db, "audit", { target: "" }, { seq: entries[1].seq })],
  [
    "an entry goes to another tenant",
    2,
    (db) => update(db, "audit", { tenantId: other.tenantId }, { seq: entries[1].seq }),
  ],
  ["the first entry is removed", 1, (db) => remove(db, "audit", { seq: entries[0].seq })],
  ["an entry is removed", 3, (db) => remove(db, "audit", { seq: entries[2].seq })],
  ["the last entry is cut off", 5, (db) => remove(db, "audit", { seq: entries[4].seq })],
  ["all entries are removed", 1, (db) => remove(db, "audit", { tenantId })],
  ["an entry is slipped in", 2, (db) => insert(db, "audit", { ...entryCopy, seq: -5 })],
  ["an unsealed entry is slipped in", 0, (db) => insert(db, "audit", { ...entryCopy, seq: -5, position: 0, hash: "" })],
  [
    "two entries change places",
    2,
    async (db) => {
      await swap(db, "audit", "position", [2, 3]);
      await swap(db, "audit", "seq", [entries[1].seq, entries[2].seq]);
    },
  ],
];

const CHANGE_CASES = [
  ...eachColumn("changes", changes[1], { id: changes[1].id }, ["undoneBy"]),
  ...eachColumn("history", history[1], { seq: history[1].seq }),
  ["a change is removed with its history", 2, (db) => removeChange(db, changes[1])],
  ["a change is removed without its history", 2, (db) => remove(db, "changes", { id: changes[1].id })],
  ["a change that has no history is removed", 4, (db) => removeChange(db, changes[3])],
  ["the last change is cut off", 5, (db) => removeChange(db, changes[4])],
  ["a change is slipped in", 2, (db) => insert(db, "changes", { ...changes[1], id: "chg_slipped" })],
  ["two changes change places", 2, (db) => swap(db, "changes", "position", [2, 3])],
  ["a history row is removed", 2, (db) => remove(db, "history", { seq: history[1].seq })],
  ["a history row is added to a change", 6, (db) => insert(db, "history", historyCopy)],
  ["a history row is added to no change", 1, (db) => insert(db, "history", { ...historyCopy, seq: -5, changeId: "?" })],
  ["two history rows change places", 2, (db) => swap(db, "history", "seq", [history[1].seq, history[2].seq])],
  [
    "a history row goes to another change",
    2,
    (db) => update(db, "history", { changeId: changes[3].id }, { seq: history[2].seq }),
  ],
  [
    "a history row goes to another tenant",
    2,
    (db) => update(db, "history", { tenantId: other.tenantId }, { seq: history[2].seq }),
  ],
];

/** Recomputing these only puts back what was there. */
const SEAL_ITSELF = /^(audit\.(position|hash)|changes\.(lastSeq|hash)) /;

test("the plant has the rows that the cases name", () => {
  expect(entries).toHaveLength(5);
  expect(changes.map(({ id }) => history.filter(({ changeId }) => changeId === id).length)).toEqual([1, 2, 1, 0, 1]);
});

describe.each([
  ["audit", "calls", "auditHeads", rebuildAudit, AUDIT_CASES],
  ["changes", "records", "changeHeads", rebuildChanges, CHANGE_CASES],
])("the chain of %s", (chain, part, heads, rebuild, cases) => {
  test("has the hashes that the manual describes", () =>
    tampering(server, part, async (db, verify) => {
      await update(db, chain, { hash: "" }, { tenantId });
      await rebuild(db, tenantId);
      expect(await verify(taken)).toMatchObject({ ok: true, [chain]: taken[chain] });
    }));

  test.each(cases)("fails when %s, and names place %i", (name, position, tamper) =>
    tampering(server, part, async (db, verify) => {
      await tamper(db);
      for (const earlier of [taken, undefined]) {
        const { ok, problems } = await verify(earlier);
        expect(ok).toBe(false);
        expect(problems).toContainEqual(expect.objectContaining({ chain, position }));
      }
      if (SEAL_ITSELF.test(name)) return;

      await rebuild(db, tenantId);
      const { ok, problems } = await verify(taken);
      expect(ok).toBe(false);
      expect(problems.map(({ message }) => message).join("\n")).toMatch(
        /1 to 5: not what the checkpoint covers|5 (is|are) missing: the checkpoint covers 5|History row -5/,
      );
    }),
  );

  test.each([
    ["moved back", (db) => update(db, heads, { size: 4 }, { tenantId }), "added"],
    ["moved on", (db) => update(db, heads, { size: 6 }, { tenantId }), "shortened"],
    ["altered", (db) => update(db, heads, { hash: "x" }, { tenantId }), "altered"],
    ["removed", (db) => remove(db, heads, { tenantId }), "added"],
  ])("fails when its head is %s", (_name, tamper, kind) =>
    tampering(server, part, async (db, verify) => {
      await tamper(db);
      expect((await verify()).problems[0]).toMatchObject({ chain, kind });
    }),
  );

  test("passes without a checkpoint once it is rebuilt, and says that it would", () =>
    tampering(server, part, async (db, verify) => {
      await update(db, chain, chain === "audit" ? { callerName: "x" } : { actorName: "x" }, { tenantId });
      await rebuild(db, tenantId);
      expect(await verify()).toMatchObject({ ok: true, warnings: [expect.stringContaining("rebuilt passes too")] });
    }));
});
