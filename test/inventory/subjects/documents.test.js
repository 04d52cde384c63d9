import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { localOperator } from "../../../dist/core/caller.js";
import { extractText } from "../../../dist/search/extraction/extract.js";
import { docxOf, lockedPdf, pdfOf, xlsxOf } from "../../support/office-files.js";
import { newFolder } from "../../support/places.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const plant = await server.newPlant();
const { call, upload } = plant;
await call("create_site", { name: "Nord" });
for (const name of ["Convoyeur 2", "Presse"]) await call("create_machine", { name, siteId: "Nord" });
for (const name of ["Motoréducteur", "Réducteur"]) await call("create_composant", { name });
await call("update_slots", { entityId: "Motoréducteur", slots: [{ add: true, selectedComposantId: "Réducteur" }] });
await call("add_machine_links", { machineId: "Convoyeur 2", links: [{ entityId: "Motoréducteur" }] });
const search = async (query, itemId) => (await call("search_documents", { query, itemId })).hits;

const manual = await pdfOf([
  "Notice du réducteur R47",
  { bookmark: "Entretien", text: "La vidange se fait à chaud, tous les deux ans." },
  "Les vis des pattes se serrent en croix.\nLe couple de ser-\nrage est de 85 Nm.",
  "",
]);

test("a PDF on a composant is found from its machine, with its page, and from nowhere else", async () => {
  const { body } = await upload("Réducteur", "Notice R47.pdf", manual);
  expect(body).toMatchObject({ status: "indexed", pageCount: 4 });
  const [hit] = await search("quel couple de serrage pour le réducteur du convoyeur 2 ?", "Convoyeur 2");
  expect(hit).toMatchObject({
    documentId: body.id,
    name: "Notice R47.pdf",
    page: 3,
    section: "Entretien",
    attachedTo: { name: "Réducteur" },
  });
  expect(hit.excerpt).toContain("serrage est de 85 Nm");
  expect(await call("read_document", { documentId: body.id, page: 2 })).toMatchObject({
    pageCount: 4,
    text: expect.stringContaining("vidange"),
  });
  expect(await plant.refusal("read_document", { documentId: body.id, page: 5 })).toMatch(/page must be at most 4/);

  expect([(await search("vidange", "Nord")).length, await search("vidange", "Presse")]).toEqual([1, []]);
  expect((await (await server.newPlant()).call("search_documents", { query: "vidange" })).hits).toEqual([]);
  await call("delete_document", { documentId: body.id });
  expect(await search("vidange")).toEqual([]);
});

test("a DOCX keeps its headings and tables", async () => {
  await upload(
    "Presse",
    "réglages.docx",
    await docxOf("Pressions", [
      ["Circuit", "Pression"],
      ["Vérin", "180 bar"],
    ]),
  );
  expect(await search("pression du vérin")).toMatchObject([
    { section: "Pressions", excerpt: "| Circuit | Pression |\n|---|---|\n| Vérin | 180 bar |" },
  ]);
});

test("a long note is paged, keeps its headings across pages, and is found at once", async () => {
  const text = `# Log\n\n## Hydraulics\n\n${"The oil was fine today.\n\n".repeat(500)}The accumulator was recharged.`;
  const { id, pageCount } = await call("add_document", { entityId: "Presse", name: "Log", text });
  expect(await search("accumulator", "Presse")).toMatchObject([{ documentId: id, page: 2, section: "Hydraulics" }]);
  const pages = await Promise.all([1, 2].map((page) => call("read_document", { documentId: id, page })));
  expect([pageCount, pages.map((page) => page.text).join("")]).toEqual([2, text]);
});

test("a filter is applied before the ranking, so many better matches elsewhere hide nothing", async () => {
  for (let n = 0; n < 210; n++)
    await call("add_document", { entityId: "Nord", name: `gasket ${n}`, text: `gasket gasket ${n}` });
  await call("add_document", {
    entityId: "Réducteur",
    name: "note",
    text: "Among a great many other things, there is a gasket.",
  });
  expect(await search("gasket", "Convoyeur 2")).toMatchObject([{ name: "note" }]);
});

describe("a file without text is kept, and marked with the reason", async () => {
  test.concurrent.each([
    ["blank.pdf", await pdfOf(["", ""]), /no text/],
    ["locked.pdf", await lockedPdf(), /encrypted/],
    ["cut.pdf", manual.subarray(0, 300), /damaged/],
    ["broken.docx", "not a zip", /damaged/],
    ["old.txt", Buffer.from("d\xe9bit", "latin1"), /`encoding`/],
    ["drawing.dwg", "vectors", /Only PDF/],
  ])("%s", async (name, content, reason) => {
    const { status, body } = await upload("Presse", name, content);
    expect([status, body]).toMatchObject([
      201,
      { size: content.length, status: "unindexed", reason: expect.stringMatching(reason) },
    ]);
    expect(await call("read_document", { documentId: body.id })).toMatchObject({
      pageCount: 0,
      text: "",
      reason: body.reason,
    });
  });
});

test.concurrent.each([
  [
    "page.html",
    "<h1>Burner</h1><table><tr><th>Gas<th>Jet<tr><td>propane<td>1.8</table>",
    "propane",
    "| propane | 1.8 |",
  ],
  [
    "sheet.xlsx",
    await xlsxOf({
      Dosing: [
        ["Cream", "Speed"],
        ["vanilla", 42],
      ],
    }),
    "vanilla",
    "| vanilla | 42 |",
  ],
  ["notepad.txt", Buffer.from("\ufeffPurger le déshuileur", "utf16le"), "déshuileur", "Purger le déshuileur"],
  ["list.csv", "part;bin\nimpeller;B4", "impeller", "impeller;B4"],
])("%s is searched", async (name, content, query, excerpt) => {
  const { body } = await upload("Presse", name, content);
  expect(await search(query)).toMatchObject([{ documentId: body.id, excerpt: expect.stringContaining(excerpt) }]);
  // A browser would run a page.
  expect(body.mediaType).not.toMatch(/html/);
});

test("a text is searched once its encoding is named, and a wrong one can be corrected", async () => {
  const content = Buffer.from("Changer la cr\xe9pine", "latin1");
  async function textWith(encoding) {
    const { body } = await upload("Presse", "crépine.txt", content, undefined, { encoding });
    return (await call("read_document", { documentId: body.id })).text;
  }
  expect((await upload("Presse", "crépine.txt", content)).body.status).toBe("unindexed");
  expect(await textWith("windows-1251")).toBe("Changer la crйpine");
  expect(await textWith("windows-1252")).toBe("Changer la crépine");
  await expect.poll(async () => (await search("changer"))[0]?.excerpt).toBe("Changer la crépine");
});

test("the encoding that is named for a folder is for the files that need one, attached already or not", async () => {
  const own = await server.newPlant();
  const folder = newFolder({ "old.txt": Buffer.from("d\xe9bit", "latin1"), "new.txt": "température" });
  const operator = { caller: localOperator(own.tenantId) };
  for (const encoding of [undefined, "windows-1252"])
    await server.app.gate.callUnlisted(operator, "import_folder", { folder, site: "Sud", encoding });
  const { items } = await own.call("list_documents");
  const pages = await Promise.all(items.map(({ id }) => own.call("read_document", { documentId: id })));
  expect(pages.map(({ text }) => text).sort()).toEqual(["débit", "température"]);
});

test("a parser is stopped at its limits of time and memory", async () => {
  const path = join(newFolder({ "a.pdf": manual }), "a.pdf");
  const reader = new URL("../../../dist/search/extraction/pdf/read.js", import.meta.url);
  const problemWithin = async (limits) => (await extractText(reader, { path }, { limits })).problem;
  expect(await problemWithin({ seconds: 0.01, megabytes: 1024 })).toMatch(/more than 0.01 seconds/);
  expect(await problemWithin({ seconds: 60, megabytes: 20 })).toMatch(/more than 20 MB/);
});
