import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { bearer } from "../../support/clients.js";
import { pdfOf } from "../../support/office-files.js";
import { newFolder, newPlace, POSTGRES_URL, writeFiles } from "../../support/places.js";
import { openServer } from "../../support/plant.js";
import { run, runJson } from "../../support/program.js";

const server = await openServer();

async function newPlant() {
  const plant = await server.newPlant();
  return {
    ...plant,
    load: (as, csv, more) => plant.call("import_table", { as, csv, ...more }),
    names: async (tool) => (await plant.call(tool)).items.map(({ name }) => name),
  };
}

describe("flat lists", () => {
  test("come in with prices, suppliers, stock and fields, as one change that can be undone", async () => {
    const { load, call, dump, names } = await newPlant();
    const csv =
      "\ufeffNom;Réf;Prix;Fournisseur;Réf fournisseur;Stock;Mini;Casier;field:Matière\nVis, inox;V1;0,15;Würth;W-77;40;50;A3;A2\n";
    const before = await dump();
    const preview = await load("pieces", csv, { site: "Nord", dryRun: true });
    expect(preview).toMatchObject({ rows: 1, created: 1, changeId: null, mapping: { Nom: "name", Mini: "minimum" } });
    expect(await dump()).toEqual(before);

    const { changeId } = await load("pieces", csv, { site: "Nord" });
    expect(await call("get_piece", { pieceId: "W-77" })).toMatchObject({
      name: "Vis, inox",
      reference: "V1",
      prix: "0.15",
    });
    expect((await call("list_stock", { belowMinimum: true })).items).toMatchObject([{ quantity: 40, bin: "A3" }]);
    expect((await call("search_inventory", { query: "vis a2" })).total).toBe(1);
    expect((await call("get_entity_history", { entityId: "V1" })).items).toMatchObject([
      { changeId, tool: "import_table" },
    ]);

    const loaded = await dump();
    expect(await load("pieces", csv, { site: "Nord" })).toMatchObject({ created: 0, unchanged: 1, changeId: null });
    expect(await dump()).toEqual(loaded);
    await call("undo_change", { changeIds: [changeId] });
    expect([await names("list_pieces"), await names("list_sites"), await names("list_constructeurs")]).toEqual([
      [],
      [],
      [],
    ]);
  });

  test("match by id, then reference, then name, and an empty cell erases nothing", async () => {
    const { load, call } = await newPlant();
    const { id } = await call("create_piece", { name: "Seal", reference: "S1", prix: "2" });
    await call("create_piece", { name: "Belt", reference: "B1", prix: "3" });
    await call("create_piece", { name: "Nut" });
    const csv = `id,name,reference,price\n${id},Lip seal,S2,\n17,Flat belt,b1,\n,NUT,,0.1\n`;
    expect(await load("pieces", csv)).toMatchObject({ created: 0, updated: 3 });
    expect((await call("list_pieces")).items).toMatchObject([
      { name: "Flat belt", reference: "B1", prix: "3.00" },
      { id, name: "Lip seal", reference: "S2", prix: "2.00" },
      { name: "Nut", prix: "0.10" },
    ]);
  });

  test("spellings of one supplier merge, lookalikes warn, and namesakes stay apart", async () => {
    const { load, names } = await newPlant();
    const csv = "Name,Ref,Supplier\nJoint,J20,SKF\nJoint,J25,skf \nBague,B1,SKF France\nAxe,A1,-\n";
    const { created, warnings } = await load("pieces", csv);
    expect(created).toBe(4);
    expect(warnings).toEqual([expect.stringMatching(/"SKF France" looks like "SKF"/)]);
    expect(await names("list_constructeurs")).toEqual(["SKF", "SKF France"]);
  });

  test("one bad row stops all, unless it is skipped", async () => {
    const { load, dump, names } = await newPlant();
    const csv = "Name,Price\nSeal,2\n,3\n";
    const before = await dump();
    const errors = [{ row: 3, column: "Name", value: null, message: expect.stringContaining("Fill it in") }];
    expect(await load("pieces", csv)).toMatchObject({ errors, created: 0, changeId: null });
    expect(await dump()).toEqual(before);
    expect(await load("pieces", csv, { skipInvalid: true })).toMatchObject({ errors, created: 1, skipped: 1 });
    expect(await names("list_pieces")).toEqual(["Seal"]);
  });

  test("a model type gives its slots and checks its fields", async () => {
    const { load, call } = await newPlant();
    const structure = {
      requirements: [{ name: "Bearing", type: "piece" }],
      customFields: [{ name: "Power", type: "number", unit: "kW" }],
    };
    await call("create_model_type", { name: "Motor", category: "composant", structure });
    const csv = "Name,Model type,Power (kW)\nM1,motor,4 kW\nM2,Motor,strong\n";
    expect((await load("composants", csv, { skipInvalid: true })).errors).toMatchObject([{ row: 3, value: "strong" }]);
    expect((await call("get_composant", { composantId: "M1" })).slots).toMatchObject([{ requirementName: "Bearing" }]);
    expect((await call("search_inventory", { fields: [{ name: "Power", op: "gt", value: "3" }] })).total).toBe(1);
  });

  test("it takes the scopes of the writes that it does", async () => {
    const { connect, dump } = await newPlant();
    const { call, refusal } = await connect({ scopes: ["tool:import_table", "tool:create_piece"] });
    const before = await dump();
    expect(await refusal("import_table", { as: "pieces", csv: "Name,Supplier\nSeal,SKF" })).toMatch(
      /tool:create_constructeur/,
    );
    expect(await dump()).toEqual(before);
    expect((await call("import_table", { as: "pieces", csv: "Name\nSeal" })).created).toBe(1);
  });
});

describe("parts lists", () => {
  const LIST = [
    "Level,Name,Ref,Qty,Price",
    "0,Conveyor,C-1,,",
    "1,Drive,D-1,2,",
    "2,Bearing,B-1,2,10",
    "2,Screw,S-1,4,0.5",
    "1,Idler,I-1,1,",
    "2,Drive,D-1,1,",
    "3,Bearing,B-1,2,10",
    "3,Screw,S-1,4,0.5",
    "1,Screw,S-1,3,0.5",
  ].join("\n");

  test("build a machine, and an assembly spelled out twice holds its parts once", async () => {
    const { load, call, names } = await newPlant();
    expect(await load("bom", LIST, { site: "North" })).toMatchObject({ rows: 9, created: 5, errors: [] });
    expect([await names("list_machines"), await names("list_composants")]).toEqual([["Conveyor"], ["Drive", "Idler"]]);
    const { items, totalCost } = await call("get_bom", { itemId: "C-1" });
    expect(Object.fromEntries(items.map(({ name, quantity }) => [name, quantity]))).toEqual({
      Bearing: 6,
      Drive: 3,
      Idler: 1,
      Screw: 15,
    });
    expect(totalCost).toBe("67.50");
    expect((await load("bom", LIST, { site: "North" })).changeId).toBeNull();

    const other = await load("bom", "Level,Ref,Qty\n1,D-1,1\n2,S-1,6", { machine: "Lift" });
    expect(other.warnings).toEqual([expect.stringMatching(/Drive.*other machines/)]);
    expect((await call("get_bom", { itemId: "Lift" })).totalCost).toBe("23.00");
  });

  test("cannot make a cycle", async () => {
    const { load, refusal, dump } = await newPlant();
    await load("bom", LIST, { site: "North" });
    const before = await dump();
    const csv = "Level,Ref\n1,D-1\n2,I-1";
    expect(await refusal("import_table", { as: "bom", csv, machine: "C-1" })).toMatch(/^CONFLICT.*Drive > Idler/);
    expect(await dump()).toEqual(before);
  });
});

test("REST takes a file and gives one", async () => {
  const { token } = await newPlant();
  const headers = bearer(await token());
  const body = new FormData();
  body.append("file", new Blob(["Truc;Machin\nVis;V1\n"]), "pièces.csv");
  body.append("as", "pieces");
  body.append("map", JSON.stringify({ Truc: "name", Machin: "reference" }));
  const post = (given) => server.fetch("/api/import", { method: "POST", body, headers: given });
  expect((await post(bearer(await token({ role: "viewer" })))).status).toBe(403);
  expect(await (await post(headers)).json()).toMatchObject({
    created: 1,
    columns: [{ letter: "A", field: "name" }, {}],
  });

  const download = await server.fetch("/api/export?as=pieces&format=csv&locale=fr", { headers });
  expect(download.headers.get("content-disposition")).toContain('filename="pieces.csv"');
  expect(await download.text()).toContain(";piece;Vis;V1;");
  const narrow = bearer(await token({ scopes: ["tool:list_sites"] }));
  expect((await server.fetch("/api/export?as=pieces", { headers: narrow })).status).toBe(403);
});

describe("the command line", () => {
  test("names --encoding, shows problems by row, and exports", async () => {
    const place = await newPlace();
    const folder = newFolder({
      "machines.csv": Buffer.from("Nom;Site\nPresse \x80\x9c;Ch\xe2tellerault\n", "latin1"),
      "bad.csv": "Name,Price\nSeal,cheap\n",
    });
    const args = ["import", join(folder, "machines.csv"), "--as", "machines"];
    await runJson(place, ["call", "create_site", '{"name": "Châtellerault"}']);
    expect(await run(place, args)).toMatchObject({ status: 1, stderr: expect.stringContaining("--encoding") });
    const reply = await runJson(place, [...args, "--encoding", "windows-1252"]);
    expect([reply.records, reply.alsoCreated]).toMatchObject([[{ name: "Presse €œ" }], {}]);
    expect(reply.alsoCreated.sites).toBeUndefined();

    const bad = await run(place, ["import", join(folder, "bad.csv"), "--as", "pieces"]);
    expect(bad).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('row 2, column "Price", "cheap", must be'),
    });
    expect(await runJson(place, ["export", join(folder, "out.xlsx"), "--as", "machines"])).toMatchObject({ rows: 1 });
  });

  test("attaches a folder of manuals, and later only what is new", async () => {
    const place = await newPlace();
    const call = (tool, args) => runJson(place, ["call", tool, JSON.stringify(args)]);
    await call("create_composant", { name: "Pump", reference: "P-101" });
    const folder = newFolder({
      "p-101/seal/manual.pdf": await pdfOf(["Safety first", "Tighten the gland to 45 Nm"]),
      "General/scan.pdf": await pdfOf([""]),
      ".DS_Store": "",
    });
    const args = ["import", folder, "--as", "documents", "--site", "North"];
    expect(await runJson(place, args)).toMatchObject({ created: 2, warnings: [expect.stringContaining("scan.pdf")] });
    expect((await call("search_documents", { query: "gland", itemId: "Pump" })).hits).toMatchObject([
      { name: "manual.pdf", page: 2 },
    ]);
    writeFiles(folder, { "rules.md": "# Rules" });
    expect(await runJson(place, args)).toMatchObject({ created: 1, unchanged: 2 });
    expect((await call("list_documents", { entityId: "North" })).total).toBe(2);
  });
});

test.runIf(POSTGRES_URL)("PostgreSQL's planner knows of an import by the time that it is answered", async () => {
  const { connect, records } = await openServer();
  const rows = Array.from({ length: 800 }, (_, index) => `Bolt ${index},Maker`);
  await (await connect()).call("import_table", { as: "pieces", csv: ["Name,Supplier", ...rows].join("\n") });
  const known = sql`select reltuples from pg_class where oid = 'supplies'::regclass`;
  expect((await records.read((db) => known.execute(db))).rows).toEqual([{ reltuples: 800 }]);
});

test.each([
  ["1.250", "comma", 1250],
  ["1,250 kW", "comma", 1.25],
  ["1,250", "point", 1250],
  ["1.234,5 kW", undefined, 1234.5],
  ["1,250", undefined, /ambiguous.*`decimal`/],
])(
  "a number field reads %s with the decimal mark %s as a price would, and a text field keeps it",
  async (cell, decimal, value) => {
    const { call, load } = await newPlant();
    for (const field of [{ type: "number", unit: "kW" }, { type: "text" }]) {
      const structure = { customFields: [{ name: "Power", ...field }] };
      await call("create_model_type", { name: field.type, category: "piece", structure });
    }
    const csv = `name;modelType;Power\nA;number;${cell}\nB;text;${cell}`;
    const { errors } = await load("pieces", csv, { decimal, skipInvalid: true });
    const powerOf = async (pieceId) => (await call("get_piece", { pieceId })).customFields[0].value;
    if (value instanceof RegExp) expect(errors).toMatchObject([{ row: 2, message: expect.stringMatching(value) }]);
    else expect(await powerOf("A")).toBe(value);
    expect(await powerOf("B")).toBe(cell);
  },
);
