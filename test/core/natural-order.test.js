import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compareNames, LONGEST_SORT_KEY, sortKeyOf } from "../../dist/core/natural-order.js";
import { fold } from "../../dist/core/text.js";
import { bearer } from "../support/clients.js";
import { openServer } from "../support/plant.js";

const server = await openServer();
const namesOf = (rows) => rows.map(({ name }) => name);

/** The order as the docs give it, with no key: a character or a whole number at a time. */
function expectedOrder(a, b) {
  const [left, right] = [a, b].map((name) => fold(name).match(/\d+|\D/gu) ?? []);
  for (const [index, own] of left.entries()) {
    const other = right[index];
    if (other === undefined) return 1;
    const [x, y] = /\d/.test(own) && /\d/.test(other) ? [BigInt(own), BigInt(other)] : [own[0], other[0]];
    if (x !== y) return x < y ? -1 : 1;
  }
  return left.length < right.length ? -1 : 0;
}

const number = fc.oneof(fc.nat(12), fc.bigInt({ min: 0n, max: 10n ** 20n }), fc.constantFrom("007", "99999999"));
const word = fc.constantFrom("a", "B", "é", "E", "œ", "Ж", " ", "-", ". ", "/", ":", "_");
const name = fc.array(fc.oneof(number, word), { maxLength: 5 }).map((pieces) => `L${pieces.join("")}`.trim());

test("keys sort digits by their value, however many they are", () => {
  fc.assert(
    fc.property(name, name, (a, b) => compareNames(a, b) === expectedOrder(a, b)),
    { numRuns: 20_000 },
  );
});

test("a decimal sorts by its value, and a numbered clause by its parts", () => {
  for (const inOrder of [
    ["0,25 kW", "0.37 kW", "0,5 kW", "0,75 kW", "1 kW", "1,1 kW", "5,5 kW", "11 kW"],
    ["M2x6", "M2.5x6", "M3x6", "M3x10"],
    ["1.2.3", "1.2.10", "1.10.1"],
  ])
    expect(inOrder.toReversed().sort(compareNames)).toEqual(inOrder);
});

test("the database, and what is sorted outside it, give that order", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(name, { minLength: 2, maxLength: 25 }), async (names) => {
      const { call } = await server.newPlant();
      const { id: siteId } = await call("create_site", { name: "North" });
      const { id: machineId } = await call("create_machine", { name: "Press", siteId });
      const pieces = [];
      for (const each of names) {
        pieces.push(await call("create_piece", { name: each }));
        await call("adjust_stock", { itemId: pieces.at(-1).id, siteId, count: 1 });
      }
      await call("add_machine_links", { machineId, links: pieces.map(({ id }) => ({ entityId: id })) });
      const idsOf = (rows) => rows.map(({ id }) => id);
      const expected = idsOf(pieces.toSorted((a, b) => expectedOrder(a.name, b.name) || (a.id < b.id ? -1 : 1)));
      expect(idsOf((await call("list_pieces")).items)).toEqual(expected);
      expect((await call("list_stock")).items.map(({ item }) => item.id)).toEqual(expected);
      expect(idsOf((await call("get_bom", { itemId: machineId })).items)).toEqual(expected);
    }),
    { numRuns: 8 },
  );
});

test("model types, profiles, free fields, shelves and exports are in that order, and a renamed record moves", async () => {
  const plant = await server.newPlant();
  const { call } = plant;
  const inOrder = ["Line 1", "line 2", "Line 10", "Line 11"];
  const admin = await plant.person({ name: "Line 1" });
  const { id: entityId } = await call("create_product", { name: "Oil" });
  await call("create_site", { name: "North" });
  for (const each of inOrder.toReversed()) {
    await call("create_model_type", { name: each, category: "piece" });
    await call("upsert_custom_field_values", { entityId, fields: [{ name: each, value: "x" }] });
    await call("adjust_stock", { itemId: (await call("create_piece", { name: each })).id, count: 1, bin: each });
    if (each !== admin.name) await plant.profile({ name: each });
  }
  expect(namesOf((await call("list_model_types")).items)).toEqual(inOrder);
  expect(namesOf((await admin.send("GET", "/admin/profiles")).items)).toEqual(inOrder);
  expect(namesOf((await call("list_custom_field_values", { entityId })).items)).toEqual(inOrder);
  expect((await call("list_stock", { bin: "Line" })).items.map(({ bin }) => bin)).toEqual(inOrder);
  const file = await server.fetch("/api/export?as=pieces&format=csv", { headers: bearer(await plant.token()) });
  expect(namesOf(parse(await file.text(), { columns: true }))).toEqual(inOrder);

  await call("update_piece", { pieceId: "Line 1", name: "Line 9" });
  expect(namesOf((await call("list_pieces")).items)).toEqual(["line 2", "Line 9", "Line 10", "Line 11"]);
});

test("the longest names fit the index", async () => {
  const { call } = await server.newPlant();
  const ideograph = (index) => String.fromCodePoint(0x4e00 + ((index * 7919) % 20_000));
  const spelled = (characterAt) => Array.from({ length: 500 }, (_, index) => characterAt(index)).join("");
  for (const long of [spelled(ideograph), spelled((index) => (index % 2 ? ideograph(index) : "7"))])
    expect(await call("create_piece", { name: long })).toMatchObject({ name: long });
  expect(sortKeyOf("ß1".repeat(250))).toHaveLength(LONGEST_SORT_KEY);
});
