// Several callers write, and undo any change at any time. CASES=5000 runs it at length.
import Big from "big.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { localOperator } from "../../../dist/core/caller.js";
import { TOOLSETS } from "../../../dist/core/tool.js";
import { bearer } from "../../support/clients.js";
import { openServer } from "../../support/plant.js";
import { stateOf, WRITES, writerOn } from "../../support/random-writes.js";
import { brokenRules, misfits, placeOf, sumsByPlace } from "../../support/rules.js";

const CASES = Number(process.env.CASES ?? 16);
const server = await openServer();

/** Writes that keep to one subject run into each other far more often. */
const THEMES = [
  ["stock", "stock", "stock", "stock", "stock", "stock", "deleteRecord"],
  ["setTypedField", "setTypedField", "setTypedField", "changeType", "changeType", "deleteField", "updatePart"],
  ["changeType", "createPart", "updatePart", "fillSlot", "fillSlot", "nest", "deleteRecord", "createType"],
  ["stock", "stock", "moveStock", "moveStock", "moveStock", "moveStock", "merge"],
  [
    "merge",
    "merge",
    "createPart",
    "stock",
    "link",
    "nest",
    "fillSlot",
    "attach",
    "setTypedField",
    "updatePart",
    "lifecycle",
  ],
  ["stock", "stock", "moveStock", "logRepair", "logRepair", "logRepair", "correctRepair", "correctRepair", "merge"],
  ["routine", "routine", "routine", "meter", "logRepair", "correctRepair", "deleteRecord", "replace", "clone"],
  Object.keys(WRITES),
];

const dice = fc.array(fc.noBias(fc.nat(999)), { minLength: 12, maxLength: 12 });
const stepsOf = (writes) =>
  fc.array(
    fc.record({
      caller: fc.nat(2),
      write: fc.noBias(fc.constantFrom(...writes)),
      dice,
      undoes: fc.noBias(fc.constantFrom(0, 0, 0, 0, 0, 1, 1, 1, 1, 2)),
    }),
    { minLength: 30, maxLength: 30 },
  );

/** A correction gives back what the intervention had taken, and takes what it now says. */
function movesOfRepair({ interventionId, at }, before, after) {
  const was = before.interventions.find(({ id }) => id === interventionId);
  const isNew = ({ id }) => !before.interventions.some((row) => row.id === id);
  const is = after.interventions.find((row) => (was ? row.id === was.id : isNew(row)));
  const exists = (id) => before.entities.some((entity) => entity.id === id);
  const movesOf = (row, sign) =>
    JSON.parse(row?.parts ?? "[]").flatMap(({ itemId, siteId, quantity }) => {
      const ownerId = before.aliases.find(({ formerId }) => formerId === itemId)?.ownerId ?? itemId;
      const move = { place: placeOf({ ownerId, siteId }), delta: sign * quantity };
      return exists(ownerId) && exists(siteId) ? { ...move, at: was || at ? row.at.slice(0, 10) : undefined } : [];
    });
  return [...movesOf(was, 1), ...movesOf(is, -1)];
}

/** What the callers know of their own changes, and so what the stock must be. */
class Journal {
  changes = [];

  add(change) {
    // +1 for each write that a change puts in force, and -1 for each that it takes out.
    const effect = new Map(change.undone ? [] : [[change, 1]]);
    for (const [write, sign] of change.undone?.flatMap((other) => [...other.effect]) ?? [])
      effect.set(write, (effect.get(write) ?? 0) - sign);
    for (const [write, sign] of effect) write.times = (write.times ?? 0) + sign;
    this.changes.push(Object.assign(change, { effect }));
  }

  /** The moves of the writes in force. A merge moves what there was, and a deletion counts it as gone. */
  moves() {
    return this.changes
      .filter(({ times }) => times === 1)
      .flatMap(({ tool, args, before, after }) => {
        if (tool.endsWith("_intervention")) return movesOfRepair(args, before, after);
        if (tool === "adjust_stock") {
          const at = (siteId) => ({ ...args, place: placeOf({ ownerId: args.itemId, siteId }) });
          return args.toSiteId
            ? [{ ...at(args.siteId), delta: -args.delta }, at(args.toSiteId)]
            : { ...at(args.siteId), isReceipt: args.delta > 0 };
        }
        const goneId = tool.startsWith("delete_") ? Object.values(args)[0] : args.mergeIds?.[0];
        return before.stock
          .filter(({ ownerId }) => ownerId === goneId)
          .flatMap((level) => {
            if (!args.keepId) return level.quantity === "0" ? [] : { place: placeOf(level), count: 0 };
            const place = placeOf({ ...level, ownerId: args.keepId });
            const onOrder =
              level.onOrder &&
              Number(level.onOrder) + Number(before.stock.find((own) => placeOf(own) === place)?.onOrder ?? 0);
            return [
              { place: placeOf(level), delta: -level.quantity },
              { place, delta: level.quantity, onOrder },
            ];
          });
      });
  }

  /** As if only the writes in force had been made, each at its time. */
  stock() {
    const levels = new Map();
    const inTime = this.moves().sort((a, b) => (a.at ?? "now").localeCompare(b.at ?? "now"));
    for (const { place, count, delta = 0 } of inTime)
      levels.set(place, count ?? new Big(delta).plus(levels.get(place) ?? 0));
    return Object.fromEntries(
      [...levels].map(([place, level]) => [place, String(level)]).filter(([, level]) => level !== "0"),
    );
  }

  onOrder() {
    const levels = new Map();
    for (const { place, onOrder, isReceipt, delta } of this.moves())
      levels.set(place, onOrder ?? Math.max(0, (levels.get(place) ?? 0) - (isReceipt ? delta : 0)));
    return levels;
  }
}

const rowsById = (state) => new Map(Object.values(state).flatMap((rows) => rows.map((row) => [row.id, row])));

const IGNORED = ["version", "updatedAt", "belowMinimum", "shortfall", "binKey"];

/** The rows that differ between two states, with the columns that do. */
function differences(before, after) {
  const [was, is] = [rowsById(before), rowsById(after)];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((id) => {
    const [old, now] = [was.get(id), is.get(id)];
    const columns = Object.keys(old ?? now).filter(
      (column) => !IGNORED.includes(column) && old?.[column] !== now?.[column],
    );
    return columns.length > 0 ? { id, recordId: (old ?? now).ownerId ?? id, old, now, columns } : [];
  });
}

const inAnyOrder = ({ records, ...counts }) => ({
  ...counts,
  records: records
    .map(({ diff = [], ...record }) => JSON.stringify([record, diff.map((line) => JSON.stringify(line)).sort()]))
    .sort(),
});

/** An undo of one write puts back all that it changed, but for quantities, which the journal checks. */
function expectTakenBack(write, state, reply) {
  const rows = rowsById(state);
  for (const { id, old, now, columns } of differences(write.before, write.after)) {
    const row = rows.get(id);
    if (id.startsWith("stk")) {
      for (const column of ["bin", "minimum", "maximum"].filter(
        (name) => (old?.[name] ?? null) !== (now?.[name] ?? null),
      ))
        expect(row?.[column] ?? null, column).toBe(old?.[column] ?? null);
    } else if (!old) expect(row, id).toBeUndefined();
    else if (now) for (const column of columns) expect(row[column], column).toBe(old[column]);
    // What comes back follows its model type as it is now, in which an empty slot may have no place.
    else if (!old.requirementId || old.itemId) expect(row, JSON.stringify(reply)).toBeDefined();
  }
}

function expectNothingLost({ keepId, mergeIds: [oldId] }, before, after) {
  const ofBoth = (rows, column = "ownerId") => rows.filter((row) => [keepId, oldId].includes(row[column]));
  const asKept = (rows) => rows.map((row) => ({ ...row, ownerId: keepId }));
  const files = ({ documents }) => new Set(ofBoth(documents).map(({ name, contentHash }) => name + contentHash));
  const uses = ({ lines }) =>
    ofBoth(lines, "itemId")
      .map(({ id, quantity }) => `${id} ${quantity}`)
      .sort();
  const supplied = ({ supplies }) => new Set(ofBoth(supplies, "constructeurId").map(({ ownerId }) => ownerId));
  expect(sumsByPlace(ofBoth(after.stock), "quantity")).toEqual(sumsByPlace(asKept(ofBoth(before.stock)), "quantity"));
  for (const kept of [files, uses, supplied]) expect(kept(after)).toEqual(kept(before));
  expect(after.comments).toHaveLength(before.comments.length);
}

async function expectListedMovementsToMakeTheLevels({ call }, { stock }) {
  const { items } = await call("list_movements", { limit: 100 });
  const listed = items.map(({ item, site, delta }) => ({ ownerId: item.id, siteId: site.id, delta }));
  expect(sumsByPlace(listed, "delta")).toEqual(sumsByPlace(stock, "quantity"));
}

async function expectReadable(tenantId, records) {
  const read = (tool, args) => {
    const parsed = server.app.gate.catalogue.peek(tool).parse(args);
    return server.app.gate.resume({ tool, arguments: parsed, caller: localOperator(tenantId), toolsets: TOOLSETS });
  };
  for (const { id, kind } of records) {
    expect(await read(`get_${kind}`, { [kind === "model_type" ? "modelTypeId" : `${kind}Id`]: id })).toMatchObject({
      id,
    });
    await read("get_entity_history", { entityId: id, limit: 1 });
    if (kind !== "machine") continue;
    await read("get_machine_structure", { machineId: id });
    await read("get_bom", { itemId: id });
    await read("list_interventions", { machineId: id });
    await read("list_due", { machineId: id });
  }
}

const seen = new Map();
const note = (outcome) => seen.set(outcome, (seen.get(outcome) ?? 0) + 1);

async function runCase(steps) {
  const plant = await server.newPlant();
  const tokens = await Promise.all(["ana", "ben", "cleo"].map((name) => plant.token({ name })));
  const callFor = await writerOn(plant);
  const journal = new Journal();
  const misfitsOfWrites = new Set();
  let state = await stateOf(plant);

  for (const step of steps) {
    async function send(tool, args) {
      const { status, body } = await server.post(`/api/tools/${tool}`, args, bearer(tokens[step.caller]));
      expect([200, 400, 404, 409], server.logs.at(-1)?.err?.stack).toContain(status);
      return body;
    }
    const { changes } = journal;
    // Half the time among the latest, so that undos of undos pile up.
    const pick = (die) => changes.at(-1 - (die % Math.min(changes.length, step.dice[11] % 2 ? 4 : changes.length)));
    const undone =
      changes.length > 0 && step.undoes > 0 ? [...new Set(step.dice.slice(0, step.undoes).map(pick))] : undefined;
    const [tool, args] = undone
      ? ["undo_change", { changeIds: undone.map(({ id }) => id) }]
      : await callFor(step, state);
    const preview = undone && (await send(tool, { ...args, dryRun: true }));
    const reply = await send(tool, args);
    const [before, after] = [state, await stateOf(plant)];
    const changed = differences(before, after);
    state = after;
    note(`${undone?.[0].undone ? "undo of an undo" : undone ? "undo" : "write"} ${reply.code ?? "done"}`);

    if (reply.code) {
      expect(changed).toEqual([]);
      if (preview) expect(preview.code).toBe(reply.code);
      continue;
    }
    journal.add({ id: reply.changeId, tool, args, before, after, undone });
    const recordIds = new Set(changed.map(({ recordId }) => recordId));
    if (undone) {
      expect(inAnyOrder(reply.summary)).toEqual(inAnyOrder(preview.summary));
      expect(reply.warnings?.toSorted()).toEqual(preview.warnings?.toSorted());
      expect(reply.summary.records.map(({ entityId }) => entityId).sort()).toEqual([...recordIds].sort());
      if (undone.length === 1 && !undone[0].undone) expectTakenBack(undone[0], after, reply);
      expect(misfits(after).filter((misfit) => !misfitsOfWrites.has(misfit))).toEqual([]);
      if (undone[0].tool?.endsWith("_intervention")) note("a repair was undone");
      if (undone[0].tool === "merge_records") note("a merge was undone");
      if (reply.warnings?.some((warning) => warning.includes("count stands"))) note("a later count stood");
    } else for (const misfit of misfits(after)) misfitsOfWrites.add(misfit);

    if (tool === "merge_records") expectNothingLost(args, before, after);

    expect(brokenRules(after)).toEqual([]);
    expect(journal.changes.filter(({ times }) => times !== undefined && times !== 0 && times !== 1)).toEqual([]);
    const levels = sumsByPlace(after.stock, "quantity");
    expect(levels).toEqual(journal.stock());
    const movements = await plant.rowsOf("movements");
    expect(levels).toEqual(sumsByPlace(movements, "delta"));
    expect(levels).toEqual(
      sumsByPlace(
        movements.filter(({ isVoid }) => !isVoid),
        "delta",
      ),
    );
    const onOrder = journal.onOrder();
    for (const level of after.stock) expect(Number(level.onOrder)).toBe(onOrder.get(placeOf(level)) ?? 0);
    // A record that has not changed reads as it did, unless it is a machine that holds one that has.
    await expectReadable(
      plant.tenantId,
      after.entities.filter(({ id, kind }) => recordIds.has(id) || kind === "machine"),
    );
  }
  await expectReadable(plant.tenantId, state.entities);
  await expectListedMovementsToMakeTheLevels(plant, state);
}

test(
  "whatever is undone, in whatever order, every rule holds, all can be read, and the undo does what its preview said",
  async () => {
    for (const writes of THEMES)
      await fc.assert(fc.asyncProperty(stepsOf(writes), runCase), {
        numRuns: Math.ceil(CASES / THEMES.length),
        endOnFailure: true,
      });
    if (process.env.CASES) console.log(Object.fromEntries([...seen].sort()));
    expect([...seen.keys()]).toEqual(
      expect.arrayContaining([
        "undo done",
        "undo CONFLICT",
        "undo of an undo done",
        "undo of an undo CONFLICT",
        "a later count stood",
        "a merge was undone",
        "a repair was undone",
      ]),
    );
  },
  CASES * 10_000,
);
