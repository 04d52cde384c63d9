import Big from "big.js";
import { parse } from "csv-parse/sync";
import { strFromU8, unzipSync } from "fflate";
import { readXlsx } from "hucre/xlsx";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { bearer } from "../../support/clients.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const { call } = await server.connect();
const viewer = bearer(await server.token({ role: "viewer" }));

const get = (what, query, headers = viewer) =>
  server.fetch(`/api/export/${what}?${new URLSearchParams(query)}`, { headers });
const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());
const rowsOf = async (what, query) =>
  parse(await bytesOf(await get(what, { ...query, format: "csv" })), { bom: true, columns: true });

const numberIn = (cell) => (cell === "" ? null : Number(cell));
const numberOf = (value) => numberIn(value ?? "");
const timeOf = (at) => at?.slice(0, 19).replace("T", " ") ?? "";

await call("create_site", { name: "North" });
await call("create_site", { name: "Store", parentId: "North" });
await call("create_site", { name: "South" });
await call("create_machine", { name: "Press", reference: "PR-1", siteId: "South" });
for (const name of ["Rubix", "SKF"]) await call("create_constructeur", { name });
const rubix = (terms) => ({ constructeurId: "Rubix", ...terms });
const PARTS = [
  {
    name: "Belt 10",
    reference: "007",
    prix: "12.5",
    constructeurs: [
      { constructeurId: "SKF", reference: "S-1", role: "maker" },
      rubix({ reference: "R-1", prix: "11.255", packSize: 4 }),
    ],
  },
  { name: "Belt 2", reference: "B2", prix: "0.333333", unit: "m", constructeurs: [rubix({ reference: "R-2" })] },
  { name: "Bearing", reference: "BE", constructeurs: ["SKF"] },
  { name: "Grease", reference: "GR", prix: "3", unit: "kg" },
];
for (const [index, part] of PARTS.entries()) {
  const { id: itemId } = await call("create_piece", part);
  await call("adjust_stock", { itemId, siteId: "Store", count: 1.5, minimum: 3, maximum: 7, bin: `A-${11 - index}` });
  await call("adjust_stock", {
    itemId,
    siteId: "South",
    delta: 2.5,
    minimum: index === 1 ? 3 : 1,
    onOrder: index === 0 ? 5 : null,
  });
}
await call("adjust_stock", { itemId: "007", machineId: "PR-1", delta: -1, note: "Torn" });
await call("adjust_stock", { itemId: "GR", siteId: "South", delta: 2, constructeurId: "Rubix", unitPrice: "2.9" });
const { id: goneId } = await call("create_piece", { name: "Gone", prix: "1", unit: "l" });
await call("adjust_stock", { itemId: goneId, siteId: "South", delta: 2, at: "2020-01-01" });
await call("delete_piece", { pieceId: goneId });

test.each([
  [{}, 8],
  [{ siteId: "North" }, 4],
  [{ bin: "A" }, 4],
  [{ toOrder: true, query: "belt" }, 3],
  [{ noConstructeur: true }, 2],
  [{ noConstructeur: false }, 6],
  [{ asOf: "2021-01-01" }, 1],
  [{ bin: "Z" }, 0],
])("the stock's export has the values and the order of list_stock: %o", async (filters, count) => {
  const { items } = await call("list_stock", filters);
  const rows = await rowsOf("stock", filters);
  expect(rows).toHaveLength(count);
  const texts = ["Part", "Reference", "Site", "Bin", "Unit", "Last counted (UTC)"];
  expect(rows.map((row) => texts.map((header) => row[header]))).toEqual(
    items.map(({ item, site, bin, lastCountedAt }) =>
      [item.name, item.reference, site.path ?? site.name, bin, item.unit, timeOf(lastCountedAt)].map(
        (text) => text ?? "",
      ),
    ),
  );
  const numbers = ["Quantity", "Minimum", "Maximum", "On order", "Price", "Value"];
  expect(rows.map((row) => numbers.map((header) => numberIn(row[header])))).toEqual(
    items.map(({ quantity, minimum, maximum, onOrder, item, value }) =>
      [quantity, minimum, maximum, onOrder, item.prix, value].map(numberOf),
    ),
  );
});

test.each([{}, { siteId: "North" }])("each supplier's order adds up to its group in list_stock: %o", async (where) => {
  const { items: groups } = await call("list_stock", { ...where, toOrder: true, groupBy: "constructeur" });
  expect(groups.map(({ group }) => group?.name)).toEqual(["Rubix", undefined, "SKF"]);
  for (const { group, count, orderValue } of groups) {
    const rows = await rowsOf("order", { ...where, constructeurId: group?.id ?? "none" });
    const total = rows.reduce((sum, row) => sum.plus(row["Line total"] || 0), new Big(0));
    expect([rows.length, total.toFixed(6)]).toEqual([count, new Big(orderValue).toFixed(6)]);
  }
});

test("an order is in whole packs, on the usual supplier's terms, and in French when asked", async () => {
  const response = await get("order", { constructeurId: "Rubix", siteId: "North", format: "csv", locale: "fr" });
  expect(response.headers.get("content-disposition")).toContain('filename="commande Rubix.csv"');
  expect((await response.text()).split("\r\n")).toEqual([
    "Fournisseur;Référence fournisseur;Notre référence;Article;Quantité à commander;Unité;Conditionnement;Prix unitaire;Total de la ligne;Site",
    'Rubix;R-2;B2;Belt 2;"5,5";m;;"0,333333";"1,8333315";North / Store',
    'Rubix;R-1;007;Belt 10;8;;4;"11,2550";"90,04";North / Store',
    "",
  ]);
});

test.each([
  [{}, 12],
  [{ machineId: "PR-1" }, 1],
  [{ kind: "receipt", since: "2021-01-01" }, 5],
])("the ledger's export has the values and the order of list_movements: %o", async (filters, count) => {
  const { items } = await call("list_movements", filters);
  const rows = await rowsOf("movements", filters);
  expect(rows).toHaveLength(count);
  const units = { "Belt 2": "m", Grease: "kg", Gone: "l" };
  for (const [index, { at, kind, item, site, machine, constructeur, note, actor, ...figures }] of items.entries()) {
    const row = rows[index];
    expect(row).toMatchObject({
      "Date (UTC)": timeOf(at),
      Part: item.name,
      Reference: item.reference ?? "",
      Site: site.path ?? site.name,
      Unit: units[item.name] ?? "",
      Machine: machine?.name ?? "",
      "Machine's reference": machine?.reference ?? "",
      Supplier: constructeur?.name ?? "",
      Note: note ?? "",
      By: actor,
    });
    expect(row.Kind.toLowerCase()).toBe(kind);
    expect([row.Quantity, row["Unit price"], row.Value].map(numberIn)).toEqual(
      [figures.delta, figures.unitPrice, figures.value].map(numberOf),
    );
  }
});

test("text stays text, and a workbook has real numbers and times", async () => {
  const plant = await server.newPlant();
  const headers = bearer(await plant.token());
  await plant.call("create_site", { name: "@site" });
  const { id: itemId } = await plant.call("create_piece", { name: "=1+1", reference: "007", prix: "1.234" });
  await plant.call("adjust_stock", { itemId, delta: 5, at: "2020-01-01" });
  await plant.call("adjust_stock", { itemId, delta: -2, note: "+note", at: "2020-02-03T04:05:00Z" });

  const workbook = await bytesOf(await get("movements", { locale: "fr" }, headers));
  expect(strFromU8(unzipSync(workbook)["xl/worksheets/sheet1.xml"])).not.toContain("<f>");
  const [, newest] = (await readXlsx(workbook)).sheets[0].rows;
  expect(newest[0].getTime() / 1000).toBeCloseTo(Date.parse("2020-02-03T04:05:00Z") / 1000, 1);
  expect(newest.slice(1, 9)).toEqual(["Sortie", "=1+1", "007", "@site", -2, null, 1.234, -2.468]);
  const csv = await (await get("movements", { format: "csv" }, headers)).text();
  expect(csv).toContain("2020-02-03 04:05:00,Withdrawal,'=1+1,007,'@site,-2,,1.2340,-2.4680,,,,'+note,");
});

test("each takes the scope of its list, and neither paging nor groups", async () => {
  const headers = bearer(await server.token({ scopes: ["tool:list_movements"] }));
  const statusOf = async (what, query) => (await get(what, { format: "csv", ...query }, headers)).status;
  expect([await statusOf("stock"), await statusOf("order", { constructeurId: "none" })]).toEqual([403, 403]);
  expect([await statusOf("movements"), await statusOf("movements", { page: 2 })]).toEqual([200, 400]);
  for (const query of [{ groupBy: "site" }, { constructeurId: "Rubix", noConstructeur: true }])
    expect((await get("stock", query)).status).toBe(400);
  expect((await get("order", { constructeurId: "Nobody" })).status).toBe(404);
});

test("more rows than an import takes are refused, with their number", async () => {
  const plant = await server.newPlant();
  const { id: siteId } = await plant.call("create_site", { name: "North" });
  const { id: itemId } = await plant.call("create_piece", { name: "Belt" });
  await server.records.write((db) =>
    sql`insert into movements ("tenantId", id, "ownerId", "siteId", seq, at, kind, origin, delta)
      with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n <= 200000)
      select ${plant.tenantId}, 'mov_' || n, ${itemId}, 'sit_' || n, n, '2020-01-01T00:00:00.000Z', 'receipt', 'earlier', '1'
      from numbers`.execute(db),
  );
  const headers = bearer(await plant.token());
  for (const [what, query] of [
    ["movements", {}],
    ["stock", { asOf: "2021-01-01" }],
  ]) {
    const { message } = await (await get(what, query, headers)).json();
    expect(message).toContain("at most 200,000 rows, as an import does, and 200,001 match");
  }
  expect((await get("movements", { siteId }, headers)).status).toBe(200);
});
