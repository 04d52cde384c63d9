// What the engine would drop or misread with confidence, and the ink must settle.
import { join } from "node:path";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import recognize from "../../dist/search/ocr/recognize.js";
import { newFolder } from "../support/places.js";
import { photographed, png, scan } from "../support/scans.js";

const read = (bytes) => recognize({ path: join(newFolder({ file: bytes }), "file") });
const readDrawn = async (draw, size) => read(png(await scan(draw, { size })));

test.for([true, false])("ink that is alone in a cell is written, and dust is not (ruled: %s)", async (isRuled) => {
  const rows = [
    ["Organe", "Jour", "Mois"],
    ["Pompe", "7", "-"],
    ["Vanne", "", "•"],
    ["Filtre", "", "12"],
  ];
  const draw = (pen) => {
    pen.table(rows, 10, 10, { isRuled, columnWidth: 70 });
    pen.ring(90, 76, 3.5);
    pen.panel(92, 52, 0.8, 0.8, 0);
  };
  const { text } = await readDrawn(draw, [230, 100]);
  expect(text.split("\n").slice(2)).toEqual(["| Pompe | 7 | - |", "| Vanne |  | • |", "| Filtre | [?] | 12 |"]);
});

test("a diagram's terminals are not taken for cells, nor its holes for a stamp", async () => {
  const draw = (pen) => {
    for (const x of [20, 110]) {
      pen.line(x, 5, x, 57);
      pen.ring(x, 60, 3);
      pen.line(x, 63, x, 110);
      pen.text("Moteur", x + 6, 25, { size: 9 });
    }
    pen.text("Bornier", 40, 63, { size: 9 });
    for (let hole = 0; hole < 9; hole++) pen.ring(20 + 14 * hole, 125 + 4 * hole, 3 + (hole % 2));
  };
  const { text, problem } = await readDrawn(draw, [170, 170]);
  expect(text).toMatch(/^Moteur\s+Moteur\s+Bornier$/);
  expect(problem).toBeUndefined();
});

test("struck text is written as struck, and underlined text is not", async () => {
  const draw = (pen) => {
    pen.text("Pression maximale", 10, 20);
    pen.text("16", 110, 20);
    pen.line(109, 16.5, 123, 16.5);
    pen.text("10 bar", 128, 20);
    pen.text("Graisser chaque jour", 10, 40);
    pen.line(10, 36.8, 112, 36.8);
    pen.text("Purger la pompe", 10, 60);
    pen.line(10, 61.5, 92, 61.5);
  };
  const { text } = await readDrawn(draw, [180, 70]);
  expect(text).toMatch(/^Pression maximale ~~16\[\?\]~~ 10 bar\n+~~\S+ \S+ jour~~\n+Purger la pompe$/);
});

test("exponents, signs, µ and zeros are right or marked, and their look-alikes are left alone", async () => {
  const draw = (pen) => {
    pen.text("Durée de 10", 10, 20);
    pen.text("6", 70.5, 16, { size: 7.5 });
    pen.text("cycles à 45° et -20 °C", 79, 20);
    pen.text("Filtre de 25 µm à 3 pm, cote 20±0,5", 10, 40);
    pen.text("Indice IK08 pour CO2, P = 12 bar", 10, 60);
  };
  const { text } = await readDrawn(draw, [210, 70]);
  expect(text).toContain("10^6[?] cycles à 45° et -20 °C");
  expect(text).toContain("25 µm à 3 pm, cote 20±0,5");
  expect(text).toMatch(/IK(08|[O0]8\[\?\]).* CO2, P = 12 bar/);
});

const stamped = (words) => (pen) => {
  pen.text("Serrer les vis du carter en croix, puis", 10, 20);
  pen.text("contrôler le niveau du réducteur", 10, 35);
  pen.text(words, 30, 125, { size: 22, turn: 20, shade: 0.35 });
};

test("a tilted stamp is read after the page", async () => {
  const { text, problem } = await readDrawn(stamped("PLAN ANNULÉ"), [220, 140]);
  expect(text).toMatch(/réducteur\n\nPLAN ANNULÉ$/);
  expect(problem).toBeUndefined();
});

test("a stamp that cannot be read is said to be there", async () => {
  const { problem } = await readDrawn(stamped("¥ð¶þ§ÐßÞ¥ð¶"), [220, 140]);
  expect(problem).toMatch(/stamp or other writing/);
});

test("a page of real text gains the words of each label, at its own slant, and nothing from a texture", async () => {
  const label = (words, turn) => scan((pen) => pen.text(words, 10, 25), { size: [120, 40], turn });
  const texture = photographed(await scan(() => {}, { size: [60, 40] }), { grain: 90 });
  const pdf = await PDFDocument.create();
  const page = pdf.addPage([400, 130]);
  page.drawText("Voir la plaque Il1O0", { x: 10, y: 110, size: 11 });
  for (const [at, bitmap] of [
    await label("Huile ISO VG 220", 0),
    await label("Graisse au lithium", 90),
    texture,
  ].entries()) {
    const picture = await pdf.embedPng(new Uint8Array(png(bitmap)));
    page.drawImage(picture, { x: 10 + 130 * at, y: 10, ...picture.scale(0.25) });
  }
  const { text, problem } = await read(Buffer.from(await pdf.save()));
  expect(text.split(/\n+/).sort()).toEqual(["Graisse au lithium", "Huile ISO VG 220", "Voir la plaque Il1O0"]);
  expect(problem).toBeUndefined();
});
