import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect } from "vitest";
import { atEnd } from "./places.js";

export const DESKTOP = { width: 1360, height: 860 };
export const PHONE = { width: 375, height: 740 };

export async function launchBrowser() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  atEnd(() => browser.close());
  return browser;
}

/** A browser of its own. `faults` collects script errors, and requests that would leave the server. */
export async function openConsole(browser, url, { locale = "en-GB", viewport = DESKTOP, colorScheme } = {}) {
  const context = await browser.newContext({ locale, viewport, colorScheme, reducedMotion: "reduce" });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => faults.push(route.request().url()) && route.abort(),
  );
  await page.goto(url);

  const dialog = page.getByRole("dialog");
  const settled = async () => {
    await page.locator("h1, main [role=alert]").first().waitFor();
    await expect.poll(() => page.locator(".loading").count()).toBe(0);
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
      await page.goto(`${url}#${path}`);
      await settled();
    },
    /** Presses a dialog's button, and waits for it to close. */
    async confirm(name) {
      await dialog.getByRole("button", { name, exact: true }).click();
      await dialog.waitFor({ state: "detached" });
    },
    async accessibilityFindings() {
      await settled();
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate("axe.run()");
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    },
    /** The page fits and is accessible. With SCREENSHOTS=FOLDER, its picture is saved under `name`. */
    async checkLook(name) {
      expect(await user.accessibilityFindings(), name).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBeLessThanOrEqual(viewport.width);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: !(await dialog.count()) });
    },
  };
  return user;
}
