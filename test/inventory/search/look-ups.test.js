// The index only chooses which entries are ranked. So whatever it skips, ranking all of them must give the same.
import fc from "fast-check";
import { expect, test } from "vitest";
import { fold } from "../../../dist/core/text.js";
import { readPlant } from "../../../dist/inventory/kernel/tool.js";
import { findSites } from "../../../dist/inventory/search/find.js";
import { entriesFor } from "../../../dist/inventory/search/matching.js";
import { parseQuery } from "../../../dist/inventory/search/query.js";
import { ranked } from "../../../dist/inventory/search/ranking.js";
import { searchEntries } from "../../../dist/inventory/search/search.js";
import { surroundingsOf } from "../../../dist/inventory/search/surroundings.js";
import { fittedOrStockedAt } from "../../../dist/inventory/subjects/sites/contents.js";
import { scopeOfSites } from "../../../dist/inventory/subjects/sites/search-scope.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const { call, tenantId, rowsOf } = await server.newPlant();
const reading = (work) => readPlant(server.app.inventory, { caller: { tenantId } }, work);

const NOUNS = ["Joint", "Jointure", "Vanne", "Roulement", "Kolbex"];
const SIZES = ["", "inox", "M8x20", "M8x200", "1000 mm", "1000mm", "DN 50", "DN50", "5,5 kW", "6204 2RSH"];
const SUPPLIERS = Array.from({ length: 45 }, (_, place) => `${place === 30 ? "Kolbex" : `Maison${place}`} SA`);
const STORES = Array.from({ length: 25 }, (_, place) => `Casier ${place}`);
const LONG_REFERENCE = `${"W".repeat(120)}-7741`;

const oneOf = (list) => fc.constantFrom(...list);
const partsDrawn = fc.record({
  noun: oneOf(NOUNS),
  size: oneOf(SIZES),
  family: oneOf(["6204-2RS/", "ART-1000", "3RA1000-5XB", "é2-", "Ø"]),
  supplier: oneOf(SUPPLIERS),
  store: oneOf([...STORES, ...Array(60).fill("Sud")]),
  fittedIn: oneOf(["", "", "Presse", "Four"]),
});
const parts = fc
  .sample(partsDrawn, { numRuns: 400, unbiased: true })
  .map((part, place) => ({ ...part, reference: `${part.family}${place}`, bin: `A-${place % 9}` }));

await call("create_site", { name: "Nord" });
for (const name of STORES) await call("create_site", { name, parentId: "Nord" });
const imported = (as, header, rows) =>
  call("import_table", { as, csv: [header, ...rows.map((cells) => cells.join(";"))].join("\n") });
await imported("pieces", "Name;Reference;Supplier;Site;Bin;Stock", [
  ...parts.map((part) => [`${part.noun} ${part.size}`, part.reference, part.supplier, part.store, part.bin, 1]),
  ["Cale", LONG_REFERENCE, "", "", "", ""],
]);
await imported(
  "bom",
  "Machine;Site;Reference;Quantity",
  parts.flatMap(({ fittedIn, reference }) =>
    fittedIn ? [[fittedIn, fittedIn === "Four" ? "Est" : "Sud", reference, 1]] : [],
  ),
);
const records = await rowsOf("entities");
const KINDS = ["piece", "machine", "site", "constructeur"];

const fragments = fc
  .tuple(oneOf(parts), fc.nat(5), fc.nat(3))
  .map(([{ reference }, start, cut]) => reference.slice(start, reference.length - cut) || reference);
const queries = fc
  .array(
    fc.oneof(
      oneOf(NOUNS),
      oneOf(SIZES),
      oneOf(["SA", "Kolbex SA", "A-3", "join", "casier", "Joint 1", "Vanne M"]),
      fragments,
    ),
    {
      minLength: 1,
      maxLength: 3,
    },
  )
  .map((some) => some.join(" ").trim() || "1000");

async function everyMatch(reader, text, siteIds) {
  const there = siteIds && (await fittedOrStockedAt(reader, siteIds));
  const ids = records.map(({ id }) => id).filter((id) => there?.has(id) ?? true);
  const query = await parseQuery(reader, text, "asTyped");
  return ranked(await entriesFor(reader, ids), query, await surroundingsOf(reader, text, query));
}

const idsOf = (entries) => entries.map(({ entityId }) => entityId);

test("a search gives what ranking every record gives, or some of that and says so", async () => {
  const outcomes = { whole: 0, capped: 0, cappedForNothing: 0 };
  const asked = [queries, oneOf([undefined, "Nord", "Sud", "Est"]), oneOf([5, 30, 1000])];
  await fc.assert(
    fc.asyncProperty(...asked, (text, site, most) =>
      reading(async (reader) => {
        const siteIds = site && (await findSites(reader, site));
        const expected = idsOf(await everyMatch(reader, text, siteIds));
        if (expected.length === 0) return;
        const scope = siteIds && (await scopeOfSites(reader, siteIds));
        const { entries, isCapped } = await searchEntries(reader, text, KINDS, { scope, most });
        const found = idsOf(entries);
        expect(found).toEqual(isCapped ? expected.filter((id) => found.includes(id)) : expected);
        outcomes[!isCapped ? "whole" : found.length === most ? "capped" : "cappedForNothing"]++;
      }),
    ),
    { numRuns: 400 },
  );
  expect(outcomes.whole).toBeGreaterThan(50);
  expect(outcomes.capped).toBeGreaterThan(20);
  expect(outcomes.cappedForNothing).toBeLessThan(5);
});

test("a list by reference has every record whose reference holds the text, and no other", async () => {
  const pieces = records.filter(({ kind }) => kind === "piece");
  await fc.assert(
    fc.asyncProperty(fragments, async (text) => {
      const holders = pieces.filter(({ reference }) => fold(reference).includes(fold(text)));
      expect((await call("list_pieces", { reference: text, limit: 1 })).total).toBe(holders.length);
    }),
    { numRuns: 60, examples: [["W-7741"], ["6204-2rs"], ["62042RS"], ["E2-1"]] },
  );
});
