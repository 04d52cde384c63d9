import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { listen } from "../../dist/http/listen.js";
import { DESKTOP, launchBrowser, openConsole, PHONE } from "../support/browser.js";
import { companyProvider, signInByCompany } from "../support/company.js";
import { listening, proxyTo } from "../support/loopback.js";
import { oauthApplication } from "../support/oauth.js";
import { atEnd, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run, serve } from "../support/program.js";

const DIRECT = { NO_PROXY: "localhost,127.0.0.1", no_proxy: "localhost,127.0.0.1" };
const BUTTON = { name: /company account|compte d’entreprise/i };
const camille = { name: "Camille Roy", email: "camille@plant.example", groups: ["planners"] };
// Another site than the server's, so that the browser treats its cookies as it would in a plant.
const company = await companyProvider({
  host: "localhost",
  people: { camille, successor: { ...camille, groups: ["staff"] }, visitor: { name: "Visitor" } },
});
const browser = await launchBrowser();
const place = await newPlace();
const { url } = await serve(place, ["serve"], { ...company.env, ...DIRECT, MILLWRIGHT_PASSWORDS: "off" });

afterEach(() => {
  company.hangsAt = undefined;
});

async function open(address, options) {
  const user = await openConsole(browser, address, options);
  const { page } = user;
  await page.context().unrouteAll();
  page.setDefaultTimeout(30_000);
  return {
    ...user,
    leave: () => page.getByRole("link", BUTTON).or(page.getByRole("button", BUTTON)).click(),
    async logIn(subject) {
      await page.getByLabel("Login").fill(subject);
      await page.getByRole("button", { name: "Continue" }).click();
    },
    session: () => page.evaluate("fetch('api/session').then((response) => response.json())"),
    /** Set SCREENSHOTS to a folder to keep pictures of the pages. */
    async check(name) {
      for (const [size, viewport] of Object.entries({ PHONE, DESKTOP })) {
        await page.setViewportSize(viewport);
        expect(await user.accessibilityFindings()).toEqual([]);
        if (process.env.SCREENSHOTS)
          await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${size}.png`) });
      }
    },
  };
}

async function signedIn(subject, address = `${url}/#/stock`) {
  const user = await open(address);
  await user.leave();
  await user.logIn(subject);
  await user.page.getByRole("navigation").first().waitFor();
  return user;
}

/** With passwords, and with a public URL or under a path. */
async function hosted({ mount = "" } = {}) {
  const server = await openServer({ env: company.env });
  let answer;
  const { url, close } = await listen(
    (request, connection) => answer(new Request(request.url.replace(mount, ""), request), connection),
    "127.0.0.1",
    0,
  );
  atEnd(close);
  answer = await server.app.http(mount ? {} : { publicUrl: url, clientHosts: [] });
  return { ...server, url: url + mount };
}

test("a person lands on the page asked for, and another subject with their e-mail is someone else", async () => {
  const user = await signedIn("camille");
  expect(user.page.url()).toBe(`${url}/#/stock`);
  expect(await user.session()).toMatchObject({ name: "Camille Roy", role: "ROLE_GESTIONNAIRE" });
  company.rotateKeys();
  expect(await (await signedIn("successor")).session()).toMatchObject({ name: "Camille Roy (2)", role: "ROLE_VIEWER" });
});

test("when the session ends over an open form, signing in takes another tab and keeps what was typed", async () => {
  const { page, click, leave, sees, dialog } = await signedIn("camille", `${url}/#/sites`);
  // A browser without a screen never hides a tab.
  const comeBack = () => page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))");
  await click("New site");
  await dialog.getByLabel("Name").fill("Boiler house");
  await page.context().clearCookies({ name: "millwright_session" });
  await comeBack();
  await sees("What you typed is kept");
  const [tab] = await Promise.all([page.context().waitForEvent("page"), leave()]);
  await tab.getByRole("navigation").first().waitFor();
  await comeBack();
  await page.getByRole("link", BUTTON).waitFor({ state: "detached" });
  expect(await dialog.getByLabel("Name").inputValue()).toBe("Boiler house");
});

test("a refusal, a missing group and a provider that hangs are each explained, with a way back", async () => {
  const user = await open(`${url}/#/stock`, { locale: "fr-FR" });
  const tryAgain = () => user.page.getByRole("link", { name: "Revenir" }).click().then(user.leave);
  await user.sees("compte d’entreprise");
  expect(await user.page.locator("[name=password]").count()).toBe(0);
  await user.check("sign-in-company");
  await user.leave();
  await user.click("Cancel");
  await user.sees("a refusé");
  await tryAgain();
  await user.logIn("visitor");
  await user.sees("Aucun de vos groupes");
  await user.check("refused");
  company.hangsAt = "/token";
  await tryAgain();
  await user.sees("n’a pas répondu");
  await user.page.getByRole("link", { name: "Revenir" }).click();
  await user.sees("compte d’entreprise");
  expect(user.page.url()).toBe(`${url}/#/stock`);
  expect((await user.session()).code).toBe("AUTH_REQUIRED");
}, 90_000);

test("it works where a host mounts the server under a path", async () => {
  const { url } = await hosted({ mount: "/plant" });
  const user = await signedIn("camille", `${url}/#/stock`);
  expect(user.page.url()).toBe(`${url}/#/stock`);
  await user.page.evaluate("fetch('api/session', {method: 'DELETE', headers: {'x-millwright-console': '1'}})");
  await user.page.reload();
  await user.sees("Or with a password");
  await user.check("sign-in-both");
});

test("the consent page takes a company account, and Enter still sends a password", async () => {
  const { url, profile } = await hosted();
  const { name, password } = await profile();
  const back = await listening((_, response) => response.end("Back in the application"));
  const redirectUrl = `${back.url}/callback`;
  async function created(signIn) {
    const application = oauthApplication(`${url}/mcp`, fetch, {
      redirectUrl,
      metadata: { redirect_uris: [redirectUrl] },
    });
    const user = await open(String(await application.begin()), { locale: "fr-FR" });
    await signIn(user);
    await user.sees("Back in the application");
    const client = await application.finish(new URL(user.page.url()));
    return client.callTool({ name: "create_site", arguments: { name: "North" } });
  }
  const refused = await created(async (user) => {
    await user.check("consent");
    await user.page.getByLabel("Lecture seule").check();
    await user.leave();
    await user.logIn("camille");
  });
  expect(refused._meta["millwright/code"]).toBe("FORBIDDEN_ROLE");
  expect((await created((user) => user.signIn(name, password))).structuredContent.name).toBe("North");
});

test("the server reaches the provider through HTTP_PROXY, and does not start on bad settings", async () => {
  const proxy = await proxyTo(company.issuer.replace("localhost", "127.0.0.1"));
  const env = { ...company.env, HTTP_PROXY: proxy.url, http_proxy: proxy.url, NO_PROXY: "", no_proxy: "" };
  const { url: origin } = await serve(place, ["serve"], env);
  expect((await (await signInByCompany(company, "camille", { origin })).api("GET", "session")).status).toBe(200);
  expect(proxy.asked).toContain(`${company.issuer}/token`);
  expect(await run(place, ["serve", "--port", "0"], { env: { MILLWRIGHT_PASSWORDS: "off" } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("needs a provider"),
  });
});
