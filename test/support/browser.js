import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, vi } from "vitest";
import { layoutFaults } from "./layout.js";
import { atEnd } from "./places.js";

export const DESKTOP = { width: 1360, height: 860 };
export const PHONE = { width: 375, height: 740 };

/** Imports and other large calls run at a low priority, and wait long on a machine that browsers keep busy. */
const PATIENCE_MS = 60_000;

export async function launchBrowser() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  atEnd(() => browser.close());
  return browser;
}

/** Runs in the page. An answer often leads to the next request, which Playwright hears of only later. */
function watchRequests() {
  const { fetch } = window;
  let [started, ended] = [0, 0];
  window.fetch = (...call) => {
    started++;
    return fetch(...call).finally(() => ended++);
  };
  const later = window.setTimeout.bind(window);
  window.staysQuiet = async () => {
    const before = ended;
    for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => later(resolve, 10));
    return started === before && !document.querySelector(".loading");
  };
}

/** A browser of its own. `faults` collects script errors, and requests that would leave the server. */
export async function openConsole(browser, url, { locale = "en-GB", viewport = DESKTOP, ...device } = {}) {
  const context = await browser.newContext({ locale, viewport, reducedMotion: "reduce", ...device });
  await context.addInitScript(watchRequests);
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => faults.push(route.request().url()) && route.abort(),
  );
  const underWay = new Set();
  page.on("request", (request) => underWay.add(request));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => underWay.delete(request));
  await page.goto(url);

  const dialog = page.getByRole("dialog");
  const settled = async () => {
    await page.locator("h1, main [role=alert]").first().waitFor();
    // A page that is being left has nothing to say.
    const isQuiet = async () => underWay.size === 0 && (await page.evaluate("staysQuiet()").catch(() => false));
    await vi.waitUntil(isQuiet, { timeout: PATIENCE_MS, interval: 20 });
  };
  const user = {
    page,
    dialog,
    faults,
    settled,
    card: (name) => page.getByRole("region", { name, exact: true }),
    click: (name, within = page) => within.getByRole("button", { name, exact: true }).first().click(),
    sees: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
    async signIn(profile, password) {
      await page.locator("[name=profile]").fill(profile);
      await page.locator("[name=password]").fill(password);
      await page.keyboard.press("Enter");
    },
    async visit(path) {
      // From the console itself this would load nothing, and a router that is still starting could cancel it.
      await page.goto("about:blank");
      underWay.clear();
      await page.goto(`${url}#${path}`);
      await settled();
    },
    /** Presses a dialog's button, and waits for it to close. */
    async confirm(name) {
      await dialog.getByRole("button", { name, exact: true }).click();
      await dialog.waitFor({ state: "detached" });
    },
    async pick(within, name, typed, option = typed) {
      await within.getByRole("combobox", { name, exact: true }).last().fill(typed);
      await within.getByRole("listbox").getByRole("option", { name: option }).first().click();
    },
    /** Drops files, given as their contents by name. */
    async drop(files) {
      const dataTransfer = await page.evaluateHandle(
        (some) => {
          const transfer = new DataTransfer();
          for (const [name, bytes] of some) transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        },
        Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
      );
      await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
    },
    async accessibilityFindings() {
      await settled();
      if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
      const findings = `axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations)`;
      return (await page.evaluate(findings)).map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
    },
    /** What is wrong with the page as it is drawn. With SCREENSHOTS=FOLDER, its picture is saved under `name`. */
    async faultsOfLook(name, options) {
      await settled();
      const found = [...(await layoutFaults(page, options)), ...(await user.accessibilityFindings())];
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: !(await dialog.count()) });
      return found.map((fault) => `${name}: ${fault}`);
    },
    checkLook: async (name) => expect(await user.faultsOfLook(name)).toEqual([]),
  };
  return user;
}
