// Every page and every dialog, at two widths, in both languages and both colour schemes. SCREENSHOTS=FOLDER saves each.
import { readFileSync } from "node:fs";
import { matchPath } from "react-router";
import { beforeAll, expect, test } from "vitest";
import { DESKTOP, launchBrowser, openConsole, PHONE } from "../support/browser.js";
import { formOf, signInToConsole } from "../support/holding.js";
import { xlsxOf } from "../support/office-files.js";
import { newPlace } from "../support/places.js";
import { serve } from "../support/program.js";
import { png } from "../support/scans.js";

const SCREENS = { desktop: DESKTOP, phone: PHONE };
const LONG_NAME = "Roulement à rotule sur rouleaux 22312 E/C3, alésage conique, avec manchon de serrage H2312";

let browser, demo, admin, pages;

const idOf = async (query, type) => (await admin.tool("search_inventory", { query, types: [type] })).items[0].id;

/** What the demo lacks: long names, large figures, a photo, a resolved comment, a change of many records. */
async function addToDemo() {
  const part = await admin.tool("create_piece", {
    name: LONG_NAME,
    reference: "22312-E/C3-H2312",
    prix: "12345.678",
    unit: "sachet",
  });
  await admin.tool("adjust_stock", {
    itemId: part.id,
    siteId: "Ligne 2",
    count: 1250.5,
    minimum: 20000,
    bin: "Mezzanine B-12-04",
  });
  await admin.tool("add_machine_links", { machineId: "CV-01", links: [{ entityId: part.id, quantity: 12.5 }] });
  await admin.tool("resolve_comment", {
    commentId: (await admin.tool("create_comment", { entityId: "P-101", content: "Vu." })).id,
  });
  await admin.tool("log_intervention", { machineId: "OP-02", text: "Bourrage à l’entrée.", downtimeMinutes: 95 });
  const pixels = Uint8Array.from({ length: 900 * 500 }, (_, place) => 60 + ((place % 900) >> 3));
  const photo = await admin.send(
    "POST",
    "/documents",
    formOf("plaque.png", png({ width: 900, height: 500, pixels }), { entityId: "P-101" }),
  );
  const { changeId } = await admin.tool("update_items", { where: { type: "piece" }, pricePercent: 3 });
  return { part, photo, changeId };
}

async function addresses({ part, photo, changeId }) {
  const [site, machine, bearing] = [
    await idOf("Valbrenne", "site"),
    await idOf("CV-01", "machine"),
    await idOf("6205-2RS", "piece"),
  ];
  const { items: documents } = await admin.tool("list_documents");
  const documentOf = (ending) => `/documents/${documents.find(({ name }) => name.endsWith(ending)).id}`;
  const lists = ["machines", "composants", "pieces", "products", "sites", "constructeurs", "model-types"];
  const checks = ["duplicates", "unused", "emptySlots", "noStock", "noManual"];
  return {
    home: "/",
    search: "/search?q=seal",
    ...Object.fromEntries(lists.map((list) => [list, `/${list}`])),
    machine: `/machines/${machine}`,
    pump: `/machines/${await idOf("P-101", "machine")}`,
    component: `/composants/${await idOf("MO-055", "composant")}`,
    part: `/pieces/${bearing}`,
    "long-part": `/pieces/${part.id}`,
    product: `/products/${await idOf("HU-220", "product")}`,
    site: `/sites/${site}`,
    supplier: `/constructeurs/${await idOf("Rotalis", "constructeur")}`,
    type: `/model-types/${await idOf("Roulement", "model_type")}`,
    troubleshoot: "/troubleshoot?fault=operculeuse+ligne+1+défaut+E217",
    "troubleshoot-which": "/troubleshoot?fault=operculeuse+E217",
    repairs: "/repairs",
    due: "/repairs/due",
    charts: "/repairs/charts",
    stock: "/stock",
    "stock-totals": "/stock?groupBy=constructeur",
    movements: "/stock/movements",
    "movement-totals": "/stock/movements?groupBy=month",
    count: `/stock/count?siteId=${site}&siteId.name=Usine+de+Valbrenne`,
    orders: "/stock/orders",
    order: "/stock/orders/none",
    checks: "/checks",
    ...Object.fromEntries(checks.map((check) => [`check-${check}`, `/checks/${check}`])),
    labels: "/labels?of=stocked",
    "scan-machine": `/scan/${await idOf("OP-01", "machine")}`,
    "scan-part": `/scan/${bearing}?site=${site}`,
    "scan-bin": `/scan/${site}?bin=A-04`,
    activity: "/activity",
    change: `/activity/${changeId}`,
    proposals: "/proposals",
    proposal: `/proposals/${(await admin.send("GET", "/proposals")).items[0].id}`,
    import: "/import",
    docs: "/docs",
    page: "/docs/page?path=fr/convoyeurs/reducteur.md",
    note: documentOf(".md"),
    manual: `${documentOf(".pdf")}?page=2`,
    photo: `/documents/${photo.id}`,
    profiles: "/admin/profiles",
    tokens: "/admin/tokens",
    clients: "/admin/clients",
    audit: "/admin/audit?status=refused",
    missing: "/pieces/pce_000000000000",
    nowhere: "/nowhere",
  };
}

beforeAll(async () => {
  [browser, demo] = await Promise.all([launchBrowser(), serve(await newPlace({ postgres: false }), ["demo"])]);
  const fetchAt = (path, init) => fetch(demo.url + path, init);
  admin = await signInToConsole(fetchAt, { id: demo.profile, password: demo.password });
  pages = await addresses(await addToDemo());
});

test("the tour has every route of the console", () => {
  const source = readFileSync(new URL("../../console/routes.tsx", import.meta.url), "utf8");
  const routes = [...source.matchAll(/path: "([^"*]+)"/g)].map(([, route]) => route);
  const visited = Object.values(pages).map((address) => address.split("?")[0]);
  expect(routes.length).toBeGreaterThan(20);
  expect(routes.filter((route) => !visited.some((path) => matchPath(route, path)))).toEqual([]);
});

/** The buttons of a page that open a dialog, each with what tells its form from others: its card and its verb. */
const openersIn = (page) =>
  page.locator("[aria-haspopup=dialog]:visible").evaluateAll((buttons) =>
    buttons.map((button) => {
      const card = button.closest("section")?.querySelector("h2")?.textContent;
      const verb = button.title || button.textContent;
      return { verb, key: `${card ?? (button.closest(".page-head") ? location.hash.split(/[/?]/)[1] : "")} ${verb}` };
    }),
  );

const PARTS_TO_REVIEW = `Nom;Réf;Prix;Fournisseur;Délai;Couleur;Prix de vente
Vis M8;V8;1 200,12;Rotalis;12;gris;3
Écrou M8;E8;cher;;;gris;2
;GM-28;87,5;;;;1`;

const TOURS = Object.keys(SCREENS).flatMap((screen) => ["en-GB", "fr-FR"].map((locale) => [screen, locale]));

test.concurrent.for(TOURS)(
  "on a %s in %s, nothing overlaps, is cut, is out of view or fails axe",
  { timeout: 1_500_000 },
  async ([screen, locale], { expect }) => {
    const user = await openConsole(browser, `${demo.url}/`, { viewport: SCREENS[screen], locale });
    const { page, dialog } = user;
    const faults = [];
    async function look(name, options) {
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        faults.push(...(await user.faultsOfLook(`${screen}-${locale.slice(0, 2)}-${colorScheme}-${name}`, options)));
      }
    }

    await look("sign-in");
    await user.signIn(demo.profile, demo.password);
    await page.getByRole("searchbox").waitFor();
    // Every write is lost on its way, so each dialog shows an answer, and the plant stays as it is.
    await page.route("**/api/**", (route) =>
      route.request().headers()["idempotency-key"] ? route.abort() : route.fallback(),
    );

    const opened = new Set();
    async function lookAtDialogs(name) {
      for (const [place, { key, verb }] of (await openersIn(page)).entries()) {
        if (opened.has(key)) continue;
        opened.add(key);
        await page.locator("[aria-haspopup=dialog]:visible").nth(place).click();
        await user.settled();
        await dialog.locator(".body input:not([type]):not([role]):visible").evaluateAll((inputs) => inputs[0]?.focus());
        await page.keyboard.type("1");
        const submit = dialog.locator("[type=submit]");
        const isExport = (await dialog.locator("option[value=xlsx]").count()) > 0;
        if (!isExport && (await submit.isEnabled())) await submit.click();
        await user.settled();
        if ((await dialog.count()) === 0) continue;
        await look(`${name}-dialog-${place}-${verb.replace(/\P{L}+/gu, "-")}`);
        await dialog.locator("footer > .actions > button").first().click();
        await dialog.waitFor({ state: "detached" });
      }
    }

    for (const [name, path] of Object.entries(pages)) {
      await user.visit(path);
      expect(await page.getByRole("alert").count(), name).toBe(name === "missing" ? 1 : 0);
      await look(name);
      await lookAtDialogs(name);
    }

    for (const name of ["activity", "pieces"]) {
      await user.visit(pages[name]);
      await page.locator("main label.check input").first().check();
      await look(`${name}-selected`);
      await lookAtDialogs(`${name}-selected`);
    }

    await user.visit(pages.count);
    for (const [place, count] of ["2", "6", "x"].entries()) await page.locator("td input").nth(place).fill(count);
    await page.locator(".decision .primary").click();
    await look("count-refused", { afterAction: true });

    await user.visit("/import");
    const workbook = await xlsxOf({ One: [["Name"], ["Cotter"]], Two: [["Name"], ["Dowel"]] });
    for (const [name, file] of Object.entries({
      review: { "parts.csv": PARTS_TO_REVIEW },
      encoding: { "old.csv": Buffer.from(PARTS_TO_REVIEW, "latin1") },
      columns: { "codes.csv": "Aa;Bb\nRivet;grey\nStud;blue" },
      sheets: { "parts.xlsx": workbook },
    })) {
      await user.drop(file);
      await user.card(Object.keys(file)[0]).waitFor();
      await look(`import-${name}`, { afterAction: true });
    }

    if (screen === "phone") {
      await page.locator("button.menu").click();
      await look("menu");
    }
    await page.context().close();
    expect([...faults, ...user.faults]).toEqual([]);
    expect(opened.size).toBeGreaterThan(50);
  },
);
