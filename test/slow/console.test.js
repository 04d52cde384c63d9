// SCREENSHOTS=FOLDER also saves a picture of every page.
import { readFileSync } from "node:fs";
import { afterEach, beforeAll, expect, test } from "vitest";
import { DESKTOP, launchBrowser, openConsole, PHONE } from "../support/browser.js";
import { bearer, overHttp } from "../support/clients.js";
import { xlsxOf } from "../support/office-files.js";
import { newPlace } from "../support/places.js";
import { runJson, serve } from "../support/program.js";

let browser, demo, agent, operator;
const opened = [];

beforeAll(async () => {
  const place = await newPlace({ postgres: false });
  [browser, demo] = await Promise.all([launchBrowser(), serve(place, ["demo"])]);
  agent = await overHttp(`${demo.url}/mcp`, bearer(demo));
  operator = (...args) => runJson(place, [...args, "--home", demo.home]);
});

afterEach(async () => {
  for (const { page, faults } of opened.splice(0)) {
    await page.context().close();
    expect(faults).toEqual([]);
  }
});

async function anonymous(options) {
  opened.push(await openConsole(browser, `${demo.url}/`, options));
  return opened.at(-1);
}

async function signedIn({ name = demo.profile, password = demo.password, ...options } = {}) {
  const user = await anonymous(options);
  await user.signIn(name, password);
  await user.page.getByRole("searchbox").waitFor();
  return user;
}

const piece = (pieceId) => agent.call("get_piece", { pieceId });
const idOf = async (query, type) => (await agent.call("search_inventory", { query, types: [type] })).items[0].id;

async function pick(within, name, typed, option) {
  await within.getByRole("combobox", { name }).last().fill(typed);
  await within.getByRole("option", { name: option }).first().click();
}

async function drop({ page }, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
}

const PARTS_TO_REVIEW = `Nom;Réf;Prix;Fournisseur;Délai;Couleur;Prix de vente
Vis M8;V8;1 200,12;Rotalis;12;gris;3
Écrou M8;E8;cher;;;gris;2
;GM-28;87,5;;;;1`;

/** The stacks whose children touch or sit side by side, as drawn. */
const crampedStacks = (page) =>
  page.locator("main, .columns > div, .card:not(.counts *)").evaluateAll((stacks) =>
    stacks.flatMap((stack) => {
      const boxes = [...stack.children]
        .map((child) => child.getBoundingClientRect())
        .filter(({ height }) => height > 1);
      const isCramped = boxes.some((box, index) => index > 0 && box.top - boxes[index - 1].bottom < 2);
      return isCramped ? stack.outerHTML.slice(0, 120) : [];
    }),
  );

test("the sign-in form, the home tiles and the pages stack their parts, with room between them", async () => {
  const user = await anonymous();
  await user.settled();
  expect(await crampedStacks(user.page)).toEqual([]);
  await user.signIn(demo.profile, demo.password);
  await user.page.getByRole("searchbox").waitFor();
  const tile = user.page.locator(".counts .card").first();
  const [whole, count] = [await tile.boundingBox(), await tile.locator("strong").boundingBox()];
  expect(count.width, "a tile's count has a line of its own").toBeGreaterThan(whole.width / 2);
  for (const path of ["/", "/pieces", "/stock", "/proposals", "/admin/tokens"]) {
    await user.visit(path);
    expect(await crampedStacks(user.page), path).toEqual([]);
  }
});

test.each([
  ["desktop", DESKTOP, "en-GB", "light"],
  ["phone", PHONE, "fr-FR", "light"],
  ["dark desktop", DESKTOP, "fr-FR", "dark"],
])(
  "on a %s, every page fits and has no serious accessibility finding",
  async (size, viewport, locale, colorScheme) => {
    await agent.call("update_piece", { pieceId: "GM-28", prix: size === "phone" ? "99" : "104.50" });
    const text = "# Seal\n\nTighten the gland to **12 N·m**.";
    const note = await agent.call("add_document", { entityId: "P-101", name: "Seal notes.md", text });
    const user = await anonymous({ viewport, locale, colorScheme });
    const { page, visit } = user;
    const check = (name) => user.checkLook(`${size}-${name}`);
    await check("sign-in");
    await user.signIn(demo.profile, demo.password);
    await page.getByRole("searchbox").waitFor();

    const pages = {
      home: "/",
      search: "/search?q=seal",
      list: "/pieces",
      machine: `/machines/${await idOf("P-101", "machine")}`,
      component: `/composants/${await idOf("MO-055", "composant")}`,
      part: `/pieces/${await idOf("6205-2RS", "piece")}`,
      site: `/sites/${await idOf("Valbrenne", "site")}`,
      supplier: `/constructeurs/${await idOf("Rotalis", "constructeur")}`,
      type: `/model-types/${await idOf("Roulement", "model_type")}`,
      stock: "/stock",
      activity: "/activity",
      proposals: "/proposals",
      proposal: `/proposals/${(await (await page.request.get(`${demo.url}/api/proposals`)).json()).items[0].id}`,
      docs: "/docs",
      page: "/docs/page?path=fr/convoyeurs/reducteur.md",
      document: `/documents/${note.id}`,
      profiles: "/admin/profiles",
      tokens: "/admin/tokens",
      clients: "/admin/clients",
      audit: "/admin/audit",
      missing: "/pieces/pce_000000000000",
    };
    for (const [name, path] of Object.entries(pages)) {
      await visit(path);
      expect(await page.getByRole("alert").count(), name).toBe(name === "missing" ? 1 : 0);
      await check(name);
    }
    for (const [name, button] of [
      ["part", ".page-head .primary"],
      ["type", ".wide .quiet"],
      ["activity", ".change .quiet"],
    ]) {
      await visit(pages[name]);
      await page.locator(button).first().click();
      await check(`${name}-dialog`);
    }
    await visit("/import");
    await drop(user, "parts.csv", Buffer.from(PARTS_TO_REVIEW));
    await user.sees("cher");
    await check("import");
    await drop(user, "codes.csv", Buffer.from("Aa;Bb\nRivet;grey\nStud;blue"));
    await page.getByRole("alert").waitFor();
    await check("import-refused");
  },
  300_000,
);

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

  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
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
  const { page, visit, card, click, sees, dialog, confirm } = await signedIn();
  await visit(`/machines/${await idOf("P-101", "machine")}`);
  const tree = card("Structure");
  const cost = async () =>
    Number((await agent.call("get_bom", { itemId: "P-101" })).totalCost).toLocaleString("en-GB", {
      minimumFractionDigits: 2,
    });
  await sees(await cost(), tree);
  expect(await tree.getByText("Graisse lithium").count()).toBe(0);
  await click("Contents: Roulement à billes 6306-2RS");
  await sees("× 0.01 kg", tree);
  await click("Contents: Moteur asynchrone 5,5 kW");
  expect(await tree.getByText("Roulement à billes").count()).toBe(0);

  await click("Add an item");
  await pick(dialog, "Item", "AF-310", "Air filter");
  await dialog.getByLabel("Quantity").fill("3");
  await confirm("Save");
  await sees("× 3", tree);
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
  await agent.call("import_table", { csv: rows.join("\n"), as: "bom", machine: "Press", site: "Northmere Depot" });
  const { visit, click, sees } = await signedIn();
  await visit(`/machines/${await idOf("Press", "machine")}`);
  await click("Contents: Unit 3");
  await sees("Bolt 3-99");
});

test("an edit that meets a newer version says so, keeps what was typed, and loses neither", async () => {
  const { visit, click, dialog, sees, confirm } = await signedIn({ locale: "fr-FR" });
  await visit(`/pieces/${(await piece("RO-160")).id}`);
  await click("Modifier\u00a0: Impeller 160 mm, stainless");
  await dialog.getByLabel("Prix").fill("1 250,5");
  await click("Ajouter", dialog);
  await pick(dialog, "Constructeur", "Rot", "Rotalis");
  await dialog.getByLabel("Référence du constructeur").last().fill("R-77");
  await agent.call("update_piece", { pieceId: "RO-160", description: "Balanced" });
  await click("Enregistrer", dialog);
  await sees(/Description, désormais.*Balanced/, dialog);
  expect(await dialog.getByLabel("Prix").inputValue()).toBe("1 250,5");
  expect((await piece("RO-160")).prix).toBe("212.00");
  await confirm("Enregistrer");
  const { prix, description, constructeurs } = await piece("RO-160");
  expect([prix, description]).toEqual(["1250.50", "Balanced"]);
  expect(constructeurs).toContainEqual(expect.objectContaining({ name: "Rotalis", reference: "R-77" }));
});

test("a model type's sync is previewed, and its new slot and field are filled on an item", async () => {
  const { visit, click, dialog, sees, confirm, card } = await signedIn();
  const motor = () => agent.call("get_composant", { composantId: "MO-055" });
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
  await pick(dialog, "Part", "impeller", "Impeller");
  await confirm("Save");
  await visit(`/composants/${(await motor()).id}`);
  await click("Edit: Frame");
  await dialog.getByLabel("Value").fill("132S");
  await confirm("Save");
  await click("Record stock");
  await pick(dialog, "Site", "North", "Northmere");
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
  const site = dialog.getByRole("combobox", { name: "Site" });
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

test("an import shows the encoding, the mapping and the problems before it writes", async () => {
  const user = await signedIn();
  const { page, sees, click } = user;
  await user.visit("/import");
  await drop(
    user,
    "stock.csv",
    Buffer.from("Nom;Réf;Prix;Teinte\nÉcrou frein;EF-8;0,35;bleu\nGoupille;GP-3;cher;gris", "latin1"),
  );
  await sees("Choose the encoding above");
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await sees("cher", user.card("Problems: 1"));
  expect(await page.getByRole("button", { name: "Import these rows" }).isDisabled()).toBe(true);
  await page.getByLabel("Read as: Teinte").selectOption("field:Teinte");
  await page.getByLabel("Leave out the rows with problems").check();
  expect(await agent.refusal("get_piece", { pieceId: "EF-8" })).toMatch(/^NOT_FOUND/);
  await click("Import these rows");
  await sees("The import is done");
  expect(await piece("EF-8")).toMatchObject({
    name: "Écrou frein",
    prix: "0.35",
    customFields: [{ name: "Teinte", value: "bleu" }],
  });
});

test("an agent's changes are found, previewed and undone, one or several", async () => {
  const { page, visit, click, dialog, sees, confirm } = await signedIn();
  const prices = async () => [
    (await piece("AF-310")).prix,
    (await piece("6205-ZZ")).prix,
    (await piece("6306-2RS")).prix,
  ];
  const before = await prices();
  for (const pieceId of ["AF-310", "6205-ZZ", "6306-2RS"]) await agent.call("update_piece", { pieceId, prix: "777" });
  await visit("/activity");
  await page.getByLabel("Person or agent").fill("demo agent");
  await page.waitForURL(/actor=demo/);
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

  await agent.call("update_piece", { pieceId: "AF-310", unit: "box" });
  await agent.call("update_piece", { pieceId: "AF-310", unit: "crate" });
  await visit("/activity");
  await page.getByRole("button", { name: "Undo: Air filter element" }).nth(1).click();
  await sees("This conflicts with other data.", dialog);
  expect(await dialog.getByRole("button", { name: "Confirm the undo" }).isDisabled()).toBe(true);
});

test("an undo that a later count overrules says so before it is confirmed", async () => {
  const { page, visit, dialog, sees } = await signedIn();
  const [{ item, site }] = (await agent.call("list_stock")).items;
  for (const count of [33, 40]) await agent.call("adjust_stock", { itemId: item.id, siteId: site.id, count });
  await visit("/activity");
  await page
    .getByRole("button", { name: `Undo: ${item.name}` })
    .nth(1)
    .click();
  await sees("that count stands: there are 40.", dialog);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/undo-overruled.png` });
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
  expect((await client.call("list_sites")).total).toBe((await agent.call("list_sites")).total);
  await visit("/admin/tokens");
  expect(await page.content()).not.toContain(token);
  await click("Revoke: night shift");
  await confirm("Revoke");
  expect(await client.refusal("list_sites")).toMatch(/TOKEN_REVOKED/);
  await visit("/admin/audit?status=refused");
  await sees("night shift");
  await sees(/^Refused: [1-9]/);
});

test("hostile text stays text", async () => {
  const hostile = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const { id } = await agent.call("create_piece", { name: hostile, description: hostile });
  await agent.call("create_comment", { entityId: id, content: hostile });
  const user = await signedIn();
  const { page, visit, sees } = user;
  const markup = () => page.locator("main img, main script, main iframe, main a[href^=javascript]").count();
  for (const path of ["/", "/activity", "/search?q=onerror", `/pieces/${id}`]) {
    await visit(path);
    await sees(hostile);
    expect(await markup()).toBe(0);
  }
  await drop(
    user,
    "notes.md",
    Buffer.from(`${hostile}\n\n[run](javascript:alert(1)) ![beacon](http://127.0.0.1:1/a.png) **bold**`),
  );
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
  const { id } = await agent.call("create_piece", { name: "Shim" });
  await agent.call("upsert_custom_field_values", { entityId: id, fields: [{ name: "Steps", value: "Clean\nGrease" }] });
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
  const { id } = await agent.call("create_machine", { name: "Old mixer", siteId: "Northmere Depot" });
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
  await agent.call("delete_machine", { machineId: id });
  await page.goForward();
  await sees("This was not found.");
  await expect.poll(() => page.getByRole("heading", { name: "Old mixer" }).count()).toBe(0);
  expect(await page.getByRole("alert").textContent()).not.toMatch(/list_|search_/);
});

test("an import that lacks a site points to its box", async () => {
  const user = await signedIn({ locale: "fr-FR" });
  await user.visit("/import");
  await drop(user, "machines.csv", Buffer.from("Nom;Réf\nPresse 9;PR-9"));
  await user.page.getByLabel("Le fichier contient").selectOption("machines");
  await user.sees("Choisissez le site ci-dessus.");
});

async function importing(name, content, options) {
  const user = await signedIn(options);
  await user.visit("/import");
  await drop(user, name, Buffer.from(content));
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

test("a file that is refused for its columns is mapped by letter", async () => {
  const { page, sees, understood } = await importing("codes.csv", "Aa;Bb\nRivet;grey\nStud;blue");
  await sees("Say what the column holds");
  expect(await page.getByRole("alert").textContent()).not.toMatch(/`|--|=name/);
  await page.getByLabel("Letter of the column").fill("a");
  await page.getByLabel("Read as").selectOption("name");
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
  expect(JSON.stringify(await agent.call("get_machine", { machineId: "SH-1" }))).toContain("Depot / Hall 7 / Bay 2");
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
  const { id } = await agent.call("create_piece", { name: "Wedge", prix: "11", unit: "bag" });
  const exported = await (await fetch(`${demo.url}/api/export?as=pieces&format=csv`, { headers: bearer(demo) })).text();
  await agent.call("update_piece", { pieceId: id, prix: "12" });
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
  await sees("Type the name of the sheet above.");
  await page.getByLabel("Sheet", { exact: true }).fill("Two");
  await sees("Dowel", understood);
  const accepted = (await page.locator("input[type=file]").getAttribute("accept")).split(",");
  expect(accepted).toEqual(expect.arrayContaining([".xls", ".ods"]));
  await drop(user, "PARTS.ODS", Buffer.from("PK"));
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
  await drop(user, "second.csv", Buffer.from("Name\nFerrule"));
  await user.sees("Ferrule", user.understood);
});
