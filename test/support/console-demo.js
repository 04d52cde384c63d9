import { afterEach, beforeAll, expect } from "vitest";
import { launchBrowser, openConsole } from "./browser.js";
import { bearer, overHttp } from "./clients.js";
import { newPlace } from "./places.js";
import { runJson, serve } from "./program.js";

/** Serves the demo for one file's tests. `agent` is its token's MCP client. Each test's browsers close after it. */
export function withDemo() {
  const opened = [];
  let browser, place;
  const demo = {
    async anonymous(options) {
      opened.push(await openConsole(browser, `${demo.url}/`, options));
      return opened.at(-1);
    },
    async signedIn({ name = demo.profile, password = demo.password, ...options } = {}) {
      const user = await demo.anonymous(options);
      await user.signIn(name, password);
      await user.page.getByRole("searchbox").waitFor();
      return user;
    },
    call: (tool, args) => demo.agent.call(tool, args),
    operator: (...args) => runJson(place, [...args, "--home", demo.home]),
    piece: (pieceId) => demo.call("get_piece", { pieceId }),
    idOf: async (query, type) => (await demo.call("search_inventory", { query, types: [type] })).items[0].id,
  };

  beforeAll(async () => {
    place = await newPlace({ postgres: false });
    const [launched, served] = await Promise.all([launchBrowser(), serve(place, ["demo"])]);
    browser = launched;
    Object.assign(demo, served, { agent: await overHttp(`${served.url}/mcp`, bearer(served)) });
  });

  afterEach(async () => {
    for (const { page, faults } of opened.splice(0)) {
      await page.context().close();
      expect(faults).toEqual([]);
    }
  });
  return demo;
}
