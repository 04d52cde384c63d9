import fc from "fast-check";
import { distance } from "fastest-levenshtein";
import { expect, test } from "vitest";
import { firstAlike } from "../../../dist/inventory/import/plan/similar-names.js";
import { openServer } from "../../support/plant.js";

function areAlike(a, b) {
  if (a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return false;
  const shortest = Math.min(a.length, b.length);
  return a === b || (shortest >= 3 && (a.startsWith(b) || b.startsWith(a))) || (shortest >= 5 && distance(a, b) === 1);
}

test("the index finds what comparing all pairs finds", () => {
  // So few characters make near misses of every kind common.
  const character = fc.constantFrom(..."aaaaaabbbc12𠮷");
  const codes = fc.array(fc.string({ unit: character, maxLength: 8 }), { maxLength: 60, size: "max" });
  fc.assert(
    fc.property(codes, (all) => {
      expect(firstAlike(all)).toEqual(all.map((code) => all.findIndex((other) => areAlike(code, other))));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("200,000 names are all looked at", () => {
  const codes = Array.from({ length: 200_000 }, (_, index) => `maker${index}`);
  expect(firstAlike([...codes, "makr199999"])).toEqual([...codes.keys(), 199_999]);
});

test("an import warns of a lookalike however many names come before it, known or new", async () => {
  const { call } = await (await openServer()).newPlant();
  const load = (names) => call("import_table", { as: "constructeurs", csv: ["Name", ...names].join("\n") });
  const many = (word) => Array.from({ length: 1100 }, (_, index) => `${word} ${index}`);
  await load([...many("Forge"), "Zimmer"]);
  const { warnings } = await load([...many("Atelier"), "Zimmer France"]);
  expect(warnings).toEqual(['The new constructeur "Zimmer France" looks like "Zimmer". Both are kept.']);
});
