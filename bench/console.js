// The console's lists in Chromium, on plants of 10,000 and 100,000 parts. On PostgreSQL when MILLWRIGHT_TEST_DATABASE_URL is set.
// Usage: npm run bench:console -- [FOLDER], where the plants are kept for the next run.
import { chromium } from "playwright-core";
import { addProfile } from "../dist/access/profiles.js";
import { plantIn } from "./plant/building.js";
import { SITES } from "./plant/parts.js";
import { served } from "./plant/serving.js";
import { alternating, machine, onPostgres, rounded, scratchFolder, timed } from "./support.js";

const [kept] = process.argv.slice(2);
const folder = kept ?? scratchFolder();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

async function signedInTo(parts) {
  const { app, url, call, database, schema } = await served(await plantIn(folder, parts));
  const [site, { pageCount }] = [await call("get_site", { siteId: SITES[3] }), await call("list_pieces", {})];
  const { name, password } = await addProfile(app.store.access, app.tenant.id, {
    name: `bench ${Date.now()}`,
    role: "admin",
  });
  const page = await (await browser.newContext()).newPage();
  await page.goto(url);
  await page.locator("[name=profile]").fill(name);
  await page.locator("[name=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.getByRole("searchbox").waitFor();
  return { page, url, site, pageCount, schema: database && schema };
}

const PAGES = {
  Home: () => "/",
  Parts: () => "/pieces",
  "Parts, the last page": ({ pageCount }) => `/pieces?page=${pageCount}`,
  "Parts, by a word of their name": () => "/pieces?name=conique",
  Search: () => "/search?q=roulement+inox",
  Stock: () => "/stock",
  "Stock of one site": ({ site }) => `/stock?siteId=${site.id}`,
  Movements: () => "/stock/movements",
  "Stock-take of one site": ({ site }) => `/stock/count?siteId=${site.id}`,
  Orders: () => "/stock/orders",
  Activity: () => "/activity",
};

/** From a move to that page, with nothing of it in memory, until all of it is drawn. */
const opening = (plant, addressOf) => async () => {
  const { page, url } = plant;
  await page.goto("about:blank");
  await page.goto(`${url}/#/nowhere`);
  await page.locator("main .empty").waitFor();
  const isDrawn = () => document.querySelector("main .card") && !document.querySelector(".loading");
  const ms = await timed(async () => {
    await page.evaluate((address) => location.assign(`#${address}`), addressOf(plant));
    await page.waitForFunction(isDrawn, undefined, { polling: 10 });
  });
  if ((await page.getByRole("alert").count()) > 0) throw new Error(await page.getByRole("alert").first().textContent());
  return ms;
};

const plants = [await signedInTo(10_000), await signedInTo(100_000)];
const results = {};
for (const [name, addressOf] of Object.entries(PAGES)) {
  const { small, large } = await alternating(
    { small: opening(plants[0], addressOf), large: opening(plants[1], addressOf) },
    5,
  );
  results[name] = { "10,000": rounded(small), "100,000": rounded(large), growth: rounded(large / small) };
}
console.log(`Until a page is drawn, in ms, medians of 5. ${machine()}.`);
console.table(results);
await browser.close();
for (const { schema } of kept ? [] : plants) if (schema) await onPostgres(`drop schema ${schema} cascade`);
process.exit();
