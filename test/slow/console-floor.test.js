// The store and the workshop: labels, counts, orders, repairs and their figures.
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import jsQR from "jsqr";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { PHONE } from "../support/browser.js";
import { withDemo } from "../support/console-demo.js";

const demo = withDemo();
const { signedIn, call, operator, piece, idOf } = demo;

const VALBRENNE = "Usine de Valbrenne";

const quantityOf = async (itemId, siteId = VALBRENNE) =>
  (await call("list_stock", { itemId, siteId })).items[0].quantity;

/** The address that a camera reads from the label with this text. */
async function scanned({ page }, text) {
  const picture = await page.locator(".label", { hasText: text }).first().screenshot();
  const { data, width, height } = await page.evaluate(
    async (bytes) => {
      const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      canvas.drawImage(bitmap, 0, 0);
      return {
        data: [...canvas.getImageData(0, 0, bitmap.width, bitmap.height).data],
        width: bitmap.width,
        height: bitmap.height,
      };
    },
    [...picture],
  );
  return jsQR(Uint8ClampedArray.from(data), width, height).data;
}

let technician;

/** A phone that counts its taps. */
async function onPhone() {
  technician ??= await operator("profile", "add", "noa", "--role", "technicien");
  const user = await signedIn({ ...technician, viewport: PHONE, hasTouch: true, isMobile: true });
  const phone = {
    ...user,
    taps: 0,
    async open(address) {
      phone.taps = 0;
      await user.visit(new URL(address).hash.slice(1));
    },
    async tap(role, name) {
      phone.taps++;
      const isInDialog = (await user.dialog.count()) > 0;
      await (isInDialog ? user.dialog : user.page).getByRole(role, { name }).first().tap();
      // On the page itself, each button opens a form.
      if (!isInDialog) await user.dialog.waitFor();
    },
    saved: () => user.dialog.waitFor({ state: "detached" }),
  };
  return phone;
}

test("a part's label takes a part in two taps, even after a rename and a merge", async () => {
  const office = await signedIn({ colorScheme: "dark", deviceScaleFactor: 2 });
  await office.visit("/labels?of=stocked");
  const address = await scanned(office, "P-0417");
  expect(address).toMatch(new RegExp(`^${demo.url}/#/scan/pce_`));
  await call("merge_records", { keepId: "6306-2RS", mergeIds: ["P-0417"] });
  await call("update_piece", { pieceId: "6306-2RS", name: "Bearing 6306" });
  const before = await quantityOf("6306-2RS");

  const phone = await onPhone();
  await phone.open(address);
  await phone.sees("has been merged into this one");
  await phone.tap("button", /^Take: Bearing 6306/);
  await phone.page.keyboard.type("2");
  await phone.tap("button", "Take");
  await phone.sees(`Bearing 6306: ${before - 2} at ${VALBRENNE}`);
  expect([await quantityOf("6306-2RS"), phone.taps]).toEqual([before - 2, 2]);
});

test("a bin's label lists that bin alone, and follows it to a new name", async () => {
  await call("adjust_stock", { itemId: "VH-M12-40", siteId: VALBRENNE, count: 80, bin: "E-110" });
  const office = await signedIn({ deviceScaleFactor: 2 });
  await office.visit("/labels?of=bins");
  const address = await scanned(office, /E-11(?!0)/);
  const phone = await onPhone();
  const parts = () => phone.page.locator("main .rows a").allTextContents();
  await phone.open(address);
  expect(await parts()).toEqual(["Résistance chauffante 800 W"]);

  await call("adjust_stock", { itemId: "RC-800", bin: "F-01" });
  const before = await quantityOf("RC-800");
  await phone.open(address);
  await phone.sees("What that bin held is now in F-01.");
  await phone.tap("button", /^Take/);
  await phone.tap("button", "Take");
  await phone.saved();
  expect([await quantityOf("RC-800"), phone.taps]).toEqual([before - 1, 2]);
});

test("a machine's label logs a repair in two taps, and takes one of its parts in three", async () => {
  const office = await signedIn({ deviceScaleFactor: 2 });
  await office.visit("/labels");
  const address = await scanned(office, "P-101");
  await call("update_machine", { machineId: "P-101", name: "Juice pump" });
  const phone = await onPhone();
  await phone.open(address);
  await phone.tap("button", "Log a repair: Juice pump");
  await phone.page.keyboard.type("Coupling tightened");
  await phone.tap("button", "Log it");
  await phone.saved();
  expect([(await call("list_interventions", { machineId: "P-101" })).items[0], phone.taps]).toMatchObject([
    { text: "Coupling tightened", by: "noa" },
    2,
  ]);

  const before = await quantityOf("GM-28");
  await phone.open(address);
  await phone.tap("button", "Take a part");
  await phone.page.keyboard.type("seal");
  await phone.settled();
  await phone.tap("option", "Mechanical seal");
  await phone.tap("button", "Take");
  await phone.saved();
  expect([await quantityOf("GM-28"), phone.taps]).toEqual([before - 1, 3]);
  expect((await call("list_movements", { itemId: "GM-28" })).items[0].machine.name).toBe("Juice pump");
});

test.each([
  ["a4", 24, [595, 842]],
  ["letter", 30, [612, 792]],
])("labels print on %s, %i to a sheet", async (sheet, perSheet, size) => {
  const csv = ["Name", ...Array.from({ length: 2 * perSheet }, (_, place) => `Tag ${sheet} ${place}`)].join("\n");
  await call("import_table", { csv, as: "pieces" });
  const { page, visit } = await signedIn();
  const sheetsPrinted = async (skipped) => {
    await visit(`/labels?of=pieces&name=Tag+${sheet}&sheet=${sheet}&skipped=${skipped}`);
    const pages = (await PDFDocument.load(await page.pdf({ preferCSSPageSize: true }))).getPages();
    return pages.map((each) => [each.getWidth(), each.getHeight()].map(Math.round));
  };
  expect(await sheetsPrinted(0)).toEqual([size, size]);
  expect(await sheetsPrinted(1)).toEqual([size, size, size]);
});

test("a stock-take goes by bin, keeps its counts from bin to bin, and saves them as one change", async () => {
  const user = await signedIn({ locale: "fr-FR" });
  const { page, sees, click } = user;
  await user.visit("/stock/count");
  await user.pick(page, "Site", "Usine de Valbrenne");
  const bins = () => page.locator("tbody td:nth-child(2)").allTextContents();
  await expect.poll(async () => (await bins()).slice(0, 4)).toEqual(["A-03", "A-04", "C-02", "C-12"]);
  await page.getByLabel(/^Compté.*6205-2RS/).fill("5");
  await page.getByLabel("Casier, ou son début").fill("local");
  await expect.poll(bins).toEqual(["Local huiles"]);
  await page.getByLabel(/^Compté.*HU-220/).fill("17,25");
  await sees(/^-0,25\sL$/);
  await click("Enregistrer le comptage");
  await sees(/Comptages enregistrés.: 2/);
  expect([await quantityOf("6205-2RS"), await quantityOf("HU-220")]).toEqual([5, 17.25]);
  expect((await call("get_activity_log", { groupBy: "change" })).items[0].updated).toBe(2);
});

test("the counts of parts that were merged meanwhile are left out, and the others are saved", async () => {
  const ids = [];
  for (const [place, name] of ["Gland A", "Gland B", "Gland C"].entries()) {
    ids.push((await call("create_piece", { name })).id);
    await call("adjust_stock", { itemId: ids[place], siteId: VALBRENNE, count: 10, bin: `ZZ-${place}` });
  }
  const { page, sees, click, visit, pick, settled } = await signedIn();
  await visit("/stock/count?bin=ZZ");
  await pick(page, "Site", VALBRENNE);
  for (const letter of "ABC") await page.getByLabel(`Counted: Gland ${letter}`).fill("9");
  await settled();
  await call("merge_records", { keepId: ids[0], mergeIds: [ids[1]] });
  await click("Save the counts");
  await sees("“Gland B” has been merged into “Gland A”");
  await click("Leave these out, to count them again");
  await page.locator(".decision .notice").waitFor({ state: "detached" });
  await click("Save the counts");
  await sees("Counts saved: 1");
  expect([await quantityOf(ids[0]), await quantityOf(ids[2])]).toEqual([20, 9]);
});

test("a count that picks its site shows the stock that it would replace, and half a date is not taken for now", async () => {
  const { id: itemId } = await call("create_piece", { name: "Circlip", unit: "box" });
  await call("adjust_stock", { itemId, siteId: VALBRENNE, count: 8, at: "2020-01-01" });
  const { page, sees, click, visit, pick, dialog, confirm } = await signedIn();
  await visit(`/pieces/${itemId}`);
  await click("Record stock");
  await pick(dialog, "Site", VALBRENNE);
  await sees(/In stock: 8\sbox/, dialog);
  await dialog.getByLabel("New count").fill("2");
  await dialog.getByText("More").click();
  const date = dialog.locator("[type=datetime-local]");
  await date.focus();
  await page.keyboard.type("12122020");
  await click("Save", dialog);
  await sees("This date is not complete", dialog.locator(".field"));
  expect(await quantityOf(itemId)).toBe(8);
  await date.fill("0020-12-12T10:00");
  await click("Save", dialog);
  await sees("This date is not complete", dialog.locator(".field"));
  await date.fill("2020-12-12T10:00");
  await confirm("Save");
  expect((await call("list_movements", { itemId })).items[0]).toMatchObject({
    delta: -6,
    at: expect.stringMatching(/^2020-12-1/),
  });
});

test("what is marked as ordered is what the exported file holds, though the list has changed since", async () => {
  const { id: constructeurId } = await call("create_constructeur", { name: "Visserix" });
  const ids = [];
  for (const [name, count] of [
    ["Grub screw", 1],
    ["Wing nut", 5],
  ]) {
    const { id: itemId } = await call("create_piece", { name, constructeurs: [constructeurId] });
    await call("adjust_stock", { itemId, siteId: VALBRENNE, count, minimum: 4, maximum: 9 });
    ids.push(itemId);
  }
  const { page, visit, click, dialog, confirm, sees } = await signedIn();
  await visit(`/stock/orders/${constructeurId}`);
  await click("Export: Order: Visserix");
  await Promise.all([page.waitForEvent("download"), confirm("Download")]);
  await call("adjust_stock", { itemId: ids[0], delta: -1 });
  await call("adjust_stock", { itemId: ids[1], delta: -3 });
  await page.reload();
  await sees("Wing nut");
  await click("Mark as ordered");
  await sees("The list has changed since your export", dialog);
  await confirm("Mark as ordered");
  expect((await call("list_stock", { constructeurId })).items).toMatchObject([
    { onOrder: 8 },
    { onOrder: 0, toOrder: 7 },
  ]);
});

test("a supplier's order is exported, marked as ordered, and received", async () => {
  const supply = {
    constructeurId: (await call("create_constructeur", { name: "Boulonor" })).id,
    reference: "=B-1",
    prix: "2.50",
    packSize: 10,
  };
  const { id: itemId } = await call("create_piece", { name: "Stud", prix: "3", constructeurs: [supply] });
  await call("adjust_stock", { itemId, siteId: VALBRENNE, count: 3, minimum: 8, maximum: 15, onOrder: 1 });
  const { page, visit, click, dialog, confirm, sees, card } = await signedIn();
  await visit("/stock/orders");
  await card("To order").getByRole("link", { name: "Boulonor" }).click();
  await sees("50.00");
  await click("Export: Order: Boulonor");
  await dialog.getByLabel("Format").selectOption("csv");
  const [download] = await Promise.all([page.waitForEvent("download"), confirm("Download")]);
  const [line] = parse(readFileSync(await download.path()), { columns: true, bom: true });
  expect([line["Quantity to order"], Number(line["Line total"])]).toEqual(["20", 50]);

  await click("Mark as ordered");
  await confirm("Mark as ordered");
  await sees("Nothing needs ordering.");
  await visit("/stock/orders");
  await click("Receive: Stud");
  await confirm("Save");
  expect((await call("list_stock", { itemId })).items).toMatchObject([{ quantity: 24, onOrder: 0 }]);
  expect((await call("list_movements", { itemId })).items[0]).toMatchObject({
    value: "52.50",
    constructeur: { name: "Boulonor" },
  });
});

test("the charts give the figures of the log, by month and by machine", async () => {
  const { page, visit, card } = await signedIn();
  await visit("/repairs/charts?period=24");
  const { items: log } = await call("list_interventions", { limit: 100 });
  const sumsBy = (keyOf, measure) => {
    const sums = new Map();
    for (const repair of log) sums.set(keyOf(repair), (sums.get(keyOf(repair)) ?? 0) + measure(repair));
    return [...sums].filter(([, sum]) => sum > 0);
  };
  const minutesIn = (text) => 60 * (/(\d+)\sh/.exec(text)?.[1] ?? 0) + Number(/(\d+)\smin/.exec(text)?.[1] ?? 0);
  const shown = async (title, read) =>
    (await card(title).locator(".bars b").allTextContents()).map(read).filter(Boolean);
  for (const [name, measure, read] of [
    ["Downtime", ({ downtimeMinutes = 0 }) => downtimeMinutes, minutesIn],
    ["Breakdowns", ({ kind }) => Number(kind === "breakdown"), Number],
    ["Cost of parts", ({ partsCost }) => Math.round(partsCost * 100), (text) => Math.round(text * 100)],
  ]) {
    const byMonth = sumsBy(({ at }) => at.slice(0, 7), measure).sort();
    expect(await shown(`${name} by month`, read), name).toEqual(byMonth.map(([, sum]) => sum));
    const byMachine = sumsBy(({ machine }) => machine.id, measure).map(([, sum]) => sum);
    expect(await shown(`${name} by machine`, read), name).toEqual(byMachine.sort((a, b) => b - a));
  }
  expect(await page.locator(".chart").first().locator("> div").count()).toBe(24);
});

test("a fault is looked up from its machine, or asks which machine is meant", async () => {
  const { page, visit, card, sees } = await signedIn();
  await visit("/troubleshoot?fault=operculeuse+E217");
  await card("Which machine is it?").getByRole("link", { name: "Operculeuse ligne 2" }).click();
  await sees("E217 par intermittence", card("Past repairs like it"));
  await visit(`/machines/${await idOf("OP-01", "machine")}`);
  await page.getByLabel("The symptom, or the fault code").fill("E217");
  await page.keyboard.press("Enter");
  await sees("Notice OP 400.pdf", card("What the manuals say"));
  await sees("Sonde de température PT100", card("Parts that may be needed"));
});

test("the home page shows what is overdue, until it is done", async () => {
  const { visit, click, confirm, card, sees } = await signedIn();
  await visit("/");
  const due = card("Overdue, or due this week");
  await sees("Writes by agents that wait for a person: 1");
  await click("Mark as done: Contrôle de la bande", due);
  await confirm("Log it");
  await expect.poll(() => due.getByText("Contrôle de la bande").count()).toBe(0);
  await sees("Joint du contre-outil", due);
});

test("duplicates stand side by side, and either can be kept", async () => {
  await call("create_piece", { name: "Courroie crantée HTD 8M 1200", reference: "A-1", prix: "40" });
  await call("create_piece", { name: "COURROIE CRANTEE HTD 8M 1200", reference: "A-2", prix: "44" });
  const { page, visit, click, dialog, confirm, sees } = await signedIn();
  await visit("/checks");
  await page.getByRole("link", { name: "Likely duplicates" }).click();
  await sees(/^Price(40\.0044\.00|44\.0040\.00)$/);
  await click("Merge, keeping this one: COURROIE CRANTEE HTD 8M 1200 A-2");
  await sees("44.00 is kept, and 40.00 is lost", dialog);
  await confirm("Merge");
  expect(await piece("A-1")).toMatchObject({ reference: "A-2", prix: "44.00" });
});

test("the ticked parts are edited together", async () => {
  const { page, visit, click, dialog, confirm, sees } = await signedIn();
  await visit("/pieces?name=sonde");
  await page.getByLabel("Select: Sonde à gaine inox").check();
  await click("Edit the selection");
  await dialog.getByLabel("New status").selectOption("obsolete");
  await click("Preview", dialog);
  await sees("Matched: 1 · Changed: 1", dialog);
  await confirm("Apply");
  expect([(await piece("SD-100B")).status, (await piece("SD-100")).status]).toEqual(["obsolete", "active"]);
});

test("places are a tree, and one is added where it lies", async () => {
  const { page, visit, click, dialog, confirm } = await signedIn();
  await visit("/sites");
  await click("Add a place: Ligne 2");
  await dialog.getByLabel("Name").fill("Magasin");
  await confirm("Create");
  await visit("/sites");
  expect(await page.locator(".tree .tree .tree a").allTextContents()).toEqual(["Magasin"]);
});
