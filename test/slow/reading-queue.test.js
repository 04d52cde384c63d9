import { execFileSync } from "node:child_process";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { bearer, overHttp } from "../support/clients.js";
import { newFolder, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run, runJson, serve } from "../support/program.js";
import { png, scan, scannedPdf } from "../support/scans.js";

const WORDS = ["pressostat", "thermostat", "manomètre", "clapet", "réservoir", "joint", "filtre"];
const SLOWLY = { timeout: 120_000, interval: 100 };

const pictureOf = (words) => scan((pen) => pen.text(words, 20, 60, { size: 14 }), { size: [320, 120] });
const scanOf = async (words) =>
  scannedPdf(await Promise.all(words.map((word) => pictureOf(`Contrôler le ${word} chaque semaine`))));

async function placeWith(files) {
  const place = await newPlace();
  const { warnings } = await runJson(place, ["import", newFolder(files), "--as", "documents", "--site", "Nord"]);
  return {
    place,
    warnings,
    token: await runJson(place, ["token", "create", "agent", "--role", "gestionnaire", "--rate", "100000"]),
  };
}

async function serverOn({ place, token }) {
  const server = await serve(place);
  const { call } = await overHttp(`${server.url}/mcp`, bearer(token));
  const document = async (name) => (await call("list_documents")).items.find((item) => item.name === name);
  return { ...server, call, document };
}

test("OCR goes on after a kill, shows its progress, and marks its text", async () => {
  const plant = await placeWith({ "scan.pdf": await scanOf(WORDS.slice(0, 4)) });
  expect(plant.warnings).toEqual([expect.stringMatching(/^4 pages of scans.*document index$/)]);
  const first = await serverOn(plant);
  const { id: documentId, ...waiting } = await first.document("scan.pdf");
  expect(waiting).toMatchObject({ status: "ocr", progress: { total: 4 }, pageCount: 4 });
  expect((await first.call("read_document", { documentId, page: 4 })).warning).toMatch(/not read yet/);
  expect((await first.call("search_documents", { query: "clapet" })).notice).toMatch(/OCR has not finished 1 document/);
  await expect.poll(async () => (await first.document("scan.pdf")).progress.done, SLOWLY).toBeGreaterThan(0);
  await first.stop("SIGKILL");

  const { call, document } = await serverOn(plant);
  expect((await document("scan.pdf")).progress.done).toBeGreaterThan(0);
  await expect.poll(async () => (await document("scan.pdf")).status, SLOWLY).toBe("indexed");
  const marked = { ocr: true, warning: expect.stringContaining("a digit may be wrong") };
  for (const [index, query] of WORDS.slice(0, 4).entries())
    expect((await call("search_documents", { query })).hits).toMatchObject([{ page: index + 1, ...marked }]);
  expect(await call("read_document", { documentId })).toMatchObject({
    text: "Contrôler le pressostat chaque semaine",
    ...marked,
  });
}, 300_000);

test("of two servers one reads at a time, and a long scan does not hold up a photo", async () => {
  const plant = await placeWith({ "scan.pdf": await scanOf(WORDS), "plate.png": png(await pictureOf("Type ZK 4410")) });
  const servers = [await serverOn(plant), await serverOn(plant)];
  const readers = new Set();
  const states = [];
  await expect
    .poll(async () => {
      const busy = servers.filter(({ child }) => hasParser(child.pid));
      for (const server of busy) readers.add(server);
      states.push(
        [(await servers[0].document("plate.png")).status, (await servers[1].document("scan.pdf")).status].join(),
      );
      return states.at(-1);
    }, SLOWLY)
    .toBe("indexed,indexed");
  expect([readers.size, states.includes("indexed,ocr")]).toEqual([1, true]);
}, 300_000);

function hasParser(pid) {
  const processes = String(execFileSync("ps", ["-A", "-o", "ppid=,args="])).split("\n");
  return processes.some((line) => Number.parseInt(line, 10) === pid && line.includes("isolation/child.js"));
}

test("a server that is told to stop leaves its page for the next, and a command reads what waits", async () => {
  const plant = await placeWith({
    "scan.pdf": await scanOf(WORDS.slice(0, 2)),
    "wall.png": png(await scan(() => {}, { size: [200, 200] })),
    "broken.jpg": "pixels",
  });
  const server = await serverOn(plant);
  await expect.poll(() => hasParser(server.child.pid), SLOWLY).toBe(true);
  expect([await server.stop(), await server.stderr]).toEqual([0, ""]);
  expect((await run(plant.place, ["doctor"])).stdout).toMatch(/files to read.*document index/);
  expect(await runJson(plant.place, ["document", "index"])).toEqual({ passages: 2, mode: "keyword" });
  const { items } = await runJson(plant.place, ["call", "list_documents"]);
  expect(Object.fromEntries(items.map(({ name, status, reason }) => [name, [status, reason]]))).toEqual({
    "scan.pdf": ["indexed", undefined],
    "wall.png": ["unindexed", "No text was recognised in it."],
    "broken.jpg": ["unindexed", expect.stringContaining("could not be read")],
  });
}, 300_000);

test("a manual with a picture is indexed at once, and then gains the picture's words", async () => {
  const prose = "Isolate the machine and wait for the drum to stop before any work. ".repeat(5);
  const pdf = await PDFDocument.create();
  const page = pdf.addPage();
  page.drawText(prose, { x: 50, y: 700, size: 11, maxWidth: 480, lineHeight: 14 });
  page.drawImage(await pdf.embedPng(png(await pictureOf("DANGER 690 V"))), { x: 50, y: 400, width: 320, height: 120 });
  const { place } = await placeWith({ "manual.pdf": await pdf.save() });
  const [{ id, ...waiting }] = (await runJson(place, ["call", "list_documents"])).items;
  expect(waiting).toMatchObject({ status: "indexed", progress: { done: 0, total: 1 } });
  await runJson(place, ["document", "index"]);
  const { text, ocr } = await runJson(place, ["call", "read_document", JSON.stringify({ documentId: id })]);
  expect([text.replace(/\s+/g, " "), ocr]).toEqual([`${prose}DANGER 690 V`, true]);
}, 300_000);

test("a scan that is deleted waits, and is due again once an undo brings it back", async () => {
  const { newPlant, app } = await openServer();
  await app.reading.close();
  const { call, upload } = await newPlant();
  await call("create_site", { name: "Nord" });
  const { body } = await upload("Nord", "scan.pdf", await scanOf(["clapet"]));
  const { changeId } = await call("delete_document", { documentId: body.id });
  expect(await app.reading.waiting()).toEqual({ files: 0, pages: 0 });
  await call("undo_change", { changeIds: [changeId] });
  expect(await app.reading.waiting()).toEqual({ files: 1, pages: 1 });
}, 300_000);
