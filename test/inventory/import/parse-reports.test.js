import { describe, expect, test } from "vitest";
import { read, saidBy, valuesOf } from "./tables.js";

const readLines = (lines, reading) => read(lines.join("\n"), reading);
const recordsOf = ({ rows }) => rows.filter(({ looksLike }) => !looksLike);
const recorded = (table, field) => recordsOf(table).map((row) => row[field]);

test("a printed report gives its records and nothing else", async () => {
  const header = ["État des stocks du magasin;;", "Référence;Désignation;Qté"];
  const table = await readLines([
    ...header,
    "ROULEMENTS;;",
    "6204;Roulement 6204;4",
    "6205;Roulement 6205;6",
    ";Sous-total;10",
    ";À reporter;10",
    "Page 1 / 2;;",
    ...header,
    ";Report;10",
    "COURROIES;;",
    "SPA-1250;Courroie;3",
    "SPB-2000;Courroie large;2",
    ";Sous-total;5",
    "Nombre d'articles : 4;;",
    "Page 2 / 2;;",
  ]);
  expect(recorded(table, "reference")).toEqual(["6204", "6205", "SPA-1250", "SPB-2000"]);
  expect(table.errors).toEqual([]);
});

test("a part named Report stays one, since it is no sum", async () => {
  expect(recorded(await readLines(["Name,Qty", "Seal,2", "Belt,3", "Report,9", "Nut,1"]), "name")).toContain("Report");
});

test("an invoice's charges are no parts, unless they have a reference or a quantity", async () => {
  const table = await readLines([
    "Réf;Désignation;Qté;Prix",
    "J1;Joint;2;10",
    "R7;Remise;1;300",
    ";Frais de port;;15",
    ";TVA 20 %;;67",
  ]);
  expect(recorded(table, "name")).toEqual(["Joint", "Remise"]);
});

test("a name alone among fuller rows is a warning", async () => {
  const table = await readLines(["Name,Qty", "Bearing with,2", "two seals,", "Belt,3"]);
  expect(saidBy(table)).toContain("nothing but a name is read as a record: row 3");
  expect(saidBy(await readLines(["Name,Qty", "Seal,", "Nut,", "Belt,3"]))).toBe("");
});

describe("a value that is written once", () => {
  test.each(["idem", "〃", '""""'])("is repeated by %s", async (mark) => {
    const table = await readLines(["Name;Site;Stock", "Seal;Lyon;2", `Belt;${mark};3`, `Nut;${mark};4`]);
    expect(valuesOf(table, "site")).toEqual(["Lyon", "Lyon", "Lyon"]);
    expect(saidBy(table)).toContain("ditto mark is read as the cell above it: B3");
  });

  test("is not repeated by the inch", async () => {
    const table = await readLines(["Name;Unit;Stock", "Cable;m;2", 'Hose;"""";3']);
    expect(valuesOf(table, "unit")).toEqual(["m", '"']);
  });

  test("holds from its banner to the next", async () => {
    const table = await readLines(["Magasin : Lyon;", "Nom;Stock", "Joint;2", "Vis;5", "Magasin : Lille;", "Joint;3"]);
    expect(recorded(table, "site")).toEqual(["Lyon", "Lyon", "Lille"]);
  });

  test("fills the empty cells of a pivot table, and no others", async () => {
    const lines = ["Site;Name;Stock", "Lyon;Seal;2", ";Belt;3"];
    expect(recorded(await readLines([...lines, "Total Lyon;;5"]), "site")).toEqual(["Lyon", "Lyon"]);
    const plain = await readLines(lines);
    expect(recorded(plain, "site")).toEqual(["Lyon", undefined]);
    expect(saidBy(plain)).toContain("is empty on row 3, where it is not read as the site above");
  });
});

describe("indents", () => {
  const parentsOf = async (...lines) => valuesOf(await readLines(["Name,Qty", ...lines], { as: "bom" }), "parent");

  test("give the tree of a parts list", async () => {
    const parents = await parentsOf("Drive,1", "  Motor,2", "    Bearing,2", "  Belt,1", "Frame,1");
    expect(parents).toEqual([undefined, 2, 3, 2, undefined]);
  });

  test("give none by a stray space, or by uneven steps", async () => {
    expect((await parentsOf("Drive,1", " Motor,2", "Frame,1")).filter(Boolean)).toEqual([]);
    expect((await parentsOf("Drive,1", "  Motor,2", "   Belt,1")).filter(Boolean)).toEqual([]);
  });
});
