import { expect, test } from "vitest";
import { listTokens } from "../../dist/access/tokens.js";
import { listen } from "../../dist/http/listen.js";
import { launchBrowser, openConsole, PHONE } from "../support/browser.js";
import { oauthApplication } from "../support/oauth.js";
import { atEnd } from "../support/places.js";
import { openServer } from "../support/plant.js";

// One answer is kept back until the second click has been sent.
test.each([
  ["one click", undefined],
  ["a second click while the server answers", "/oauth/sign-in/"],
  ["a second click on the way back", "/oauth/authorize/"],
  ["a second click while the application answers", "/callback?"],
])("a person grants an application access in a real browser, with %s", async (_, slowPath) => {
  const { app, profile, access, tenantId } = await openServer();
  const { name, password } = await profile();
  let posts = 0;
  let answer, returned, clickAgain;
  const server = await listen(
    async (request, connection) => {
      const isBack = request.url.includes("/callback?");
      if (isBack) returned = new URL(request.url);
      const response = isBack ? new Response("Back in the application") : await answer(request, connection);
      if (!clickAgain || !request.url.includes(slowPath)) return response;
      const click = clickAgain;
      clickAgain = undefined;
      await click();
      await expect.poll(() => posts, { timeout: 15_000 }).toBe(2);
      return response;
    },
    "127.0.0.1",
    0,
  );
  atEnd(server.close);
  answer = await app.http({ publicUrl: server.url, clientHosts: [] });
  const redirectUrl = `${server.url}/callback`;
  const application = oauthApplication(`${server.url}/mcp`, fetch, {
    redirectUrl,
    metadata: { redirect_uris: [redirectUrl] },
  });

  const user = await openConsole(await launchBrowser(), String(await application.begin()), {
    locale: "fr-FR",
    viewport: PHONE,
  });
  await user.sees("Helper demande à utiliser Millwright");
  expect(await user.accessibilityFindings()).toEqual([]);
  await user.page.locator("[name=profile]").fill(name);
  await user.page.locator("[name=password]").fill(password);
  const { x, y } = await user.page.getByRole("button", { name: "Se connecter et autoriser" }).boundingBox();
  const click = () => user.page.mouse.click(x + 10, y + 10);
  user.page.on("request", (request) => request.method() === "POST" && posts++);
  clickAgain = slowPath && click;
  await click();
  await user.sees("Back in the application");
  const client = await application.finish(returned);
  expect((await client.callTool({ name: "list_sites" })).structuredContent.total).toBe(0);
  expect(posts).toBe(slowPath ? 2 : 1);
  expect(await listTokens(access, tenantId)).toMatchObject([{ status: "active" }]);
});
