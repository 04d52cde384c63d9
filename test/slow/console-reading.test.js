// Things are found where they are, and read as they were written.

import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { withDemo } from "../support/console-demo.js";
import { newFolder } from "../support/places.js";
import { png } from "../support/scans.js";

const demo = withDemo();
const { signedIn, call, operator, idOf } = demo;

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= 60 && top < innerHeight / 2;
  });

const filler = (word) => Array.from({ length: 60 }, (_, line) => `${word} paragraph number ${line}.`).join("\n\n");

test("a PDF's, a text's and a note's signs are shown as they were typed", async () => {
  const text = "Screws M4*10 and M5*20, at 2~3 bar and 140~160 degrees.";
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText(`Zanzibar ${text}`, { size: 10 });
  const user = await signedIn();
  await user.visit(`/pieces/${await idOf("GM-28", "piece")}`);
  await user.drop({
    "signs.pdf": await pdf.save(),
    "signs.txt": `Zanzibar _text_ ${text}`,
    "signs.md": `Zanzibar **note** ${text}`,
  });
  await user.sees("Attached: signs.md");
  await expect
    .poll(async () => {
      await user.visit("/search?q=zanzibar");
      return (await user.page.locator(".excerpt").filter({ hasText: "Zanzibar" }).allTextContents()).sort();
    })
    .toEqual([`Zanzibar ${text}`, `Zanzibar _text_ ${text}`, `Zanzibar note ${text}`]);
});

test("a hit opens at its passage, anchors and links work, and a new page starts at its top", async () => {
  const folder = newFolder({
    "long.md": `# Long\n\n[Below](#réglage-du-frein) and [elsewhere](sub/other.markdown#second-part)\n\n${filler("First")}\n\n## Réglage du frein\n\n${filler("Brake")}\n\nThe quokka gap is 0.3 mm.\n\n${filler("Last")}\n\n[Top of the other](sub/other.markdown)`,
    "sub/other.markdown": `# Other\n\n${filler("Other")}\n\n## Second part\n\n${filler("More")}`,
  });
  await operator("project", "add", "long", folder);
  const { page, visit } = await signedIn();
  const link = (name) => page.getByRole("link", { name, exact: true }).first();
  await visit("/search?q=quokka");
  await link("Long").click();
  const passage = page.locator("article").getByText("The quokka gap");
  await expect
    .poll(() => passage.evaluate((element) => element.getBoundingClientRect().bottom < innerHeight))
    .toBe(true);
  expect(await page.evaluate("scrollY")).toBeGreaterThan(3000);

  await link("Top of the other").click();
  await page.getByRole("heading", { name: "Other" }).waitFor();
  expect(await page.evaluate("scrollY")).toBe(0);

  for (const [name, heading] of [
    ["Below", "Réglage du frein"],
    ["elsewhere", "Second part"],
  ]) {
    await visit("/docs/page?project=long&path=long.md");
    await link(name).click();
    await expect.poll(() => isInView(page.getByRole("heading", { name: heading }))).toBe(true);
  }
});

test("the tree's lines add up to its total, and what an assembly's price covers is marked", async () => {
  const { page, visit, card } = await signedIn();
  await visit(`/machines/${await idOf("P-101", "machine")}`);
  const figures = async (selector) =>
    (await card("Structure").locator(selector).allInnerTexts()).map((text) =>
      Number.parseFloat(text.replaceAll(",", "")),
    );
  const sum = (all) => all.reduce((total, figure) => total + figure, 0);
  const [motor, pumpEnd] = await figures(":not(li) > .tree > li > .node > .cost");
  const { totalCost } = await call("get_bom", { itemId: "P-101" });
  expect(motor + pumpEnd).toBeCloseTo(Number(totalCost), 6);
  const branch = (name) => page.locator(".tree > li", { hasText: name }).first();
  expect(await branch("Moteur asynchrone").locator(".tree .cost").allTextContents()).toEqual(["included", "included"]);
  expect(sum((await branch("Pump end").locator(".tree .cost").allInnerTexts()).map(Number.parseFloat))).toBeCloseTo(
    pumpEnd,
    6,
  );
});

test("a cut list of holders or of paths says so, and quantities keep their unit", async () => {
  const { id } = await call("create_product", { name: "Thread lock", unit: "mL" });
  const steps = Array.from({ length: 53 }, (_, place) => [
    { tool: "create_composant", arguments: { name: `Clamp ${place}` }, as: `c${place}` },
    {
      tool: "update_slots",
      arguments: { entityId: `$c${place}`, slots: [{ add: true, selectedProductId: id, quantity: 2 }] },
    },
    { tool: "add_machine_links", arguments: { machineId: "ET-01", links: [{ entityId: `$c${place}` }] } },
  ]);
  await call("apply_changes", { steps: steps.flat() });
  const { page, visit, sees, card } = await signedIn();
  await visit(`/products/${id}`);
  const uses = card("Where it is used");
  await sees("106 mL", uses);
  await sees("and in other places", uses);
  await page.getByText("Held directly by: 53").click();
  await sees("and 3 more", uses);
  await visit(`/composants/${await idOf("Clamp 7", "composant")}`);
  await sees("2 mL", card("Contents"));
});

test("a list takes a name typed in full, sorts by number, and goes to any page", async () => {
  const csv = ["Name,Supplier", ...Array.from({ length: 100 }, (_, place) => `Pin ${place + 1},Pinco`)].join("\n");
  await call("import_table", { csv, as: "pieces" });
  const { page, visit, sees, click } = await signedIn();
  const names = () => page.locator("tbody a").allTextContents();
  await visit("/pieces");
  await page.getByRole("combobox", { name: "Supplier" }).fill("Pinco");
  await page.keyboard.press("Enter");
  await sees("100 in all");
  expect((await names()).slice(0, 3)).toEqual(["Pin 1", "Pin 2", "Pin 3"]);

  await click("Last page");
  await sees("Pin 100");
  // Longer than the filters' pause, after which leaving the field must not have brought the first page back.
  await page.waitForTimeout(600);
  await page.getByLabel("Page 4 of 4").fill("2");
  await page.getByLabel("Page 4 of 4").scrollIntoViewIfNeeded();
  await page.keyboard.press("Enter");
  await sees("Pin 31");
  await page.getByRole("button", { name: "Next page" }).scrollIntoViewIfNeeded();
  await click("Next page");
  await expect.poll(() => isInView(page.getByRole("link", { name: "Pin 61" }))).toBe(true);

  await page.getByRole("combobox", { name: "Supplier" }).fill("Nobody");
  await page.keyboard.press("Enter");
  await sees("Nothing is called “Nobody”.");
});

test("an import is one row of the activity, all rows can be selected, and a token is told from its namesake", async () => {
  const { token } = await operator("token", "create", "demo", "--role", "gestionnaire");
  const csv = ["Name", ...Array.from({ length: 80 }, (_, place) => `Washer ${place}`)].join("\n");
  for (const [tool, args] of [
    ["import_table", { csv, as: "products" }],
    ["create_site", { name: "Annex" }],
  ])
    await fetch(`${demo.url}/api/tools/${tool}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(args),
    });
  const { page, visit, click, dialog, confirm, sees } = await signedIn();
  await visit(`/machines/${await idOf("P-101", "machine")}`);
  await click("Add a comment");
  await dialog.getByLabel("Text").fill("By the person");
  await confirm("Save");

  await visit("/activity");
  const actors = page.getByLabel("Person or agent");
  expect(await actors.locator("option").allTextContents()).toEqual(
    expect.arrayContaining(["demo · Agent", "demo · Person"]),
  );
  await actors.selectOption({ label: "demo · Agent" });
  await expect.poll(() => page.locator(".change").count()).toBe(2);
  await sees("Created: 80");
  await page.getByLabel("Select all on this page").check();
  await click("Undo the selection");
  await sees("Deleted: 81", dialog);
  await confirm("Confirm the undo");
  expect((await call("list_products", { name: "Washer" })).total).toBe(0);
});

test("the audit hides the console's reads, suggests tools, and starts again at its first page for a new filter", async () => {
  for (let read = 0; read < 110; read++) await call("list_sites");
  const { page, visit, click } = await signedIn();
  const callers = async () => new Set(await page.locator("tbody td:nth-child(2)").allTextContents());
  // A refusal is never hidden, and another test has a list of pieces refused.
  await visit("/products");
  await visit("/admin/audit?tool=list_products");
  expect(await callers()).not.toContain("demo");
  await page.getByLabel("With the console’s own reads").check();
  await expect.poll(callers).toContain("demo");
  expect(await page.locator("datalist option[value=adjust_stock]").count()).toBe(1);

  await visit("/admin/audit");
  await click("Next page");
  await page.waitForURL(/after=/);
  await page.getByLabel("Caller").selectOption({ label: "demo agent · Agent" });
  await page.waitForURL((address) => /caller=tok_/.test(address.hash) && !/after=/.test(address.hash));
  await expect.poll(async () => [...(await callers())]).toEqual(["demo agent"]);
});

test("an open comment is not buried under resolved ones, and a photo can be viewed", async () => {
  const { id: entityId } = await call("create_piece", { name: "Guard" });
  await call("create_comment", { entityId, content: "Still cracked" });
  for (let note = 0; note < 6; note++)
    await call("resolve_comment", { commentId: (await call("create_comment", { entityId, content: "Fine" })).id });
  const user = await signedIn();
  await user.visit(`/pieces/${entityId}`);
  await user.sees("Still cracked", user.card("Comments"));
  await user.sees("Resolved: 6", user.card("Comments"));
  await user.drop({ "guard.png": png({ width: 64, height: 48, pixels: new Uint8Array(64 * 48).fill(128) }) });
  await user.page.getByRole("link", { name: "guard.png", exact: true }).click();
  await expect
    .poll(() => user.page.getByRole("img", { name: "guard.png" }).evaluate((image) => image.naturalWidth))
    .toBe(64);
});
