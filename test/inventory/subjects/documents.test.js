import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { extractText } from "../../../dist/search/extraction/extract.js";
import { docxOf, lockedPdf, pdfOf } from "../../support/office-files.js";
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
  expect(body).toMatchObject({ status: "indexed", pageCount: 4, reason: expect.stringContaining("1 of its 4 pages") });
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
    ["scan.pdf", await pdfOf(["", ""]), /probably a scan/],
    ["locked.pdf", await lockedPdf(), /encrypted/],
    ["cut.pdf", manual.subarray(0, 300), /damaged/],
    ["broken.docx", "not a zip", /damaged/],
    ["old.txt", Buffer.from("d\xe9bit", "latin1"), /UTF-8/],
    ["photo.jpg", "pixels", /Only PDF/],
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

test("a parser is stopped at its limits of time and memory", async () => {
  const path = join(newFolder({ "a.pdf": manual }), "a.pdf");
  expect((await extractText(path, "application/pdf", { seconds: 0.01, megabytes: 1024 })).problem).toMatch(
    /more than 0.01 seconds/,
  );
  expect((await extractText(path, "application/pdf", { seconds: 60, megabytes: 20 })).problem).toMatch(
    /more than 20 MB/,
  );
});
