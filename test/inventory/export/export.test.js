import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { bearer } from "../../support/clients.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function newPlant() {
  const plant = await server.newPlant();
  const headers = bearer(await plant.token());
  return {
    ...plant,
    download: async (query) =>
      Buffer.from(await (await server.fetch(`/api/export?${new URLSearchParams(query)}`, { headers })).arrayBuffer()),
    async load(bytes, { as, format }) {
      const body = new FormData();
      body.append("file", new Blob([bytes]), `table.${format}`);
      body.append("as", as);
      return (await server.fetch("/api/import", { method: "POST", body, headers })).json();
    },
  };
}

const FORMS = [{ format: "csv", locale: "en" }, { format: "csv", locale: "fr" }, { format: "xlsx" }];
const AWKWARD = [
  "=1+1",
  "-KM1",
  "+24V",
  "@home",
  "000420",
  "12.10",
  "9.5E+12",
  "-",
  "'x",
  "'=x",
  'a;=b,"c"',
  "#N/A",
  "Total",
  "N/A",
];

test.each(FORMS)("no text runs as a formula, and all of it comes back: %o", async (form) => {
  const [source, target] = [await newPlant(), await newPlant()];
  const steps = AWKWARD.map((name) => ({ tool: "create_piece", arguments: { name, reference: name, prix: "1.234" } }));
  await source.call("apply_changes", { steps });
  const query = { as: "pieces", ...form };
  const bytes = await source.download(query);
  if (form.format === "csv") {
    expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    const cells = parse(bytes, { bom: true, delimiter: form.locale === "fr" ? ";" : "," }).flat();
    expect(cells.filter((cell) => /^[-=+@]/.test(cell))).toEqual([]);
    expect(cells).toContain(form.locale === "fr" ? "1,2340" : "1.2340");
  } else expect(strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"])).not.toContain("<f>");

  expect(await target.load(bytes, query)).toMatchObject({ created: AWKWARD.length, errors: [] });
  const pieces = async ({ call }) =>
    (await call("list_pieces")).items.map(({ name, reference, prix }) => [name, reference, prix]);
  expect(await pieces(target)).toEqual(await pieces(source));
});

const text = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc
    .string({ unit: fc.constantFrom(..."aé1 ,;\"'=-.€/#:"), minLength: 1, maxLength: 8 })
    .filter((value) => value.trim()),
);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const amount = fc
  .tuple(fc.integer({ min: 1, max: 9_999_999 }), fc.integer({ min: 0, max: 6 }))
  .map(([digits, places]) => Number(`${digits}e-${places}`));
const part = fc.record({
  kind: fc.constantFrom("composant", "piece"),
  fields: fc.record({
    name: text,
    reference: maybe(text),
    description: maybe(text.map((value) => `${value}\n${value}`)),
    prix: maybe(amount),
  }),
  supplierReference: maybe(text),
  note: maybe(text),
  quantity: amount,
  holder: fc.nat(),
});

async function build({ call }, parts) {
  await call("create_site", { name: "North" });
  await call("create_constructeur", { name: "SKF" });
  const holders = [await call("create_machine", { name: "Line", siteId: "North" })];
  for (const [index, { kind, fields, supplierReference, note, quantity, holder }] of parts.entries()) {
    const reference = fields.reference && fields.reference + " .".repeat(index);
    const constructeurs = [{ constructeurId: "SKF", reference: supplierReference }];
    const item = await call(`create_${kind}`, { ...fields, reference, constructeurs });
    await call("adjust_stock", { itemId: item.id, count: quantity, bin: note });
    if (note) await call("upsert_custom_field_values", { entityId: item.id, fields: [{ name: "Note", value: note }] });
    const owner = holders[holder % holders.length];
    if (owner === holders[0])
      await call("add_machine_links", { machineId: owner.id, links: [{ type: kind, entityId: item.id, quantity }] });
    else {
      const slots = [{ add: true, [kind === "piece" ? "selectedPieceId" : "selectedComposantId"]: item.id, quantity }];
      await call("update_slots", { entityId: owner.id, slots });
    }
    if (kind === "composant") holders.push(item);
  }
}

test("an export imports back with no change, and rebuilds the machine in an empty plant", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(part, { minLength: 6, maxLength: 12 }),
      fc.constantFrom(...FORMS),
      async (parts, form) => {
        const [source, target] = [await newPlant(), await newPlant()];
        await build(source, parts);
        for (const query of [
          { as: "pieces", ...form },
          { as: "bom", ...form },
        ])
          expect(await source.load(await source.download(query), query)).toMatchObject({ errors: [], changeId: null });

        const query = { as: "bom", ...form };
        expect(await target.load(await source.download(query), query)).toMatchObject({ errors: [] });
        const cost = async ({ call }) => (await call("get_bom", { itemId: "Line" })).totalCost;
        expect(await cost(target)).toBe(await cost(source));
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 5), endOnFailure: true },
  );
});
