import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { ENGINES, placeOn } from "../support/faults.js";
import { formOf, restAs, signInToConsole } from "../support/holding.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run, serve } from "../support/program.js";

const at = (server) => (path, init) => fetch(server.url + path, init);

describe.each(ENGINES)("on %s", (engine) => {
  async function plantWith(rights) {
    const place = await placeOn(engine);
    const plant = await openServer({ place });
    const { call } = await plant.connect();
    await call("create_site", { name: "North" });
    await call("create_piece", { name: "Belt" });
    await call("adjust_stock", { itemId: "Belt", siteId: "North", delta: 100 });
    const [token, profile] = [await plant.token(rights), await plant.profile({ role: "admin" })];
    const { headers } = await signInToConsole(plant.fetch, profile);
    async function start() {
      // On PostgreSQL each has a home of its own, as on two machines.
      const server = await serve(place, engine === "SQLite" ? ["serve"] : ["serve", "--home", newFolder()]);
      return { ...server, agent: restAs(at(server), bearer(token)), person: restAs(at(server), headers) };
    }
    const level = async () => Number((await plant.rowsOf("stock"))[0].quantity);
    const expectSealed = async () => expect((await run(place, ["audit", "verify"])).status).toBe(0);
    return { ...plant, call, start, level, expectSealed };
  }

  test("two servers hold a call as one proposal, and of their decisions and retries only one counts", async () => {
    const { start, level, expectSealed } = await plantWith({ approval: "always" });
    const servers = [await start(), await start()];
    let applied = 0;
    for (let round = 0; round < 20; round++) {
      const withdraw = ({ agent }) => agent.tool("adjust_stock", { itemId: "Belt", delta: -1, note: `Job ${round}` });
      const [{ proposalId: id }, second] = await Promise.all(servers.map(withdraw));
      expect(second.proposalId).toBe(id);
      const { digest } = await servers[0].person.show(id);
      const decisions = servers.map(({ person }) => person.approve(id, digest));
      if (round % 2) decisions.push(sleep(round / 2).then(() => servers[0].person.reject(id)));
      const [replies] = await Promise.all([Promise.all(decisions), ...servers.map(withdraw)]);
      const [winner, ...losers] = replies.sort((a, b) => a.http - b.http);
      expect([winner.http, losers]).toMatchObject([
        200,
        losers.map(() => ({ code: "CONFLICT", status: winner.status })),
      ]);
      if (winner.status === "applied") applied++;
      expect(await level()).toBe(100 - applied);
    }
    await expectSealed();
  });

  test("parallel small calls on two servers do not pass the limit", async () => {
    const { start, call } = await plantWith({ approval: "risky", maxRecords: 7 });
    const servers = [await start(), await start()];
    const replies = await Promise.all(
      Array.from({ length: 60 }, (_, index) =>
        servers[index % 2].agent.tool("create_product", { name: `Oil ${index}` }),
      ),
    );
    expect(replies.map(({ http }) => http).sort()).toEqual([...Array(7).fill(200), ...Array(53).fill(409)]);
    expect((await call("list_products")).total).toBe(7);
  });

  test("a file held by one server is applied by another, once, whenever that one is killed", async () => {
    const { start, call, rowsOf, expectSealed } = await plantWith({ approval: "always" });
    const ROWS = 3000;
    const first = await start();
    async function propose(round) {
      const csv = ["Name", ...Array.from({ length: ROWS }, (_, index) => `Oil ${round} ${index}`)].join("\n");
      const { proposalId } = await first.agent.send("POST", "/import", formOf("oils.csv", csv, { as: "products" }));
      return first.person.show(proposalId);
    }
    const [whole, timed] = [await propose(0), await start()];
    const started = performance.now();
    expect((await timed.person.approve(whole.id, whole.digest)).status).toBe("applied");
    const duration = performance.now() - started;

    const afterKills = [];
    for (const [index, share] of [0.3, 0.6, 0.75, 0.9, 1, 1.3].entries()) {
      const [{ id, digest }, doomed] = [await propose(index + 1), await start()];
      const approving = doomed.person.approve(id, digest).catch(() => {});
      await sleep(share * duration);
      await Promise.all([doomed.stop("SIGKILL"), approving]);
      const { http, status } = await first.person.approve(id, digest);
      afterKills.push(http);
      expect(status).toBe("applied");
      expect((await call("list_products")).total).toBe((index + 2) * ROWS);
    }
    expect(afterKills).toContain(200);
    const approved = (await rowsOf("changes")).filter(({ approvedBy }) => approvedBy).map(({ id }) => id);
    expect((await rowsOf("proposals")).map(({ changeId }) => changeId).sort()).toEqual(approved.sort());
    await expectSealed();
  });
});
