import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bearer, overHttp } from "../support/clients.js";
import { withDemo } from "../support/console-demo.js";

const demo = withDemo();
const { anonymous, signedIn, call, operator, piece, idOf } = demo;

test("signing in and out, by keyboard, from a bookmarked address", async () => {
  const user = await anonymous();
  const { page, sees, signIn } = user;
  await user.visit("/machines?name=convoyeur");
  await signIn(demo.profile, "not the password");
  await sees("Unknown profile or wrong password.");
  await signIn(demo.profile, demo.password);
  await sees("Convoyeur 2");
  expect(await page.getByText("Air compressor").count()).toBe(0);
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict", path: "/api" }]);

  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await user.dialog.waitFor();
  await page.keyboard.type("Palettiseur");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Valbr");
  const offered = user.dialog.getByRole("listbox").getByRole("option");
  await expect
    .poll(() => offered.allTextContents())
    .toEqual(["", " / Ligne 1", " / Ligne 2"].map((line) => `Usine de Valbrenne${line}`));
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect.poll(() => page.locator(":focus").inputValue()).toBe("Usine de Valbrenne");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Palettiseur" }).waitFor();

  await user.click("Sign out");
  await page.locator("[name=password]").waitFor();
  await page.reload();
  await page.locator("[name=password]").waitFor();
});

test("one box searches the inventory and the manuals, in French", async () => {
  const { page, card, sees } = await signedIn({ locale: "fr-FR" });
  await page.getByRole("searchbox").fill("reducteur");
  await page.keyboard.press("Enter");
  await sees("Réducteur à couple conique R47", card("Inventaire"));
  await page.getByRole("link", { name: "Entretien du réducteur R47" }).first().click();
  await page.getByRole("heading", { name: "Couples de serrage" }).waitFor();
  expect(await page.locator("article table").count()).toBeGreaterThan(0);
});

test("a machine's tree folds, shows its cost, and takes a new item", async () => {
  const user = await signedIn();
  const { page, visit, card, click, sees, dialog, confirm } = user;
  await visit(`/machines/${await idOf("P-101", "machine")}`);
  const tree = card("Structure");
  const cost = async () =>
    Number((await call("get_bom", { itemId: "P-101" })).totalCost).toLocaleString("en-GB", {
      minimumFractionDigits: 2,
    });
  await sees(await cost(), tree);
  expect(await tree.getByText("Graisse lithium").count()).toBe(0);
  await click("Contents: Roulement à billes 6306-2RS");
  await sees("0.01 kg × 14.90", tree);
  await click("Contents: Moteur asynchrone 5,5 kW");
  expect(await tree.getByText("Roulement à billes").count()).toBe(0);

  await click("Add an item");
  await user.pick(dialog, "Item", "AF-310", "Air filter");
  await dialog.getByLabel("Quantity").fill("3");
  await confirm("Save");
  await sees("3 × 31.20", tree);
  await sees(await cost(), tree);

  await click("Export: Pompe de transfert");
  await dialog.getByLabel("Format").selectOption("csv");
  const [download] = await Promise.all([page.waitForEvent("download"), confirm("Download")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("AF-310");
});

test("a tree too large for one reply opens branch by branch", async () => {
  const rows = ["Level,Name"];
  for (let unit = 0; unit < 4; unit++)
    rows.push(`1,Unit ${unit}`, ...Array.from({ length: 100 }, (_, bolt) => `2,Bolt ${unit}-${bolt}`));
  await call("import_table", { csv: rows.join("\n"), as: "bom", machine: "Press", site: "Northmere Depot" });
  const { visit, click, sees } = await signedIn();
  await visit(`/machines/${await idOf("Press", "machine")}`);
  await click("Contents: Unit 3");
  await sees("Bolt 3-99");
});

test("a model type's sync is previewed, and its new slot and field are filled on an item", async () => {
  const user = await signedIn();
  const { visit, click, dialog, sees, confirm, card } = user;
  const motor = () => call("get_composant", { composantId: "MO-055" });
  await visit(`/model-types/${(await motor()).modelTypeId}`);
  await click("Edit slots and fields");
  for (const [list, name] of [
    ["Slots", "Fan"],
    ["Fields", "Frame"],
  ]) {
    const group = dialog.getByRole("group", { name: list });
    await click("Add", group);
    await group.getByLabel("Name").last().fill(name);
  }
  await click("Preview", dialog);
  await sees("Moteur asynchrone 5,5 kW gains the slot Fan", dialog);
  expect((await motor()).slots).toHaveLength(2);
  await confirm("Apply to all its items");

  await visit(`/machines/${await idOf("P-101", "machine")}`);
  await sees("Empty slots: 1");
  await click("Edit: Fan");
  await user.pick(dialog, "Part", "impeller", "Impeller");
  await confirm("Save");
  await visit(`/composants/${(await motor()).id}`);
  await click("Edit: Frame");
  await dialog.getByLabel("Value").fill("132S");
  await confirm("Save");
  await click("Record stock");
  await user.pick(dialog, "Site", "North", "Northmere");
  await dialog.getByLabel("New count").fill("2");
  await confirm("Save");
  await sees("Northmere Depot", card("Stock"));
  const { slots, customFields } = await motor();
  expect(slots[2].selected.reference).toBe("RO-160");
  expect(customFields).toContainEqual(expect.objectContaining({ name: "Frame", value: "132S" }));
});

test("suggestions for earlier text cannot be picked while the new ones are on their way", async () => {
  const { page, visit, click, dialog } = await signedIn();
  await visit(`/composants/${await idOf("MO-055", "composant")}`);
  await click("Record stock");
  const site = dialog.getByRole("combobox", { name: "Site", exact: true });
  const option = dialog.getByRole("option", { name: "Northmere" }).first();
  await site.click();
  await option.waitFor();
  const heldBack = new Promise((resolve) => page.route("**/tools/search_inventory", resolve, { times: 1 }));
  await site.fill("North");
  const search = await heldBack;
  await option.click({ force: true });
  expect(await site.inputValue()).toBe("North");
  await search.continue();
  await option.click();
  expect(await site.inputValue()).toBe("Northmere Depot");
});

test("an agent's changes are found, previewed and undone, one or several", async () => {
  const { page, visit, click, dialog, sees, confirm } = await signedIn();
  const prices = async () => [
    (await piece("AF-310")).prix,
    (await piece("6205-ZZ")).prix,
    (await piece("6306-2RS")).prix,
  ];
  const before = await prices();
  for (const pieceId of ["AF-310", "6205-ZZ", "6306-2RS"]) await call("update_piece", { pieceId, prix: "777" });
  await visit("/activity");
  await page.getByLabel("Person or agent").selectOption({ label: "demo agent · Agent" });
  await page.waitForURL(/actor=tok_/);
  await click("Undo: Air filter element");
  await sees("31.20", dialog.locator("ins"));
  expect(await prices()).toEqual(["777.00", "777.00", "777.00"]);
  await confirm("Confirm the undo");
  await sees("Undone");
  for (const reference of ["6205-ZZ", "6306-2RS"])
    await page.getByLabel(`Select: Roulement à billes ${reference}`).first().check();
  await click("Undo the selection");
  await sees("Changed: 2", dialog);
  await confirm("Confirm the undo");
  expect(await prices()).toEqual(before);

  await call("update_piece", { pieceId: "AF-310", unit: "box" });
  await call("update_piece", { pieceId: "AF-310", unit: "crate" });
  await visit("/activity");
  await page.getByRole("button", { name: "Undo: Air filter element" }).nth(1).click();
  await sees("Later changes stand in the way.", dialog);
  expect(await dialog.getByRole("button", { name: "Confirm the undo" }).isDisabled()).toBe(true);
  expect(await dialog.textContent()).not.toMatch(/changeIds|chg_/);
  await click("Include them in the undo", dialog);
  await sees("These later changes are undone too:", dialog);
  await confirm("Confirm the undo");
  expect((await piece("AF-310")).unit).toBeNull();
});

test("an undo that a later count overrules says so before it is confirmed", async () => {
  const { page, visit, dialog, sees } = await signedIn();
  const [{ item, site }] = (await call("list_stock")).items;
  for (const count of [33, 40]) await call("adjust_stock", { itemId: item.id, siteId: site.id, count });
  await visit("/activity");
  await page
    .getByRole("button", { name: `Undo: ${item.name}` })
    .nth(1)
    .click();
  await sees("that count stands: there are 40.", dialog);
});

test("a viewer reads and comments, is offered nothing else, and is signed out once disabled", async () => {
  const { page, visit, click, dialog, confirm, sees } = await signedIn(
    await operator("profile", "add", "sam", "--role", "viewer"),
  );
  await visit(`/pieces/${(await piece("GM-28")).id}`);
  expect(await page.locator("main button:not(.pager button)").allTextContents()).toEqual(["Add a comment"]);
  expect(await page.locator("nav a[href*=admin], nav a[href*=import], .drop").count()).toBe(0);
  await click("Add a comment");
  await dialog.getByLabel("Text").fill("Worn on the shaft side");
  await confirm("Save");
  await sees("Worn on the shaft side");
  await visit("/admin/tokens");
  await sees("You do not have the right to do this.");
  await operator("profile", "disable", "sam");
  await page.getByRole("link", { name: "Machines" }).click();
  await page.locator("[name=password]").waitFor();
});

test("an admin makes a token that is shown once, and revokes it", async () => {
  const { page, visit, click, dialog, confirm, sees } = await signedIn();
  await visit("/admin/tokens");
  await click("New token");
  await dialog.getByLabel("Name").fill("night shift");
  await dialog.getByLabel("Scopes").fill("tool:list_sites tool:get_peice");
  await confirm("Create");
  await sees(/No tool here is named get_peice.*get_piece/);
  const token = await page.locator(".notice pre").textContent();
  await sees(`Bearer ${token}`);
  const client = await overHttp(`${demo.url}/mcp`, bearer({ token }));
  expect((await client.call("list_sites")).total).toBe((await call("list_sites")).total);
  await visit("/admin/tokens");
  expect(await page.content()).not.toContain(token);
  await click("Revoke: night shift");
  await confirm("Revoke");
  expect(await client.refusal("list_sites")).toMatch(/TOKEN_REVOKED/);
  await visit("/admin/audit?status=refused");
  await sees("night shift", page.locator("table"));
  await sees(/^Refused: [1-9]/);
});

test("hostile text stays text", async () => {
  const hostile = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const { id } = await call("create_piece", { name: hostile, description: hostile });
  await call("create_comment", { entityId: id, content: hostile });
  const user = await signedIn();
  const { page, visit, sees } = user;
  const markup = () => page.locator("main img, main script, main iframe, main a[href^=javascript]").count();
  for (const path of ["/", "/activity", "/search?q=onerror", `/pieces/${id}`]) {
    await visit(path);
    await sees(hostile);
    expect(await markup()).toBe(0);
  }
  await user.drop({
    "notes.md": Buffer.from(`${hostile}\n\n[run](javascript:alert(1)) ![beacon](http://127.0.0.1:1/a.png) **bold**`),
  });
  await page.getByRole("link", { name: "notes.md", exact: true }).click();
  await sees("bold", page.locator("article strong"));
  await sees("beacon");
  expect(await markup()).toBe(0);
});

test("a page says when the server is out of reach, and recovers", async () => {
  const { page, sees, click } = await signedIn();
  await page.route("**/api/tools/list_sites", (route) => route.abort(), { times: 1 });
  await page.locator("nav").getByRole("link", { name: "Sites" }).click();
  await sees("The server cannot be reached.");
  await click("Try again");
  await sees("Northmere Depot");
});

test("a form outlives the end of a session, and a stray Escape", async () => {
  const { page, visit, click, dialog, sees, confirm } = await signedIn();
  await visit(`/pieces/${(await piece("GM-28")).id}`);
  await click("Add a comment");
  await dialog.getByLabel("Text").fill("Leaks at the gland");
  // Playwright answers no to the question that this raises.
  await page.keyboard.press("Escape");
  await page.context().clearCookies();
  await click("Save", dialog);
  await sees("What you typed is kept.");
  await page.keyboard.type(demo.password);
  await page.keyboard.press("Enter");
  await expect.poll(() => dialog.count()).toBe(1);
  await confirm("Save");
  await sees("Leaks at the gland");
});

test("fields keep their lines, and say when a value would be replaced", async () => {
  const { id } = await call("create_piece", { name: "Shim" });
  await call("upsert_custom_field_values", { entityId: id, fields: [{ name: "Steps", value: "Clean\nGrease" }] });
  const { visit, click, dialog, sees } = await signedIn();
  await visit(`/pieces/${id}`);
  await click("Edit: Steps");
  expect(await dialog.getByLabel("Value").inputValue()).toBe("Clean\nGrease");
  await click("Cancel", dialog);
  await click("Add a field");
  await dialog.getByLabel("Name").fill("steps");
  await sees("This field exists.", dialog);
});

test("filters show what they apply, and a deleted record is not shown from memory", async () => {
  const { id } = await call("create_machine", { name: "Old mixer", siteId: "Northmere Depot" });
  const { page, visit, sees } = await signedIn();
  await visit("/machines");
  const site = page.getByRole("combobox", { name: "Site" });
  await site.fill("Valb");
  await site.blur();
  await expect.poll(() => site.inputValue()).toBe("");
  await page.getByRole("link", { name: "Old mixer" }).click();
  await page.getByRole("heading", { name: "Old mixer" }).waitFor();
  await page.goBack();
  await sees("Convoyeur 2");
  await call("delete_machine", { machineId: id });
  await page.goForward();
  await sees("This was not found.");
  await expect.poll(() => page.getByRole("heading", { name: "Old mixer" }).count()).toBe(0);
  expect(await page.getByRole("alert").textContent()).not.toMatch(/list_|search_/);
});
