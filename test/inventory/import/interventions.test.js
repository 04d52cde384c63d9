import { expect, test } from "vitest";
import parseLog from "../../../dist/inventory/import/interventions/parse.js";
import { openServer } from "../../support/plant.js";

const parsed = async (csv, map = []) => (await parseLog({ source: { csv }, reading: { as: "machines", map } })).log;
const cell = async (header, value, map) => {
  const { rows, errors, message } = await parsed(`Machine;Date;Description;${header}\nM;2021-01-02;Job;${value}`, map);
  return message ?? errors[0]?.message ?? rows[0];
};

test.each([
  ["Durée d'arrêt (h)", "1,5", { downtimeMinutes: 90 }],
  ["Temps d'arrêt en min", "45", { downtimeMinutes: 45 }],
  ["Downtime", "1h30", { downtimeMinutes: 90 }],
  ["Downtime (minutes)", "26:05", { downtimeMinutes: 1565 }],
  ["Labour hours", "0.25", { labourMinutes: 15 }],
  ["Temps passé", "20 mn", { labourMinutes: 20 }],
  ["Coût pièces (€)", "1 250,50 €", { partsCost: "1250.50" }],
  ["Sous-traitance", "-", {}],
  ["Coût pièces;Coût total", "40;100", { partsCost: "40.00", otherCost: "60.00" }],
  ["Coût MO;Sous-traitance", "40;100", { otherCost: "140.00" }],
  ["Code défaut", "E-217", { text: "Job\nCode défaut: E-217" }],
  ["Type", "Correctif", { kind: "breakdown" }],
  ["Type", "Préventif systématique", { kind: "preventive" }],
  ["Type", "Unplanned", { kind: "breakdown" }],
  ["Heure", "2:05 PM", { at: "2021-01-02T14:05:00.000Z" }],
  ["Remède", "Resserré", { text: "Job\nRemède: Resserré" }],
  ["Compteur", "12 500 h", { meter: "12500" }],
])("%s: %s", async (header, value, read) =>
  expect(await cell(header, value)).toEqual({
    row: 2,
    machine: "M",
    at: "2021-01-02T00:00:00.000Z",
    text: "Job",
    ...read,
  }),
);

test("what could be read two ways is asked, not guessed", async () => {
  expect(await cell("Downtime", "2")).toMatch(/hours or minutes.*downtimeHours/);
  expect(await cell("Downtime", "2", [["Downtime", "downtimeHours"]])).toMatchObject({ downtimeMinutes: 120 });
  expect(await cell("Type", "Divers")).toMatch(/must be breakdown/);
  expect(await cell("Coût", "12;50")).toMatch(/more cells than the header/);
  const dates = async (header, values, map) => {
    const { rows, message } = await parsed(
      [`Machine;Date;${header}`, ...values.map((date) => `M;${date};Job`)].join("\n"),
      map,
    );
    return message ?? rows[0].at.slice(0, 16);
  };
  expect(await dates("Libellé", ["03/04/2021 08h15"])).toBe("2021-04-03T08:15");
  expect(await dates("Summary", ["03/04/2021", "03/14/2021"])).toBe("2021-03-04T00:00");
  expect(await dates("Summary", ["03/04/21", "14/03/21"])).toBe("2021-04-03T00:00");
  expect(await dates("Summary", ["03/04/2021"])).toMatch(/two ways.*atMonthFirst/);
  expect(await dates("Libellé", ["13/04/2021", "04/13/2021"])).toMatch(/has both/);
  expect(await dates("Summary", ["3/4/2021"], [["Date", "atMonthFirst"]])).toBe("2021-03-04T00:00");
});

test("a history comes in as one change, moves no stock, and adds nothing the second time", async () => {
  const { call, dump } = await (await openServer()).newPlant();
  for (const [reference, siteId] of [
    ["F1", "Nord"],
    ["F2", "Sud"],
  ]) {
    await call("create_site", { name: siteId });
    await call("create_machine", { name: "Four", reference, siteId });
  }
  await call("create_piece", { name: "Sonde", reference: "S-1" });
  await call("adjust_stock", { itemId: "S-1", siteId: "Nord", count: 4 });
  const rows = [
    "Export GMAO",
    "N° OT;Équipement;Site;Date;Type;Libellé;Code article;Arrêt (h);Coût pièces;Statut;Priorité",
    "1;F1;;14/01/2021;Curatif;Sonde HS;S-1;2;40,10;Clos;1",
    "2;Four;Sud;15/01/2021;Curatif;Porte;Charnière;0,5;;Clos;2",
    ";F1;;16/01/2021;Préventif;Ronde;;;;Clos;3",
    ";F1;;16/01/2021;Préventif;Ronde;;;;Clos;3",
    "5;F1;;17/01/2021;Curatif;Rien;;;;Annulé;3",
    "Total;;;;;;;2,5;40,10;;",
  ];
  const importing = (lines, more) => call("import_table", { as: "interventions", csv: lines.join("\n"), ...more });
  const before = await dump();
  const refused = await importing([
    ...rows,
    "6;Four;;18/01/2021;Curatif;Où ?;;;;;",
    "7;F1;;18/01/2999;Curatif;Demain;;;;;",
    "1;F1;;19/01/2021;Curatif;Bis;;;;;",
  ]);
  expect(refused.errors.map(({ row, code }) => `${row} ${code}`)).toEqual([
    "9 WHICH_MACHINE",
    "10 BAD_CELL",
    "11 ROWS_DISAGREE",
  ]);
  expect(await dump()).toEqual(before);

  const first = await importing(rows);
  expect(first).toMatchObject({ created: 4, skipped: 2, errors: [] });
  expect(first.warnings.join(" ")).toMatch(/"Priorité".*cancelled.*row 7.*"Charnière"/);
  const { totals, items } = await call("list_interventions", { kind: "breakdown" });
  expect([totals, items]).toMatchObject([
    { count: 2, downtimeMinutes: 150, partsCost: "40.10" },
    [
      { machine: { reference: "F2" }, text: "Porte (Charnière)" },
      { item: { name: "Sonde" }, reference: "1" },
    ],
  ]);
  expect((await call("list_stock")).items[0].quantity).toBe(4);
  const again = await importing(rows.map((row) => row.replace("Sonde HS", "Sonde coupée")));
  expect(again).toMatchObject({ created: 0, updated: 1, unchanged: 3 });
  expect(again.warnings.at(-1)).toMatch(/overwrites.*for 1 \(text\)/);
  await call("undo_change", { changeIds: [first.changeId, again.changeId] });
  expect((await call("list_interventions")).total).toBe(0);
});
