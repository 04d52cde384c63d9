// SCREENSHOTS=FOLDER also saves a picture of every page.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { afterEach, beforeAll, expect, test } from "vitest";
import { DESKTOP, launchBrowser, openConsole, PHONE } from "../support/browser.js";
import { bearer, overHttp, signIn } from "../support/clients.js";
import { browserOn, oauthApplication } from "../support/oauth.js";
import { newPlace } from "../support/places.js";
import { runJson, serve } from "../support/program.js";

const HOSTILE = `<img src=x onerror="document.title=1"> [run](http://127.0.0.1:1/) **${"W".repeat(60)}**`;

let place, browser, demo, agent, held, operator;
const opened = [];

const newToken = (name, approval) =>
  operator("token", "create", name, "--role", "gestionnaire", "--rate", "6000", "--approval", approval);

beforeAll(async () => {
  place = await newPlace({ postgres: false });
  [browser, demo] = await Promise.all([launchBrowser(), serve(place, ["demo"])]);
  operator = (...args) => runJson(place, [...args, "--home", demo.home]);
  agent = await overHttp(`${demo.url}/mcp`, bearer(demo));
  held = bearer(await newToken("night planner", "always"));
});

afterEach(async () => {
  for (const { page, faults } of opened.splice(0)) {
    await page.context().close();
    expect(faults).toEqual([]);
  }
});

/** Opens an address, as a link would, and signs in there. */
async function at(path, { name = demo.profile, password = demo.password, ...options } = {}) {
  const user = await openConsole(browser, `${demo.url}/`, options);
  opened.push(user);
  await user.visit(path);
  await user.signIn(name, password);
  await user.page.getByRole("searchbox").waitFor();
  await user.settled();
  return user;
}

async function post(path, body, headers) {
  const sent = body instanceof FormData ? body : JSON.stringify(body);
  return (await fetch(`${demo.url}/api/${path}`, { method: "POST", headers, body: sent })).json();
}

async function propose(tool, args, headers = held) {
  const refusal = await post(`tools/${tool}`, args, headers);
  expect(refusal.code, refusal.message).toBe("APPROVAL_REQUIRED");
  return refusal.proposalId;
}

const step = (tool, args) => ({ tool, arguments: args });
const piece = (pieceId) => agent.call("get_piece", { pieceId });
const newPiece = async (name) => (await agent.call("create_piece", { name, prix: "1" })).id;
const proposal = (id) => operator("proposal", "show", id);
const listed = async (what, name) => (await operator(what, "list")).find((each) => each.name === name);

/** Gives the ids of a new part, and of a proposal to set its price to 2. */
async function repricing(name, headers) {
  const pieceId = await newPiece(name);
  return [pieceId, await propose("update_piece", { pieceId, prix: "2" }, headers)];
}

const manyPieces = (name, count) => ({
  as: "pieces",
  csv: ["Name", ...Array.from({ length: count }, (_, index) => `${name} ${index}`)].join("\n"),
});

async function repairing(note) {
  const [{ item, site }] = (await agent.call("list_stock")).items;
  await agent.call("adjust_stock", { itemId: item.id, siteId: site.id, count: 10 });
  const text = `Replaced the seal, which leaked at the gland after the night shift. ${note}`;
  return [
    step("adjust_stock", { itemId: item.id, siteId: site.id, delta: -2 }),
    step("log_intervention", { machineId: "P-101", text, downtimeMinutes: 45, otherCost: "1200.5" }),
    step("add_document", { entityId: "P-101", name: `${note}.md`, text: "# Seal\n\nTighten to **12 N·m**." }),
  ];
}

test("a link leads through the sign-in to the proposal, which a double click applies once", async () => {
  const [gone, kept] = [await newPiece("Old gasket"), await newPiece("New gasket")];
  const description = `${"Nitrile, 70 Shore. ".repeat(60)}The end.`;
  const steps = [step("update_piece", { pieceId: kept, description }), step("delete_piece", { pieceId: gone })];
  const id = await propose("apply_changes", { reason: "Tidying the gaskets", steps });
  const { page, sees, card } = await at(`/proposals/${id}`, { viewport: PHONE });
  await sees("Deletes 1 part, changes 1 record", page.locator(".notice.bad"));
  await sees("An agent with a token");
  await sees("Tidying the gaskets", card("In the agent’s own words"));
  expect(await card("Before and after").textContent()).toMatch(/Deletion Part Old gasket.*Change Part New gasket/);
  expect(await page.locator("ins").textContent()).toBe(description);
  await page.getByRole("link", { name: "Pending proposals 2" }).waitFor();

  const approvals = [];
  page.on("request", (request) => request.url().endsWith("/approve") && approvals.push(request.postDataJSON()));
  await page.getByRole("button", { name: "Approve" }).evaluate((button) => [button.click(), button.click()]);
  await sees(/Approved by demo on .*, and applied/);
  await page.getByRole("link", { name: "Pending proposals 1" }).waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(approvals).toEqual([{ digest: (await proposal(id)).digest }]);
  expect((await piece(kept)).description).toBe(description);
  expect(await agent.refusal("get_piece", { pieceId: gone })).toMatch(/^NOT_FOUND/);

  await page.getByRole("link", { name: "See this agent’s changes" }).click();
  await sees("Approved by demo", page.locator(".change"));
});

test("a rejection carries its comment, and the list filters by status", async () => {
  const [pieceId, id] = await repricing("Bush");
  const { page, click, dialog, confirm, sees, visit } = await at(`/proposals/${id}`, { locale: "fr-FR" });
  await click("Rejeter");
  await dialog.getByLabel("Commentaire").fill("Trop cher");
  await confirm("Rejeter");
  await sees(/Rejetée par demo le .* Rien n’a été écrit/);
  expect(await proposal(id)).toMatchObject({ status: "rejected", comment: "Trop cher" });
  expect((await piece(pieceId)).prix).toBe("1.00");

  await visit("/proposals");
  await sees("En attente", page.locator("tbody tr").first());
  await page.getByLabel("État").selectOption("rejected");
  await expect.poll(() => page.locator("tbody .badge").allTextContents()).toEqual(["Rejetée"]);
});

test("a proposal's warnings are in the language of the person who decides", async () => {
  const [keepId, { id: twin }] = [
    await newPiece("Gland"),
    await agent.call("create_piece", { name: "Packing", prix: "1200.5" }),
  ];
  const id = await propose("apply_changes", {
    steps: [
      step("merge_records", { keepId, mergeIds: [twin] }),
      step("upsert_custom_field_values", { entityId: keepId, fields: [{ name: "Bore", value: "40" }] }),
    ],
  });
  const { page } = await at(`/proposals/${id}`, { locale: "fr-FR" });
  const warnings = await page.locator("main .notice.warn p").allTextContents();
  expect(warnings.map((text) => text.replace(/\s/g, " "))).toEqual([
    "Fusion de « Packing ». Prix : on garde 1,00, on perd 1 200,50",
    "Là où aucun type de modèle ne définit « Bore », c’est un texte libre.",
  ]);
  await operator("proposal", "reject", id);
});

test("a proposal that is stale, decided meanwhile, expired or unknown says so", async () => {
  const [staleOne, stale] = await repricing("Collar");
  const { page, click, sees, visit, confirm } = await at(`/proposals/${stale}`);
  await agent.call("update_piece", { pieceId: staleOne, prix: "5" });
  await click("Approve");
  await sees("It could not be applied as shown");
  expect((await piece(staleOne)).prix).toBe("5.00");

  const [, overtaken] = await repricing("Sleeve");
  await visit(`/proposals/${overtaken}`);
  await click("Reject");
  await operator("proposal", "approve", overtaken, "--digest", (await proposal(overtaken)).digest);
  await confirm("Reject");
  await sees("decided in the meantime, so your decision was not recorded.");
  await sees(", and applied.");

  const [, expired] = await repricing("Nipple");
  await visit(`/proposals/${expired}`);
  const records = new DatabaseSync(join(demo.home, "records.sqlite"), { timeout: 5000 });
  records.prepare("update proposals set expiresAt = createdAt where id = ?").run(expired);
  records.close();
  await click("Approve");
  await sees("with no decision.");
  expect(await page.locator(".decision, [role=alert]").count()).toBe(0);

  await visit("/proposals/nothing");
  await sees("This proposal was not found.");
});

test("an approval whose answer was lost can be sent again", async () => {
  const [pieceId, id] = await repricing("Dowel");
  const { page, click, sees } = await at(`/proposals/${id}`);
  await page.route("**/api/proposals/**", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await click("Approve");
  await sees("No answer came", page.locator(".decision"));
  await page.unrouteAll({ behavior: "wait" });
  await click("Approve");
  await sees(", and applied.");
  expect(await page.getByText("not recorded").count()).toBe(0);
  expect(await piece(pieceId)).toMatchObject({ prix: "2.00", version: 2 });
});

test("unseen pages are counted, and approving then asks first", async () => {
  const id = await propose("import_table", manyPieces("Washer", 70));
  const { page, click, sees, dialog, confirm } = await at(`/proposals/${id}`, { viewport: PHONE });
  const { pageCount } = await (await page.request.get(`${demo.url}/api/proposals/${id}`)).json();
  await sees("Creates 70 records");
  await sees(`not seen: ${pageCount - 1} of ${pageCount}`);
  await click("Next page");
  await sees(`not seen: ${pageCount - 2} of ${pageCount}`);
  await click("Approve");
  await sees("Approving applies every page.", dialog);
  expect((await proposal(id)).status).toBe("pending");
  await confirm("Approve it all");
  await sees(", and applied.");
  expect((await agent.call("list_pieces", { name: "Washer" })).total).toBe(70);
});

test("a record with more lines than one entry holds is shown whole, and once", async () => {
  const entityId = await newPiece("Gauge");
  const fieldsFrom = (first) => Array.from({ length: 30 }, (_, index) => ({ name: `F${first + index}`, value: "x" }));
  const steps = [0, 30].map((first) => step("upsert_custom_field_values", { entityId, fields: fieldsFrom(first) }));
  const { card } = await at(`/proposals/${await propose("apply_changes", { steps })}`);
  expect(await card("Before and after").locator("ins").count()).toBe(60);
  expect(await card("Before and after").getByText("Gauge").count()).toBe(1);
});

test("a movement, an intervention and a note read well in French", async () => {
  const id = await propose("apply_changes", { steps: await repairing("Joint") });
  const { card, sees } = await at(`/proposals/${id}`, { locale: "fr-FR" });
  const changes = card("Avant et après");
  await sees(/Sortie · Quantité -2 · \d+ \S+ \d{4}/, changes);
  await sees(
    /Panne · Replaced the seal.*Joint · Par night planner · Arrêt \(min\) 45 · Autres coûts 1\s200,50/,
    changes,
  );
  await sees("celui du moment de la demande", changes);
  expect((await changes.locator(".diff .muted").allTextContents()).filter((text) => /^[a-z]/.test(text))).toEqual([]);
  await sees("Tighten to **12 N·m**.", card("Ce qu’en dit l’agent").locator("blockquote"));
});

test("a held file, and arguments too long to show, are downloads", async () => {
  const form = new FormData();
  form.append("entityId", "P-101");
  form.append("file", new File(["Grease monthly."], "care.txt"));
  const { proposalId } = await post("documents", form, held);
  const { page, visit } = await at(`/proposals/${proposalId}`);
  async function downloaded(name) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
    return readFileSync(await download.path(), "utf8");
  }
  expect(await downloaded("Download its file, care.txt")).toBe("Grease monthly.");
  const note = { entityId: "P-101", name: "Long.md", text: "word ".repeat(11_000).trim() };
  await visit(`/proposals/${await propose("add_document", note)}`);
  expect(JSON.parse(await downloaded("Download its arguments"))).toEqual(note);
});

test("whoever may not decide is told why", async () => {
  const lea = await operator("profile", "add", "lea", "--role", "gestionnaire", "--approval", "always");
  const [, id] = await repricing("Spring", signIn(lea.id, lea.password));
  const owner = await at(`/proposals/${id}`, lea);
  await owner.sees("A program that uses this person’s password");
  await owner.sees("someone else must approve it");
  expect(await owner.page.locator("main button").allTextContents()).toEqual(["Reject"]);
  const viewer = await at(`/proposals/${id}`, await operator("profile", "add", "sam", "--role", "viewer"));
  await viewer.sees("You cannot decide on this");
  expect(await viewer.page.locator("main button, .watch button").count()).toBe(0);
});

test("a freeze stops agents and approvals, shows on every page, and ends from its banner", async () => {
  const [pieceId, id] = await repricing("Pin");
  const { page, click, confirm, sees, visit } = await at("/", { viewport: PHONE });
  await click("Freeze the agents");
  await confirm("Freeze now");
  await sees(/Frozen since .*, by demo/);
  expect(await agent.refusal("create_piece", { name: "Clip" })).toMatch(/^FROZEN/);
  await visit("/admin/audit?status=refused");
  await sees("Stopped by the freeze");
  await sees("Held for approval", page.getByRole("row").filter({ hasText: id }));
  const link = await page.getByRole("link", { name: "Export as CSV" }).getAttribute("href");
  expect(link).toMatch(/^api\/admin\/audit\?since=.*&status=refused&hideConsole=true&format=csv$/);

  await page.getByRole("link", { name: id }).click();
  await click("Approve");
  await sees("The inventory is frozen, so this stays pending.");
  expect((await proposal(id)).status).toBe("pending");
  await click("Unfreeze", page.locator("main"));
  await confirm("Unfreeze");
  await expect.poll(() => page.getByText(/frozen/i).count()).toBe(0);
  await click("Approve");
  await sees(", and applied.");
  expect((await piece(pieceId)).prix).toBe("2.00");
});

test("the count and the list follow what agents propose, with no reload", async () => {
  const { page, settled } = await at("/proposals");
  await page.clock.install();
  await page.reload();
  await settled();
  const { total } = await (await page.request.get(`${demo.url}/api/proposals?status=pending`)).json();
  await page.getByRole("link", { name: `Pending proposals ${total}` }).waitFor();
  const [, id] = await repricing("Stud");
  await page.clock.fastForward(21_000);
  await page.getByRole("link", { name: `Pending proposals ${total + 1}` }).waitFor();
  await page.locator(`a[href$="${id}"]`).waitFor();
});

test("approval and limits are set on a token and on a profile", async () => {
  const { page, click, dialog, confirm, sees, visit } = await at("/admin/tokens");
  await click("New token");
  await dialog.getByLabel("Name").fill("buyer");
  await confirm("Create");
  expect(await listed("token", "buyer")).toMatchObject({ approval: "risky", maxRecords: 50 });
  await click("Edit: buyer");
  await dialog.getByLabel("Max records").fill("7");
  await confirm("Save");
  await sees("Records an hour: 7", page.getByRole("row", { name: /buyer/ }));
  expect(await listed("token", "buyer")).toMatchObject({ approval: "risky", maxRecords: 7, rate: 60 });

  await visit("/admin/profiles");
  await click("New profile");
  await dialog.getByLabel("Name").fill("noor");
  await dialog.getByLabel("Approval").selectOption("always");
  await dialog.getByLabel("Calls a minute").fill("30");
  await confirm("Create");
  expect(await listed("profile", "noor")).toMatchObject({ approval: "always", rate: 30 });
  await click("Edit: noor");
  await dialog.getByLabel("Calls a minute").fill("many");
  await click("Save", dialog);
  await sees("Something here needs correcting.", dialog);
  await dialog.getByLabel("Calls a minute").fill("");
  await confirm("Save");
  expect(await listed("profile", "noor")).toMatchObject({ approval: "always", rate: null });
});

test("a technician is given sites, which later edits keep, and is offered a machine's meter alone", async () => {
  const { page, click, dialog, confirm, sees } = await at("/admin/profiles");
  const [{ id, name }] = (await agent.call("list_sites")).items;
  await click("New profile");
  await dialog.getByLabel("Name").fill("tess");
  for (const label of ["Password", "Password, again"])
    await dialog.getByLabel(label, { exact: true }).fill("a long password");
  await dialog.getByLabel("Role").selectOption("ROLE_TECHNICIEN");
  await click("Add", dialog);
  await dialog.getByRole("combobox", { name: /^Site/ }).fill(name);
  await dialog.getByRole("option", { name: `/ ${name}` }).click();
  await confirm("Create");
  await sees(name, page.getByRole("row", { name: /tess/ }));
  await click("Edit: tess");
  await dialog.getByLabel("Scopes").fill("tool:*");
  await confirm("Save");
  expect((await listed("profile", "tess")).scopes).toEqual(["tool:*", `site:${id}`]);

  const { id: machineId } = await agent.call("get_machine", { machineId: "AC-01" });
  const tess = await at(`/machines/${machineId}`, { name: "tess", password: "a long password" });
  await tess.click("Edit: Air compressor");
  expect(await tess.dialog.locator("label").allTextContents()).toEqual(["Meter (hours or cycles)"]);
});

/** OAuth takes a public address, so a second server on the same home stands behind one. */
async function signedInApplication() {
  const origin = "https://plant.example";
  const { url } = await serve(place, ["serve", "--home", demo.home, "--public-url", origin]);
  const proxied = (address, init) => fetch(String(address).replace(origin, url), init);
  const [person, application] = [browserOn(origin, proxied), oauthApplication(`${origin}/mcp`, proxied)];
  const consent = await person.open(await application.begin());
  const { returned } = await person.submit(consent, { profile: demo.profile, password: demo.password });
  return application.finish(returned);
}

test("all that a token or a grant did is previewed, then undone, and nothing else", async () => {
  const [first, second, third, others] = await Promise.all(["Cam", "Lever", "Pawl", "Ratchet"].map(newPiece));
  const prices = () => Promise.all([first, second, third, others].map(async (id) => (await piece(id)).prix));
  const stray = bearer(await newToken("stray", "never"));
  for (const pieceId of [first, second]) await post("tools/update_piece", { pieceId, prix: "9" }, stray);
  const granted = await signedInApplication();
  await granted.callTool({ name: "update_piece", arguments: { pieceId: third, prix: "9" } });
  await agent.call("update_piece", { pieceId: others, prix: "9" });

  const { click, dialog, confirm, sees, card } = await at("/admin/tokens");
  await click("Undo its changes: stray");
  await sees("Changed: 2", dialog);
  await dialog.getByLabel("Period").selectOption("sinceMoment");
  await dialog.getByLabel("Date and time").fill("2099-01-01T08:00");
  await sees("It has no change to undo in this period.", dialog);
  await dialog.getByLabel("Period").selectOption("sinceCreated");
  await sees("Changed: 2", dialog);
  expect(await prices()).toEqual(["9.00", "9.00", "9.00", "9.00"]);
  await confirm("Confirm the undo");
  expect(await prices()).toEqual(["1.00", "1.00", "9.00", "9.00"]);
  await click("Undo its changes: stray");
  await sees("It has no change to undo in this period.", dialog);
  await click("Cancel", dialog);

  expect(await card("OAuth grants").getByRole("button", { name: /^Edit/ }).count()).toBe(0);
  await click(/^Undo its changes/, card("OAuth grants"));
  await sees("Changed: 1", dialog);
  await confirm("Confirm the undo");
  expect(await prices()).toEqual(["1.00", "1.00", "1.00", "9.00"]);
});

test.each([
  ["desktop-en-light", DESKTOP, "en-GB", "light"],
  ["desktop-fr-dark", DESKTOP, "fr-FR", "dark"],
  ["phone-fr-light", PHONE, "fr-FR", "light"],
  ["phone-en-dark", PHONE, "en-GB", "dark"],
])(
  "as %s, hostile text stays text, and every state fits and is accessible",
  async (look, viewport, locale, colorScheme) => {
    const name = `<b>${look}</b>${"W".repeat(50)}`;
    const steps = [
      ...(await repairing(look)),
      step("delete_piece", { pieceId: await newPiece(`${HOSTILE} ${look}`) }),
      step("update_piece", { pieceId: "6205-2RS", description: `${HOSTILE} ${look}` }),
    ];
    const id = await propose("apply_changes", { reason: HOSTILE, steps }, bearer(await newToken(name, "risky")));
    const long = await propose("import_table", manyPieces(look, 35));
    const user = await at(`/proposals/${id}`, { viewport, locale, colorScheme });
    const { page, visit, sees, dialog } = user;
    const check = (state) => user.checkLook(`${look}-${state}`);
    async function checkDialog(state, button) {
      await page.locator(button).first().click();
      await check(state);
      expect(await dialog.evaluate((box) => box.scrollWidth - box.clientWidth), state).toBe(0);
      await page.keyboard.press("Escape");
      await page.locator("dialog").waitFor({ state: "detached" });
    }
    await sees(name);
    expect(await page.locator("blockquote").first().textContent()).toBe(HOSTILE);
    await sees(/Convoyeur 1/);
    await check("proposal");
    await page.locator("summary").last().click();
    await check("arguments");
    expect(await page.locator("main img, main a[href^=http], .said *").count()).toBe(0);
    await checkDialog("reject", ".decision button");
    await page.locator(".decision .primary").click();
    await page.locator(".notice.good a").click();
    await page.locator(".change").waitFor();
    // No drop-down can wrap a name this long. Its list, and each row, show it whole.
    const isChosenActor = (fault) => /clipped: select "(Person or agent|Personne ou agent)"/.test(fault);
    expect((await user.faultsOfLook(`${look}-activity`)).filter((fault) => !isChosenActor(fault))).toEqual([]);
    await page.goBack();
    await check("applied");

    await visit("/admin/tokens");
    await check("tokens");
    await checkDialog("new-token", ".page-head .primary");
    await checkDialog("undo", `tr:has-text("<b>${look}") button >> nth=1`);
    await checkDialog("freeze", ".watch button");
    await visit("/admin/profiles");
    await check("profiles");
    await checkDialog("profile", "td button");
    await visit("/admin/audit?status=refused");
    await check("audit");

    await operator("freeze");
    try {
      await visit("/proposals");
      await check("list-frozen");
      await visit(`/proposals/${long}`);
      await page.locator(".decision .primary").click();
      await check("unseen");
      await dialog.locator(".primary").click();
      await page.locator(".decision [role=alert]").waitFor();
      await dialog.waitFor({ state: "detached" });
      await check("refused");
    } finally {
      await operator("unfreeze");
    }
  },
  300_000,
);
