import { expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { withDemo } from "../support/console-demo.js";
import { xlsxOf } from "../support/office-files.js";

const demo = withDemo();
const { signedIn, call, piece } = demo;

test("an import shows the encoding, the mapping and the problems before it writes", async () => {
  const user = await signedIn();
  const { page, sees, click } = user;
  await user.visit("/import");
  await user.drop({
    "stock.csv": Buffer.from("Nom;Réf;Prix;Teinte\nÉcrou frein;EF-8;0,35;bleu\nGoupille;GP-3;cher;gris", "latin1"),
  });
  await sees("Choose the encoding above");
  await sees("\ufffdcrou frein", page.locator("figure"));
  await page.getByLabel("Encoding", { exact: true }).selectOption("windows-1252");
  await sees("Écrou frein", page.locator("figure"));
  await sees("cher", user.card("Problems: 1"));
  expect(await page.getByRole("button", { name: "Import these rows" }).isDisabled()).toBe(true);
  await page.getByLabel("Read as: Teinte").selectOption("field:Teinte");
  await page.getByLabel("Leave out the rows with problems").check();
  expect(await demo.agent.refusal("get_piece", { pieceId: "EF-8" })).toMatch(/^NOT_FOUND/);
  await click("Import these rows");
  await sees("The import is done");
  expect(await piece("EF-8")).toMatchObject({
    name: "Écrou frein",
    prix: "0.35",
    customFields: [{ name: "Teinte", value: "bleu" }],
  });
});

test("an import that lacks a site points to its box", async () => {
  const user = await signedIn({ locale: "fr-FR" });
  await user.visit("/import");
  await user.drop({ "machines.csv": Buffer.from("Nom;Réf\nPresse 9;PR-9") });
  await user.page.getByLabel("Le fichier contient").selectOption("machines");
  await user.sees("Choisissez le site ci-dessus.");
});

async function importing(name, content, options) {
  const user = await signedIn(options);
  await user.visit("/import");
  await user.drop({ [name]: Buffer.from(content) });
  const understood = user.card("The first rows, as understood");
  async function write() {
    await user.click("Import these rows");
    await user.sees("The import is done");
  }
  return { ...user, understood, write };
}

test("a column is chosen by its letter, though another has that letter for a header", async () => {
  const { page, sees, understood, write } = await importing("letters.csv", "Name,C,B\nSpacer,SP-4,zinc");
  await page.getByLabel("Read as: C").selectOption("reference");
  await sees("Reference SP-4", understood);
  await write();
  expect(await piece("SP-4")).toMatchObject({ name: "Spacer" });
});

test("a file that is refused for its columns still has them to map", async () => {
  const { page, sees, understood } = await importing("codes.csv", "Aa;Bb\nRivet;grey\nStud;blue");
  await sees("Say what the column holds");
  expect(await page.getByRole("alert").textContent()).not.toMatch(/`|--|=name/);
  await page.getByLabel("Read as: Aa").selectOption("name");
  await sees("Name Rivet", understood);
  expect(await page.getByRole("combobox", { name: /^Read as: / }).count()).toBe(2);
});

test("several columns are places, which nest", async () => {
  const csv = "Name,Reference,Site,Hall,Bay\nShear,SH-1,Northmere Depot,Hall 7,Bay 2";
  const { page, sees, understood, write } = await importing("machines.csv", csv);
  await page.getByLabel("The file holds").selectOption("machines");
  for (const header of ["Bay", "Hall"]) await page.getByLabel(`Read as: ${header}`).selectOption("place");
  await sees("Hall 7 / Bay 2", understood);
  await write();
  expect(JSON.stringify(await call("get_machine", { machineId: "SH-1" }))).toContain("Depot / Hall 7 / Bay 2");
});

test("the problems of rows are worded in French, and point to the boxes that settle them", async () => {
  const csv = 'Name,Reference,Price,Model type\nCirclip,CI-1,"1,250",Roulement\nClamp,CL-1,2,Fixation';
  const { page, sees, click } = await importing("parts.csv", csv, { locale: "fr-FR" });
  await page.getByLabel(/^Lue comme.*Model type/).selectOption("modelType");
  await sees("Ce type de modèle n’existe pas.");
  await sees(/Choisissez le séparateur décimal ci-dessus.*Cochez/);
  expect(await page.locator("main").textContent()).not.toMatch(/`|--[a-z]|createModelTypes/);
  await page.getByLabel("Créer les types de modèle manquants").check();
  await page.getByLabel("Séparateur décimal").selectOption("point");
  await sees("Types de modèle +1");
  await sees(/Prix 1\s250,00/);
  await click("Importer ces lignes");
  await sees("L’import est terminé");
  expect(JSON.stringify(await piece("CL-1"))).toContain("Fixation");
});

test("an edited export keeps newer values unless told otherwise, and shows what would change", async () => {
  const { id } = await call("create_piece", { name: "Wedge", prix: "11", unit: "bag" });
  const exported = await (await fetch(`${demo.url}/api/export?as=pieces&format=csv`, { headers: bearer(demo) })).text();
  await call("update_piece", { pieceId: id, prix: "12" });
  const { page, sees, card, write } = await importing("export.csv", exported.replace(/(Wedge.*)bag/, "$1sack"));
  const changes = card("What would change");
  await sees("sack", changes.locator("ins"));
  expect(await changes.locator("ins").allTextContents()).toEqual(["sack"]);
  await page.getByLabel("Keep newer values").uncheck();
  await sees("11.00", changes.locator("ins"));
  await sees("“Keep newer values” prevents that.");
  await page.getByLabel("Keep newer values").check();
  await write();
  expect(await piece(id)).toMatchObject({ prix: "12.00", unit: "sack" });
});

test("workbooks of each kind are accepted, and asked for their sheet", async () => {
  const workbook = await xlsxOf({ One: [["Name"], ["Cotter"]], Two: [["Name"], ["Dowel"]] });
  const user = await importing("parts.xlsx", workbook);
  const { page, sees, understood } = user;
  await sees("Choose the sheet above.");
  await page.getByLabel("Sheet", { exact: true }).selectOption("Two");
  await sees("Dowel", understood);
  const accepted = (await page.locator("input[type=file]").getAttribute("accept")).split(",");
  expect(accepted).toEqual(expect.arrayContaining([".xls", ".ods"]));
  await user.drop({ "PARTS.ODS": Buffer.from("PK") });
  await sees("The file cannot be read.");
  expect(await page.getByLabel("Sheet", { exact: true }).count()).toBe(1);
});

test("every field of a sheet has a label", async () => {
  const { page } = await importing("list.csv", "Machine,Name,Quantity\nP-101,Shim,1", { locale: "fr-FR" });
  await page.getByLabel("Le fichier contient").selectOption("bom");
  const options = page.getByLabel(/^Lue comme.*Name/).locator("option");
  await options.getByText("Niveau").waitFor({ state: "attached" });
  expect((await options.allTextContents()).filter((text) => /^[a-z]/.test(text))).toEqual([]);
});

test("a second file gets a preview of its own", async () => {
  const user = await importing("first.csv", "Name\nGrommet");
  await user.sees("Grommet", user.understood);
  await user.drop({ "second.csv": Buffer.from("Name\nFerrule") });
  await user.sees("Ferrule", user.understood);
});

test("a double click imports once", async () => {
  const { page, sees, understood } = await importing("twice.csv", "Name\nUnnumbered washer");
  await sees("Unnumbered washer", understood);
  const sent = [];
  page.on("request", (request) => request.headers()["idempotency-key"] && sent.push(request));
  await page.getByRole("button", { name: "Import these rows" }).dblclick();
  await sees("The import is done");
  expect([sent.length, (await call("list_pieces", { name: "Unnumbered washer" })).total]).toEqual([1, 1]);
});

test("an old system's repairs are previewed and imported", async () => {
  const csv = "Machine,Date,Description,Downtime (hours)\nAC-01,2021-03-04,Thermostat stuck,1.5";
  const { page, sees, understood, write } = await importing("history.csv", csv);
  await page.getByLabel("The file holds").selectOption("interventions");
  await sees("Downtime (min) 90", understood);
  await write();
  expect((await call("list_interventions", { query: "thermostat" })).items).toMatchObject([{ downtimeMinutes: 90 }]);
});
