import fc from "fast-check";
import { expect, test } from "vitest";
import { openServer } from "../../support/plant.js";
import { randomWrites, searchResults, stateOf, writerOn } from "../../support/random-writes.js";
import { brokenRules, reaches } from "../../support/rules.js";

const server = await openServer();
const { tools } = await (await server.connect()).client.listTools();
const onlyAdds = (tool) => !tools.find(({ name }) => name === tool).annotations.destructiveHint;

/** PostgreSQL gives rows in another order when it changes its plan. */
const sorted = (state) =>
  Object.entries(state).map(([table, rows]) => [table, rows.toSorted((a, b) => a.id.localeCompare(b.id))]);

/** What a scan of every row finds. */
function scanned({ entities, lines, supplies, aliases, fieldValues, stock }, word) {
  const says = (row) => [row.name, row.reference, row.serialNumber, row.bin].join(" ").includes(word);
  const isNamedAround = (id) => {
    const record = entities.find((entity) => entity.id === id);
    return Boolean(record) && (says(record) || isNamedAround(record.parentId));
  };
  const owners = [
    ...[...lines, ...supplies, ...aliases, ...stock].filter(says),
    ...supplies.filter(({ constructeurId }) => isNamedAround(constructeurId)),
    ...fieldValues.filter(({ value }) => value === word),
  ].map(({ ownerId }) => ownerId);
  return entities
    .filter(({ kind }) => kind !== "model_type")
    .filter((entity) => says(entity) || owners.includes(entity.id) || isNamedAround(entity.siteId ?? entity.parentId))
    .map(({ id }) => id)
    .sort();
}

test("random writes leave no cycle, dangling line or stale search entry, and a refused one leaves nothing", async () => {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(randomWrites(50), async (steps) => {
      const plant = await server.newPlant();
      const callFor = await writerOn(plant);
      let state = await stateOf(plant);
      for (const step of steps) {
        const [tool, args] = await callFor(step);
        const { code = "done", message } = await plant.attempt(tool, args);
        expect(["done", "CONFLICT", "NOT_FOUND", "VALIDATION"], message).toContain(code);
        outcomes.add(`${step.write} ${code}`);
        if (step.write === "nest" && code !== "NOT_FOUND") {
          expect(code).toBe(
            reaches(state.lines, args.slots[0].selectedComposantId, args.entityId) ? "CONFLICT" : "done",
          );
        }
        const next = await stateOf(plant);
        if (code !== "done") expect(sorted(next)).toEqual(sorted(state));
        if (onlyAdds(tool))
          for (const table in state) expect(next[table], tool).toEqual(expect.arrayContaining(state[table]));
        state = next;
        expect(brokenRules(state)).toEqual([]);
      }
      for (const [word, ids] of Object.entries(await searchResults(plant)))
        expect(ids, word).toEqual(scanned(state, word));
      expect((await plant.rowsOf("searchEntries")).map(({ entityId }) => entityId).sort()).toEqual(
        state.entities.map(({ id }) => id).sort(),
      );
    }),
    { numRuns: 8, endOnFailure: true },
  );
  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      "nest done",
      "nest CONFLICT",
      "deleteRecord done",
      "deleteRecord CONFLICT",
      "changeType done",
    ]),
  );
});
