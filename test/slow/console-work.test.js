// What was typed is never dropped without a question, and what is shown is never wrong.
import { expect, test } from "vitest";
import { PHONE } from "../support/browser.js";
import { withDemo } from "../support/console-demo.js";
import { layoutFaults } from "../support/layout.js";

const demo = withDemo();
const { anonymous, signedIn, call, operator, piece, idOf } = demo;

async function editing(fields, options) {
  const part = await call("create_piece", { name: "Shim", prix: "5", ...fields });
  const user = await signedIn(options);
  await user.page.goto(`${demo.url}/#/pieces`);
  await user.settled();
  await user.page.getByRole("searchbox").fill(fields.reference);
  await user.page.keyboard.press("Enter");
  await user.page.getByRole("link", { name: "Shim" }).first().click();
  await user.page.locator(".page-head .primary").click();
  await user.settled();
  return { ...user, part };
}

/** Gives the next question that the browser asks, and answers it. */
const nextQuestion = (page, answer) =>
  new Promise((resolve) => page.once("dialog", (question) => question[answer]().then(() => resolve(question.type()))));

test("Back, a reload and Escape ask before they drop what was typed", async () => {
  const { page, dialog } = await editing({ reference: "SHIM-1" });
  const description = dialog.getByLabel("Description");
  await description.fill("Half typed");
  const address = page.url();
  for (const [leave, kind] of [
    ["history.back()", "confirm"],
    ["location.reload()", "beforeunload"],
  ]) {
    const question = nextQuestion(page, "dismiss");
    await page.evaluate(`setTimeout(() => ${leave})`);
    expect(await question).toBe(kind);
    await expect.poll(() => page.url()).toBe(address);
    expect(await description.inputValue()).toBe("Half typed");
  }
  for (let press = 0; press < 3; press++) await page.keyboard.press("Escape");
  await description.waitFor();
  expect(await description.inputValue()).toBe("Half typed");

  nextQuestion(page, "accept");
  await page.evaluate("history.back()");
  await dialog.waitFor({ state: "detached" });
  await page.waitForURL(/search/);
});

test("a form with nothing typed in it closes at Back, with no question", async () => {
  const { page, dialog } = await editing({ reference: "SHIM-2" });
  await page.goBack();
  await dialog.waitFor({ state: "detached" });
});

test("a form outlives the deletion of its record, and says so when it is saved", async () => {
  const { page, dialog, click, sees, part } = await editing({ reference: "SHIM-3" });
  await dialog.getByLabel("Description").fill("A long note");
  await call("delete_piece", { pieceId: part.id });
  await page.evaluate("dispatchEvent(new Event('visibilitychange'))");
  await page.getByText("This page cannot be shown").waitFor({ state: "attached" });
  await click("Save", dialog);
  await sees("It has been deleted", dialog);
  expect(await dialog.getByLabel("Description").inputValue()).toBe("A long note");
});

test("on a phone, errors are in French, in view, and at their fields", async () => {
  const { page, dialog, click, sees } = await editing({ reference: "SHIM-4" }, { locale: "fr-FR", viewport: PHONE });
  const faultAt = (label) =>
    dialog
      .getByLabel(label, { exact: true })
      .first()
      .evaluate((input) => document.getElementById(input.getAttribute("aria-describedby"))?.textContent);
  await click("Ajouter un constructeur", dialog);
  await dialog.getByLabel("Référence du constructeur").fill("R-77");
  await click("Enregistrer", dialog);
  await expect.poll(() => faultAt("Constructeur")).toBe("À renseigner.");

  await dialog.getByRole("combobox", { name: "Constructeur", exact: true }).fill("Personne");
  await dialog.getByLabel("Prix", { exact: true }).fill("cher");
  await click("Enregistrer", dialog);
  await expect.poll(() => faultAt("Prix")).toBe("Saisissez un nombre, par exemple 27,83.");
  expect(await layoutFaults(page)).toEqual([]);

  await dialog.getByLabel("Prix", { exact: true }).fill("1 250,5");
  await click("Enregistrer", dialog);
  await expect.poll(() => faultAt("Constructeur")).toMatch(/^Rien ne s’appelle «.Personne/);
  expect(await dialog.textContent()).not.toMatch(/constructeurId|prix|Validation|search_/);

  await dialog.getByRole("combobox", { name: "Constructeur", exact: true }).fill("Rotalis");
  await click("Enregistrer", dialog);
  await sees("C’est fait");
  expect(await piece("SHIM-4")).toMatchObject({
    prix: "1250.50",
    constructeurs: [{ name: "Rotalis", reference: "R-77" }],
  });
});

test("a save's warning is in French, and stays until it is read", async () => {
  const { page, visit, click, dialog, confirm, sees } = await signedIn({ locale: "fr-FR" });
  await visit("/pieces");
  await click("Nouvelle pièce");
  await dialog.getByLabel("Nom", { exact: true }).fill("Joint a levre 35x52x7");
  await confirm("Créer");
  await sees(/C’est peut-être un doublon de «.Joint à lèvre 35x52x7, JL-35-52-7/);
  await click("Fermer");
  await expect.poll(() => page.getByText("doublon").count()).toBe(0);
});

test("a save's warning does not follow its person to another page", async () => {
  const { page, visit, click, dialog, confirm, sees } = await signedIn();
  await visit("/admin/tokens");
  await click("New token");
  await dialog.getByLabel("Name").fill("typo");
  await dialog.getByLabel("Scopes").fill("tool:nope");
  await confirm("Create");
  await sees("No tool here is named nope");
  await page.getByRole("link", { name: "Machines" }).click();
  await page.locator(".toast").waitFor({ state: "detached" });
});

test("a double click on Preview, or Enter twice, applies nothing", async () => {
  const { page, visit, click, dialog, settled } = await signedIn();
  await visit("/products");
  await click("Bulk edit");
  await dialog.getByLabel("Change of price").fill("50");
  const { x, y, width, height } = await dialog.getByRole("button", { name: "Preview" }).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  const apply = dialog.getByRole("button", { name: "Apply" });
  await apply.waitFor();
  await expect.poll(() => apply.isEnabled()).toBe(true);
  const box = await apply.boundingBox();
  await page.mouse.move(box.x + 5, box.y + 5);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  for (let press = 0; press < 2; press++) {
    await dialog.getByLabel("Change of price").press("Enter");
    await settled();
  }
  expect((await call("get_product", { productId: "HU-220" })).prix).toBe("9.60");
  await apply.click();
  await dialog.waitFor({ state: "detached" });
  expect((await call("get_product", { productId: "HU-220" })).prix).toBe("14.40");
});

test("a form that is changed after a lost reply says that the first was saved", async () => {
  const { id } = await call("create_piece", { name: "Spring" });
  await call("adjust_stock", { itemId: id, siteId: "Northmere Depot", count: 9 });
  const quantity = async () => (await call("list_stock", { itemId: id })).items[0].quantity;
  const { page, visit, click, dialog, sees, confirm } = await signedIn();
  await visit(`/pieces/${id}`);
  await click("Take: Spring, Northmere Depot");
  await page.route(
    "**/adjust_stock",
    (route) => route.fetch().then(() => route.fulfill({ status: 504, body: "<h1>Timeout</h1>" })),
    { times: 1 },
  );
  await click("Take", dialog);
  await sees("No answer came");
  await dialog.getByLabel("Quantity").fill("3");
  await click("Take", dialog);
  await sees("Your earlier attempt was saved after all.");
  expect(await quantity()).toBe(8);
  await confirm("Save this one as well");
  expect(await quantity()).toBe(5);
});

const loseReply = (page, path) => page.route(path, (route) => route.fetch().then(() => route.abort()), { times: 1 });

test("putting the old value back after a lost reply is saved, and one's own attempt is nobody else's work", async () => {
  const { page, dialog, click, sees, confirm } = await editing({ reference: "SHIM-10" });
  const price = dialog.getByLabel("Price", { exact: true });
  const before = await price.inputValue();
  await loseReply(page, "**/update_piece");
  await price.fill("50");
  await click("Save", dialog);
  await sees("No answer came");
  await price.fill(before);
  await click("Save", dialog);
  await sees("Your earlier attempt was saved after all.");
  await confirm("Save this one as well");
  expect((await piece("SHIM-10")).prix).toBe("5.00");
});

test("a number is not saved in another unit than the one beside it without a word", async () => {
  const { dialog, click, sees, part } = await editing({ reference: "SHIM-6", unit: "m" });
  await dialog.getByLabel("Price", { exact: true }).fill("6");
  await call("update_piece", { pieceId: part.id, unit: "mm" });
  await click("Save", dialog);
  await sees("The unit of “Shim” is now “mm”", dialog);
  expect((await piece("SHIM-6")).prix).toBe("5.00");
});

test("a slow save closes no other dialog, and says so if it fails once its own is closed", async () => {
  for (const [reference, price, said] of [
    ["SHIM-7", "8", "Done"],
    ["SHIM-8", "cheap", "The form that you closed could not be saved. Type a number"],
  ]) {
    const { page, dialog, click, sees } = await editing({ reference });
    const held = new Promise((resolve) => page.route("**/update_piece", resolve, { times: 1 }));
    await dialog.getByLabel("Price", { exact: true }).fill(price);
    await click("Save", dialog);
    const route = await held;
    await click("Cancel", dialog);
    await page.locator(".page-head .primary").click();
    await dialog.getByLabel("Description").fill("Half typed");
    await route.fallback();
    await sees(said);
    expect(await dialog.getByLabel("Description").inputValue()).toBe("Half typed");
  }
});

test("a form keeps its fields when its person's role is lowered, and is not saved as whoever signs in beside it", async () => {
  const { password } = await operator("profile", "add", "remy", "--role", "gestionnaire");
  const user = await editing({ reference: "SHIM-9" }, { name: "remy", password });
  const { page, dialog, click, sees, settled } = user;
  await dialog.getByLabel("Description").fill("A long note");
  await operator("profile", "set", "remy", "--role", "viewer");
  await click("Save", dialog);
  await sees("You do not have the right", dialog);
  await page.locator(".page-head .primary").waitFor({ state: "detached" });
  expect(await dialog.getByLabel("Description").inputValue()).toBe("A long note");
  await settled();

  // With no timers, the page stays in the instant between learning of the other person and closing the form.
  await page.evaluate("setTimeout = () => 0");
  const data = { profile: demo.profile, password: demo.password };
  await page.request.post(`${demo.url}/api/session`, { data, headers: { "x-millwright-console": "1" } });
  const learnt = page.waitForResponse("**/api/session");
  await page.evaluate("dispatchEvent(new Event('visibilitychange'))");
  await learnt;
  await settled();
  const refused = page.waitForResponse("**/update_piece");
  await click("Save", dialog);
  expect((await refused).status()).toBe(401);
  expect((await piece("SHIM-9")).description).toBeNull();
});

test("a bulk edit reaches exactly what its list shows", async () => {
  const references = ["LOT-A1", "LOT-A2", "LOT-B1"];
  for (const reference of references) await call("create_piece", { name: "Wedge", reference, prix: "10" });
  const { visit, click, dialog, sees, confirm } = await signedIn();
  await visit("/pieces?reference=LOT-A");
  await click("Bulk edit");
  await sees("All that the list shows, on every page: 2");
  await dialog.getByLabel("Change of price").fill("10");
  await click("Preview", dialog);
  await confirm("Apply");
  const prices = await Promise.all(references.map(async (reference) => (await piece(reference)).prix));
  expect(prices).toEqual(["11.00", "11.00", "10.00"]);
});

test("an undo that is blocked only after its preview offers to include what blocks it", async () => {
  const { id: pieceId } = await call("create_piece", { name: "Latch", description: "first" });
  await call("update_piece", { pieceId, description: "second" });
  const { page, visit, click, dialog, sees, confirm } = await signedIn();
  await visit(`/pieces/${pieceId}`);
  await page.getByRole("button", { name: /^Undo/ }).first().click();
  await sees("This is what it would do", dialog);
  await call("update_piece", { pieceId, description: "third" });
  await click("Confirm the undo", dialog);
  await click("Include them in the undo", dialog);
  await confirm("Confirm the undo");
  expect((await piece(pieceId)).description).toBe("first");
});

test("one upload that fails is named, and the files after it are attached", async () => {
  const { id } = await call("create_piece", { name: "Collar" });
  const user = await signedIn();
  await user.visit(`/pieces/${id}`);
  let sent = 0;
  await user.page.route("**/api/documents", (route) => (++sent === 2 ? route.abort() : route.fallback()));
  await user.drop({ "a.txt": "one", "b.txt": "two", "c.txt": "three" });
  await user.page.getByRole("link", { name: "c.txt", exact: true }).waitFor();
  expect(await user.page.getByRole("alert").textContent()).toMatch(/Perhaps not attached: 1.*b\.txt/);
  await user.click("Try again");
  await user.page.getByRole("link", { name: "b.txt", exact: true }).waitFor();
  expect((await call("list_documents", { entityId: id })).total).toBe(3);
});

test("a slow search never shows the last results under its heading", async () => {
  const { page, visit, sees } = await signedIn();
  await visit("/search?q=impeller");
  await sees("Impeller 160 mm");
  await page.route("**/api/tools/search_*", () => {});
  await page.getByRole("searchbox").fill("courroie");
  await page.keyboard.press("Enter");
  await sees("Results for “courroie”");
  expect(await page.getByText(/impeller/i).count()).toBe(0);
});

test("once a session has ended, no page shows, whatever Back does", async () => {
  const { page, dialog, click, sees } = await editing({ reference: "SHIM-5" });
  await dialog.getByLabel("Description").fill("Secret");
  // The console must learn of it from the save, and not from asking for its status.
  await page.route("**/api/session/status", () => {});
  await page.context().clearCookies();
  await click("Save", dialog);
  await sees("What you typed is kept.");
  expect(await page.locator("body").innerText()).not.toMatch(/Shim|SHIM/);
  nextQuestion(page, "accept");
  await page.evaluate("history.back()");
  await page.locator("[name=profile]").waitFor();
  expect(await page.content()).not.toMatch(/Shim|SHIM-5/);
});

test("a change of role shows at the next page", async () => {
  const { page, sees, settled } = await signedIn(await operator("profile", "add", "kim", "--role", "viewer"));
  const goTo = (name) => page.locator("nav").getByRole("link", { name, exact: true }).click();
  await settled();
  await operator("profile", "set", "kim", "--role", "gestionnaire");
  await goTo("Parts");
  await sees("New part");
  await settled();
  await operator("profile", "set", "kim", "--role", "viewer");
  await goTo("Machines");
  await sees("Viewer");
  expect(await page.getByRole("button", { name: "New machine" }).count()).toBe(0);
});

test("a technician is offered the undo of their own changes only", async () => {
  const { page, visit, click, confirm } = await signedIn(
    await operator("profile", "add", "tom", "--role", "technicien"),
  );
  await visit(`/pieces/${await idOf("RC-800", "piece")}`);
  expect(await page.getByRole("button", { name: /^Undo/ }).count()).toBe(0);
  await page.getByRole("button", { name: /^Take/ }).click();
  await confirm("Take");
  await click("Undo: Résistance chauffante 800 W");
  await confirm("Confirm the undo");
});

test("deleting a part that is in stock says so first", async () => {
  const { visit, click, dialog, sees } = await signedIn();
  await visit(`/pieces/${await idOf("SD-100B", "piece")}`);
  await click("Delete: Sonde à gaine inox");
  await sees("Usine de Valbrenne: 2 (104.00)", dialog);
});

test("a new profile's password stays until it is copied, and an admin's own is typed twice and confirmed", async () => {
  const { page, visit, click, dialog, confirm, sees } = await signedIn(
    await operator("profile", "add", "ada", "--role", "admin"),
  );
  await visit("/admin/profiles");
  await click("New profile");
  await dialog.getByLabel("Name").fill("lee");
  await confirm("Create");
  const made = await page.locator(".notice pre").textContent();

  await click("Edit: ada");
  await dialog.getByLabel("Password", { exact: true }).fill("a new long one");
  await dialog.getByLabel("Password, again").fill("a new long on");
  await click("Save", dialog);
  await sees("The two passwords differ.", dialog);
  await dialog.getByLabel("Password, again").fill("a new long one");
  await confirm("Save");
  await sees("The password of ada is changed.");
  await sees(made);
  await page.reload();
  await page.getByRole("heading", { name: "Profiles" }).waitFor();
  await signedIn({ name: "lee", password: made });
});

test("a script that cannot be downloaded leaves the console, and the text, on show", async () => {
  const { page, visit, sees } = await signedIn();
  await page.route("**/markdown-view*", (route) => route.abort());
  await visit("/docs/page?path=en/pump-seal.md");
  await sees("shown as plain text");
  expect(await page.locator("article").textContent()).toMatch(/seal/i);
  await page.route("**/assets/*.js", (route) => route.abort());
  await page.reload();
  await sees("Millwright could not be loaded.");
});

test("the first page loads under 250 KB of compressed script", async () => {
  const user = await anonymous();
  const sizes = [];
  user.page.on("response", (response) => response.url().endsWith(".js") && sizes.push(response.request().sizes()));
  await user.visit("/");
  await user.signIn(demo.profile, demo.password);
  await user.sees("Recent changes");
  await user.settled();
  const bytes = (await Promise.all(sizes)).reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(250_000);
});
