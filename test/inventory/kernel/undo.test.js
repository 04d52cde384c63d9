import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";
import { randomWrites, searchResults, stateOf, WRITES, writerOn } from "../../support/random-writes.js";

const server = await openServer();

/** Everything but versions, which only go up. */
async function contentOf(plant) {
  const rows = Object.values(await stateOf(plant)).flat();
  return {
    rows: rows.map(({ version, updatedAt, ...row }) => JSON.stringify(row)).sort(),
    found: await searchResults(plant),
  };
}

const withoutIds = (reply) => JSON.stringify(reply).replace(/\w{3}_\w{12}|null/g, "");
const outline = ({ records, ...counts }) => [
  counts,
  records
    .map(withoutIds)
    .map((record) => [...record].sort().join(""))
    .sort(),
];

test("random writes undone in reverse give back each earlier state, and a dry run predicts and leaves no trace", async () => {
  const done = new Set();
  await fc.assert(
    fc.asyncProperty(randomWrites(36), async (steps) => {
      const plant = await server.newPlant();
      const callFor = await writerOn(plant);
      const trail = [];
      for (const [index, step] of steps.entries()) {
        const [tool, args] = await callFor(step);
        const [before, dump] = [await contentOf(plant), await plant.dump()];
        const batch = { steps: [{ tool, arguments: args }] };
        const dry = await plant.attempt("apply_changes", { ...batch, dryRun: true });
        expect(await plant.dump()).toEqual(dump);
        const real = await (index % 2 ? plant.attempt(tool, args) : plant.attempt("apply_changes", batch));
        expect(real.code).toBe(dry.code);
        if (!real.data) continue;
        if (index % 2 === 0) expect(outline(real.data.summary)).toEqual(outline(dry.data.summary));
        trail.push({ before, changeId: real.data.changeId });
        done.add(step.write);
      }

      const last = await contentOf(plant);
      const undos = [];
      for (const { before, changeId } of trail.toReversed()) {
        undos.push((await plant.call("undo_change", { changeIds: [changeId] })).changeId);
        expect(await contentOf(plant)).toEqual(before);
      }
      await plant.call("undo_change", { changeIds: undos });
      expect(await contentOf(plant)).toEqual(last);
      await plant.call("undo_change", { changeIds: trail.map(({ changeId }) => changeId) });
      expect(await contentOf(plant)).toEqual(trail[0].before);
    }),
    { numRuns: 7, endOnFailure: true },
  );
  expect([...done].sort()).toEqual(Object.keys(WRITES).sort());
}, 400_000);

describe("later work", () => {
  async function workshop() {
    const plant = await server.newPlant();
    await plant.call("create_site", { name: "Nord" });
    const ids = {};
    for (const name of "ABC") ids[name] = (await plant.call("create_composant", { name, reference: name })).id;
    const write = async (tool, args) => (await plant.call(tool, args)).changeId;
    const undo = (...changeIds) => write("undo_change", { changeIds });
    async function refusedUndo(changeId) {
      const before = await plant.dump();
      const message = await plant.refusal("undo_change", { changeIds: [changeId] });
      expect(await plant.dump()).toEqual(before);
      return message;
    }
    return { ...plant, ids, write, undo, refusedUndo };
  }
  const put = (entityId, selectedComposantId) => ({ entityId, slots: [{ add: true, selectedComposantId }] });

  test("on the same field is named, and on another field is kept", async () => {
    const { call, write, undo, refusedUndo } = await workshop();
    const first = await write("update_composant", { composantId: "A", prix: 1 });
    const harmless = await write("update_composant", { composantId: "A", unit: "m" });
    const second = await write("update_composant", { composantId: "A", prix: 2 });
    const message = await refusedUndo(first);
    expect(message).toMatch(new RegExp(`^CONFLICT.*prix.*${second} \\(update_composant by agent`));
    expect(message).not.toContain(harmless);
    await undo(first, second);
    expect(await call("get_composant", { composantId: "A" })).toMatchObject({ prix: null, unit: "m", version: 5 });
  });

  test.each([
    [
      "a use",
      () => ["create_piece", { name: "P" }],
      ["update_slots", { entityId: "A", slots: [{ add: true, selectedPieceId: "P" }] }],
      /used by composant "A"/,
    ],
    [
      "a comment",
      () => ["create_piece", { name: "P" }],
      ["create_comment", { entityId: "P", content: "Mine" }],
      /since been added/,
    ],
    [
      "a duplicate",
      ({ A }) => ["delete_composant", { composantId: A }],
      ["create_composant", { name: "Other", reference: "a" }],
      /already that of composant "Other"/,
    ],
  ])("that made %s is named", async (_, earlier, later, expected) => {
    const { ids, write, refusedUndo } = await workshop();
    const first = await write(...earlier(ids));
    const second = await write(...later);
    const message = await refusedUndo(first);
    expect(message).toMatch(expected);
    expect(message).toContain(second);
  });

  test("that would close a cycle, or deleted what is needed, is named", async () => {
    const { call, ids, write, undo, refusedUndo } = await workshop();
    await write("update_slots", put("A", "B"));
    const { slots } = await call("update_slots", put("B", "C"));
    const removal = await write("update_slots", { slots: [{ slotId: slots[0].slotId, remove: true }] });
    const closing = await write("update_slots", put("C", "A"));
    expect(await refusedUndo(removal)).toMatch(new RegExp(`cycle: B > C > A > B.*${closing}`));
    await undo(closing);
    const deletion = await write("delete_composant", { composantId: ids.C });
    expect(await refusedUndo(removal)).toMatch(new RegExp(`was deleted.*${deletion}`));
  });

  test("does not stop a stock movement from being undone by its opposite, once", async () => {
    const { call, write, undo, refusedUndo } = await workshop();
    const level = async () => (await call("list_stock")).items[0].quantity;
    const delivery = await write("adjust_stock", { itemId: "A", delta: 10 });
    const withdrawal = await write("adjust_stock", { itemId: "A", delta: -2 });
    const later = await write("adjust_stock", { itemId: "A", delta: -3 });
    const undone = await undo(withdrawal);
    expect(await level()).toBe(7);
    expect(await refusedUndo(withdrawal)).toContain(`already undone by ${undone}`);
    expect(await refusedUndo(delivery)).toMatch(new RegExp(`would leave -3.*${later}`));
    await undo(undone);
    await undo(withdrawal);
    expect(await level()).toBe(7);
  });

  test("an attachment comes back with its text, until 30 days have passed", async () => {
    const { call, write, undo, refusedUndo } = await workshop();
    const { id: documentId } = await call("add_document", { entityId: "A", name: "note", text: "Torque to 85." });
    await undo(await write("delete_document", { documentId }));
    expect((await call("search_documents", { query: "torque" })).hits).toMatchObject([{ documentId }]);
    const deletion = await write("delete_document", { documentId });
    await server.records.write((db) =>
      db.updateTable("blobs").set({ releasedAt: "2001-01-01" }).where("releasedAt", "is not", null).execute(),
    );
    await call("add_document", { entityId: "B", name: "other", text: "Other." });
    expect(await refusedUndo(deletion)).toContain("over 30 days ago");
  });
});
