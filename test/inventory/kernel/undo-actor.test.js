import fc from "fast-check";
import { expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const ALL = { actor: "rogue", since: "1h" };

async function workshop() {
  const plant = await server.newPlant();
  for (const name of ["A", "B", "C"]) await plant.call("create_piece", { name, prix: 1 });
  const prices = async () =>
    Object.fromEntries((await plant.call("list_pieces")).items.map(({ name, prix }) => [name, Number(prix ?? 0)]));
  return { ...plant, prices, rogue: await plant.connect({ name: "Rogue" }) };
}

const reprice = async (who, pieceId, prix) => (await who.call("update_piece", { pieceId, prix })).changeId;
const undo = async (who, ...changeIds) => (await who.call("undo_change", { changeIds })).changeId;

test("all that one caller did since a time goes, and what others did stays", async () => {
  const plant = await workshop();
  const { rogue, call, refusal, prices } = plant;
  await reprice(rogue, "A", 2);
  await new Promise((resolve) => setTimeout(resolve, 5));
  const since = new Date().toISOString();
  await reprice(rogue, "A", 3);
  await undo(rogue, await reprice(plant, "B", 5));
  await rogue.call("create_piece", { name: "Planted" });
  // Its own undo cancels this out, so the later price is not in the way.
  await undo(rogue, await reprice(rogue, "C", 7));
  await reprice(plant, "C", 9);

  const { changeId, undone } = await call("undo_change", { actor: "rogue", since });
  expect(undone).toHaveLength(3);
  expect(await prices()).toEqual({ A: 2, B: 5, C: 9 });
  expect(await refusal("undo_change", { actor: rogue.own.id, since })).toMatch(/^CONFLICT.*still stands/);
  await undo(plant, changeId);
  expect(await prices()).toEqual({ A: 3, B: 1, C: 9, Planted: 0 });
});

test("it says what is missing, ambiguous or in the way, and changes nothing", async () => {
  const plant = await workshop();
  const { rogue, refusal, connect, dump } = plant;
  const changeIds = [await reprice(rogue, "A", 2)];
  const blocking = await reprice(plant, "A", 3);
  const namesake = await connect({ name: "rogue" });
  await reprice(namesake, "B", 2);
  const before = await dump();
  for (const args of [{}, { actor: "rogue" }, { since: "1h" }, { ...ALL, changeIds }])
    expect(await refusal("undo_change", args)).toMatch(/^VALIDATION.*changeIds is required/);
  expect(await refusal("undo_change", { ...ALL, actor: "nobody" })).toMatch(/^NOT_FOUND/);
  const ambiguous = await refusal("undo_change", ALL);
  for (const part of ["VALIDATION", rogue.own.id, namesake.own.id]) expect(ambiguous).toContain(part);
  expect(await refusal("undo_change", { ...ALL, actor: rogue.own.id })).toMatch(
    RegExp(`^CONFLICT.*${blocking}.*Undo that first`),
  );
  const scoped = await connect({ scopes: ["tool:undo_change"] });
  expect(await scoped.refusal("undo_change", { ...ALL, actor: namesake.own.id })).toMatch(/^FORBIDDEN_TOOL/);
  expect(await dump()).toEqual(before);
});

test("however a caller mixes writes, undos and undos of undos, the plant goes back to what it was", async () => {
  const step = fc.record({
    undoes: fc.uniqueArray(fc.nat(20), { maxLength: 2 }),
    piece: fc.constantFrom("A", "B", "C"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 10 }), async (steps) => {
      const plant = await workshop();
      const ids = [await reprice(plant, "B", 4), await reprice(plant, "C", 6)];
      const before = await plant.prices();
      ids.push(await reprice(plant.rogue, "A", 100));
      for (const [index, { undoes, piece }] of steps.entries()) {
        const { data } = await (undoes.length > 0
          ? plant.rogue.attempt("undo_change", { changeIds: undoes.map((die) => ids[die % ids.length]) })
          : plant.rogue.attempt("update_piece", { pieceId: piece, prix: 10 + index }));
        if (data) ids.push(data.changeId);
      }
      const { message = "still stands" } = await plant.attempt("undo_change", ALL);
      expect(message).toContain("still stands");
      expect(await plant.prices()).toEqual(before);
    }),
    { numRuns: 12 },
  );
});
