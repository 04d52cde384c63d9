import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runIsolated } from "../../dist/search/isolation/run.js";
import recognize from "../../dist/search/ocr/recognize.js";
import { newFolder } from "../support/places.js";
import { compareWords, photographed, png, scan, scannedPdf } from "../support/scans.js";

const PROSE = {
  French:
    "Avant toute intervention, couper l'alimentation électrique et vérifier que la cuve est vide. Le défaut E-217 " +
    "signale une surchauffe du réducteur. Contrôler le niveau d'huile, puis régler le détendeur à 4,5 bar.",
  English:
    "Before any work, isolate the supply and check that the tank is empty. Fault E-217 means that the gearbox is " +
    "overheating. Check the oil level through the sight glass, then set the regulator to 4.5 bar.",
};
const SLIP = [400, 110];
const ROWS = [
  ["Repère", "Couple", "Pression", "Nombre"],
  ["V-101", "45", "4,5 bar", "1"],
  ["V-102", "", "6,0 bar", "2"],
  ["V-230", "110", "0,8 bar", "8"],
];
const PLATE = [
  ["Type", "LS 132"],
  ["Série", "A48213-07"],
  ["Tension", "400 V"],
  ["Courant", "14,5 A"],
];

const fileOf = (bytes) => join(newFolder({ file: bytes }), "file");
const read = (bytes, page) => recognize({ path: fileOf(bytes), page });
const label = (text, options) => scan((pen) => pen.text(text, 15, 30), { size: [220, 50], ...options });
const cellsOf = (text) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("| "))
    .map((line) => line.slice(2, -2).split(" | "));

test.for([
  ["French", 0, "Helvetica"],
  ["French", 187, "Times-Roman"],
  ["French", 90, "Courier"],
  ["English", -10, "Times-Roman"],
  ["English", 274, "Helvetica"],
])("nineteen words in twenty are read in %s, at %i degrees, in %s", async ([language, turn, font]) => {
  const bitmap = await scan((pen) => pen.prose(PROSE[language], 20, 25, 360), { size: SLIP, turn, font });
  const { text, problem } = await read(await scannedPdf([bitmap]), 1);
  expect(compareWords(PROSE[language], text).share).toBeGreaterThanOrEqual(0.95);
  expect(text.replaceAll("\n", " ")).toMatch(/^(Avant|Before) [^|]* E-217 [^|]* 4[.,]5 bar\.$/);
  expect(problem).toBeUndefined();
});

test("it reads the page asked for, with its /Rotate, in a process of its own, and leaves no file", async () => {
  const pdf = await scannedPdf([await label("Première page"), await label("Deuxième page")], { rotate: 90 });
  const before = readdirSync(".");
  const entry = new URL("../../dist/search/ocr/recognize.js", import.meta.url);
  const result = await runIsolated(entry, { path: fileOf(pdf), page: 2 });
  expect(result).toEqual({ text: "Deuxième page" });
  expect(readdirSync(".")).toEqual(before);
  await expect(read(pdf, 3)).rejects.toThrow("It has no page 3.");
});

test.for([
  ["ruled", true, 3],
  ["unruled", false, 88],
])("a table keeps each value under its header: %s", async ([, isRuled, turn]) => {
  const bitmap = await scan((pen) => pen.table(ROWS, 20, 15, { isRuled, columnWidth: 90 }), { size: SLIP, turn });
  expect(cellsOf((await read(await scannedPdf([bitmap]), 1)).text)).toEqual(ROWS);
});

test("a value under a blot is not taken for an empty cell, nor for another value", async () => {
  const bitmap = await scan(
    (pen) => {
      pen.table(ROWS, 20, 15, { columnWidth: 90 });
      for (const overprint of ["#%&", "WM@"]) pen.text(overprint, 115, 85, { size: 10 });
    },
    { size: SLIP },
  );
  expect(cellsOf((await read(png(bitmap))).text)[3][1]).toContain("[?]");
});

test("a dark plate in uneven light gives each label beside its value, and nothing for its screws", async () => {
  const draw = (pen) => {
    pen.panel(0, 0, 240, 150, 0.7);
    pen.panel(15, 15, 210, 120, 0.2);
    pen.table(PLATE, 40, 35, { isRuled: false, columnWidth: 80, shade: 0.9 });
    for (const x of [25, 215]) for (const y of [25, 125]) pen.ring(x, y, 4, 0.9);
  };
  const { text } = await read(png(photographed(await scan(draw, { size: [240, 150], turn: 5, dpi: 300 }))));
  const lines = text.split("\n").map((line) => line.replace(/[| ]|-{3}/g, ""));
  expect(lines.filter(Boolean)).toEqual(PLATE.map((row) => row.join("").replaceAll(" ", "")));
});

test("a label that runs up a wire is read with the level ones", async () => {
  const draw = (pen) => {
    pen.line(60, 5, 60, 105);
    pen.text("Câble W204", 54, 90, { turn: 90 });
    pen.text("Disjoncteur principal du convoyeur", 90, 50);
  };
  const { text } = await read(png(await scan(draw, { size: SLIP })));
  expect(compareWords("Câble W204 Disjoncteur principal du convoyeur", text)).toMatchObject({ share: 1, invented: [] });
});

test("a picture may be small, transparent, or stored mirrored", async () => {
  const text = "Pression maxi 16 bar";
  const bitmap = await label(text);
  const { width, pixels } = bitmap;
  const mirrored = { ...bitmap, pixels: pixels.map((_, at) => pixels[at + width - 1 - 2 * (at % width)]) };
  const pictures = [png(await label(text, { dpi: 90 })), png(bitmap, { ink: 255 }), png(mirrored, { orientation: 2 })];
  for (const picture of pictures) expect(await read(picture)).toEqual({ text });
});

test("a tolerance is not read as a plus, nor a plus as a tolerance", async () => {
  for (const font of ["Helvetica", "Times-Roman"]) {
    const { text } = await read(png(await label("Jeu de ± 0,05 mm entre +5 et +40 °C", { font })));
    expect(text).toMatch(/± ?0,05 mm entre \+5 et \+40/);
  }
});

test("real text stays as it is, once, and OCR adds the rest", async () => {
  // No engine would read these look-alikes right.
  const stamp = "Ref Il1O0-lI";
  const bitmap = await scan((pen) => pen.text("Graisser la broche chaque semaine", 20, 30), { size: SLIP });
  const { text } = await read(await scannedPdf([bitmap], { type: (pen) => pen.text(stamp, 20, 90) }), 1);
  expect(text).toBe(`Graisser la broche chaque semaine\n\n${stamp}`);
});

test("a blank page, grain and a drawing give no text", async () => {
  const blank = await scan(() => {}, { size: SLIP });
  const drawing = await scan(
    (pen) => {
      for (let x = 30; x < 380; x += 25) {
        pen.ring(x, 30, 5);
        pen.line(x, 35, x + (x % 3) * 6, 90);
      }
    },
    { size: SLIP },
  );
  for (const bitmap of [blank, photographed(blank, { grain: 90 }), drawing])
    expect((await read(png(bitmap))).text).toBe("");
});

test("a page that is too coarse to read says so", async () => {
  const bitmap = await scan((pen) => pen.prose(PROSE.French, 20, 25, 360), {
    size: SLIP,
    dpi: 42,
    font: "Times-Roman",
  });
  expect((await read(png(bitmap))).problem).toMatch(/read poorly|none could be read/);
});

test("a damaged picture is refused, and an absurd one from its header", async () => {
  const picture = png(await label("Pression"));
  await expect(read(picture.subarray(0, picture.length / 2))).rejects.toThrow("It is damaged");
  await expect(read(Buffer.from("This is not a picture at all."))).rejects.toThrow("It is damaged");
  picture.writeUInt32BE(25_000, 16);
  picture.writeUInt32BE(25_000, 20);
  await expect(read(picture)).rejects.toThrow("At 25000 by 25000 pixels, it is too large");
});
