import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { editProfile } from "../../dist/access/profiles.js";
import { setTenantStatus } from "../../dist/access/tenants.js";
import { revokeToken } from "../../dist/access/tokens.js";
import { WorkerProcess } from "../../dist/workers/worker-process.js";
import { bearer, signIn, toolCall } from "../support/clients.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";

const server = await openServer();
const sentToWorkers = vi.spyOn(WorkerProcess.prototype, "run");

/** The tools, and the other tasks, that `work` had workers run. */
async function tasksOf(work) {
  sentToWorkers.mockClear();
  await work();
  return sentToWorkers.mock.calls.map(([task, input]) => input?.tool ?? task);
}

const creations = (count, prefix = "P") =>
  Array.from({ length: count }, (_, index) => ({ tool: "create_piece", arguments: { name: `${prefix}${index}` } }));

describe("a call", () => {
  test("stays on the event loop while it is small, and is made once in a worker when it is not", async () => {
    const { call, audit, refusal } = await server.newPlant();
    const small = async () => {
      await call("apply_changes", { steps: creations(3, "Small") });
      for (const tool of ["list_pieces", "get_activity_log", "get_dashboard_stats"]) await call(tool);
    };
    expect(await tasksOf(small)).toEqual([]);

    const steps = creations(300);
    expect(await tasksOf(() => call("apply_changes", { steps, idempotencyKey: "k" }))).toEqual(["apply_changes"]);
    await call("apply_changes", { steps, idempotencyKey: "k" });
    expect((await call("list_pieces")).total).toBe(303);
    expect(await audit({ tool: "apply_changes" })).toHaveLength(3);
    const faulty = [...steps, { tool: "delete_piece", arguments: { pieceId: "nothing" } }];
    expect(await refusal("apply_changes", { steps: faulty })).toMatch(/^NOT_FOUND.*step 301/);
  });

  test("keeps its toolsets and its scopes in a worker", async () => {
    const plant = await server.newPlant();
    const steps = [...creations(400), { tool: "create_site", arguments: { name: "N" } }].map((step) => ({
      ...step,
      arguments: { ...step.arguments, description: "x".repeat(300) },
    }));
    const narrowed = await plant.connect({}, "/mcp?toolsets=edit");
    const scoped = await plant.connect({ scopes: ["tool:apply_changes", "tool:create_piece"] });
    for (const { refusal } of [narrowed, scoped]) {
      const refused = async () => expect(await refusal("apply_changes", { steps })).toMatch(/^FORBIDDEN_TOOL/);
      expect(await tasksOf(refused)).toEqual(["apply_changes"]);
    }
  });

  test("on a large plant goes to a worker if it scans or walks far, and not if it reads by key", async () => {
    const { call } = await server.newPlant();
    const rows = Array.from({ length: 10_100 }, (_, index) => `Bolt ${index % 50},B-${index % 50},${index + 1}`);
    await call("import_table", {
      as: "bom",
      machine: "M",
      site: "N",
      csv: ["Name,Reference,Quantity", ...rows].join("\n"),
    });
    const [{ linkId }] = (await call("list_machine_links", { machineId: "M" })).items;
    const byKey = async () => {
      await call("get_piece", { pieceId: "B-7" });
      await call("update_machine_link", { linkId, overrides: { position: "Left" } });
      await call("add_machine_links", { machineId: "M", links: [{ entityId: "B-7" }] });
    };
    expect(await tasksOf(byKey)).toEqual([]);
    expect(await tasksOf(async () => expect((await call("list_pieces", { name: "olt" })).total).toBe(50))).toEqual([
      "list_pieces",
    ]);
    const lastOfSum = async () => expect((await call("where_used", { itemId: "B-0" })).totalQuantity).toBe(1_015_252);
    expect(await tasksOf(lastOfSum)).toEqual([]);
    expect(await tasksOf(async () => expect((await call("get_bom", { itemId: "M" })).total).toBe(50))).toEqual([
      "get_bom",
    ]);
  });

  test("leaves a long page, and a large index, to workers", async () => {
    const plant = await server.newPlant();
    const long = Array.from(
      { length: 2500 },
      (_, index) => `## Step ${index}\n\nGrease the bearing code${index}x, slowly.`,
    );
    await plant.project("manual", newFolder({ "long.md": long.join("\n\n"), "short.md": "# Short" }));
    expect(await tasksOf(() => plant.call("read_doc", { path: "short.md" }))).toEqual([]);
    expect(await tasksOf(() => plant.call("read_doc", { path: "long.md", section: "Step 7" }))).toEqual(["read_doc"]);
    const found = () =>
      expect.poll(async () => (await plant.call("search_docs", { query: "code77x" })).hits[0]?.section).toBe("Step 77");
    expect(new Set(await tasksOf(found))).toEqual(new Set(["index", "rank"]));
  });

  test("is told when its worker dies, and the next one gets another", async () => {
    const { call, refusal } = await server.newPlant();
    const steps = creations(300);
    sentToWorkers.mockClear();
    const refused = refusal("apply_changes", { steps });
    await expect.poll(() => sentToWorkers.mock.contexts, { interval: 1 }).toHaveLength(1);
    await sentToWorkers.mock.contexts[0].end();
    expect(await refused).toMatch(/^UNAVAILABLE.*whole or not at all/);
    await call("apply_changes", { steps });
    expect((await call("list_pieces")).total).toBe(300);
  });
});

describe("a write that is under way", () => {
  const { access, records } = server;
  const ENDINGS = {
    "its token is revoked": (tenantId, { token }) => revokeToken(access, tenantId, token.id),
    "its tenant is suspended": (tenantId) => setTenantStatus(access, tenantId, "suspended"),
    "its profile is disabled": (tenantId) => editProfile(access, tenantId, "camille", { disabled: true }),
    "its profile becomes a viewer": (tenantId) => editProfile(access, tenantId, "camille", { role: "viewer" }),
    "its profile loses the scope of a step": (tenantId) =>
      editProfile(access, tenantId, "camille", { scopes: ["tool:apply_changes"] }),
  };

  test.each(Object.keys(ENDINGS))("does not commit once %s, which waits for no write", async (ending) => {
    const plant = await server.newPlant();
    const [token, profile] = [await plant.token(), await plant.profile()];
    const headers = ending.includes("profile") ? signIn(profile.id, profile.password) : bearer(token);
    const writes = vi.spyOn(records, "write");
    // The call has passed the gate, and waits for the lock that is held here.
    const { reply } = await records.write(
      async () => {
        const reply = server.post("/mcp", toolCall("apply_changes", { steps: creations(2) }), headers);
        await expect.poll(() => writes.mock.calls, { interval: 5 }).toHaveLength(2);
        await ENDINGS[ending](plant.tenantId, { token });
        return { reply };
      },
      { lock: `inventory ${plant.tenantId}` },
    );
    writes.mockRestore();
    const { status, body } = await reply;
    if (/viewer|scope/.test(ending)) expect(JSON.stringify(body)).toMatch(/FORBIDDEN_(ROLE|TOOL)/);
    else expect([status, body.error.data.code]).toEqual([401, "TOKEN_REVOKED"]);
    expect(await plant.dump()).toEqual([]);
    expect(await plant.audit({ status: "refused" })).toHaveLength(1);
  });
});

test("what else a worker sends, as it does under node --watch, is not taken for its answer", async () => {
  const chatter = join(
    newFolder({ "chatter.cjs": "setInterval(() => process.send?.({ hello: 1 }), 1).unref();" }),
    "chatter.cjs",
  );
  vi.stubEnv("NODE_OPTIONS", `--require ${chatter}`);
  const { call } = await (await openServer()).connect();
  const [batch, imported] = await Promise.all([
    call("apply_changes", { steps: creations(300) }),
    call("import_table", { as: "products", csv: "Name\nOil" }),
  ]).finally(() => vi.unstubAllEnvs());
  expect([batch.summary.created, imported.created]).toEqual([300, 1]);
});
