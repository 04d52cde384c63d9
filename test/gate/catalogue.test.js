import { describe, expect, test } from "vitest";
import { isStepTool } from "../../dist/inventory/kernel/tool.js";
import { toolReference } from "../../scripts/tool-reference.js";
import { rpc } from "../support/clients.js";
import { openServer } from "../support/plant.js";
import { idFor, idPaths, sampleArguments, stockPlant } from "../support/samples.js";

// These tests walk whatever the server lists, so a new tool joins them by itself.

const server = await openServer();
const { tools } = (await server.post("/mcp", rpc("tools/list"))).body.result;
const isRead = ({ name }) => /^(ping$|where_used$|troubleshoot$|(list|get|search|read|check)_)/.test(name);
// It gives a caller its own proposals, and nothing else.
const scoped = tools.filter(({ name }) => name !== "get_proposal");
const isForViewers = (tool) => isRead(tool) || tool.name === "create_comment";

const FOR_TECHNICIANS = [
  "adjust_stock",
  "update_machine",
  "log_intervention",
  "update_intervention",
  "resolve_comment",
  "add_document",
  "apply_changes",
  "undo_change",
];

function* schemasIn(schema) {
  yield schema;
  for (const inner of [
    ...Object.values(schema.properties ?? {}),
    ...(schema.anyOf ?? []),
    ...(schema.items ? [schema.items] : []),
  ]) {
    yield* schemasIn(inner);
  }
}

test.each(tools)("$name has a schema that every client takes, and it is the one on record", async (tool) => {
  const { name, description, inputSchema, annotations } = tool;
  const json = JSON.stringify(inputSchema);
  expect(name).toMatch(/^[a-z_]{1,40}$/);
  expect(description).toMatch(/^.{10,2048}$/);
  expect(inputSchema).toMatchObject({ type: "object", additionalProperties: false });
  expect(Object.keys(inputSchema).filter((key) => /^(one|any|all)Of$/.test(key))).toEqual([]);
  expect(json).not.toMatch(/"\$(ref|schema|defs)"|\(\?<?[=!]/);
  expect(Buffer.byteLength(json)).toBeLessThan(5000);
  for (const schema of schemasIn(inputSchema)) {
    expect(schema.type ?? schema.anyOf).toBeDefined();
    if (schema.type?.includes("array")) expect(schema.items).toBeDefined();
  }
  expect(annotations).toEqual({
    readOnlyHint: isRead(tool),
    destructiveHint: !isRead(tool) && !/^(create|add|clone)_/.test(name),
    idempotentHint: expect.any(Boolean),
    openWorldHint: false,
  });
  await expect(`${JSON.stringify(tool, null, 2)}\n`).toMatchFileSnapshot(`../snapshots/${name}.json`);
});

test("the catalogue stays cheap, since every conversation pays for it", async () => {
  const text = JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  expect(text.length / 4).toBeLessThan(13_000);
  const reading = await server.post("/mcp?toolsets=docs,browse", rpc("tools/list"));
  expect(reading.body.result.tools.length).toBeLessThan(40);
  expect((await server.post("/mcp", rpc("initialize", {}))).body.result.instructions.length).toBeLessThan(2000);
});

test("the tool reference is up to date", async () => {
  await expect(toolReference(server.app.gate.catalogue, tools)).toMatchFileSnapshot("../../docs/tools.md");
});

describe("rights", async () => {
  const plant = await server.newPlant();
  const ids = await stockPlant(plant);

  const CALLERS = [
    ["a viewer", { role: "viewer" }, (tool) => (isForViewers(tool) ? undefined : "FORBIDDEN_ROLE")],
    [
      "a technician",
      { role: "technicien" },
      (tool) => (isForViewers(tool) || FOR_TECHNICIANS.includes(tool.name) ? undefined : "FORBIDDEN_ROLE"),
    ],
    ["a read-only admin", { role: "admin", readOnly: true }, (tool) => (isRead(tool) ? undefined : "FORBIDDEN_ROLE")],
    ["an admin with no tool scope", { role: "admin", scopes: ["project:*"] }, () => "FORBIDDEN_TOOL"],
    [
      "a viewer with no project scope",
      { role: "viewer", scopes: ["tool:*"] },
      (tool) =>
        tool.inputSchema.properties.project ? "FORBIDDEN_PROJECT" : isForViewers(tool) ? undefined : "FORBIDDEN_ROLE",
    ],
    ["a gestionnaire", { role: "gestionnaire" }, () => undefined],
    ["an admin", { role: "admin" }, () => undefined],
  ];

  async function expectRefused(caller, tool, code) {
    const before = await plant.dump();
    expect([tool.name, (await caller.attempt(tool.name, sampleArguments(tool, ids))).code]).toEqual([tool.name, code]);
    expect(await plant.dump()).toEqual(before);
    expect((await plant.audit({ limit: 1 }))[0]).toMatchObject({
      toolName: tool.name,
      status: "refused",
      errorCode: code,
    });
  }

  async function expectRun(caller, tool) {
    const { code = "none", message } = await caller.attempt(tool.name, sampleArguments(tool, ids));
    // An earlier call may have deleted the record, or put it to use.
    if (message?.includes("already the record to keep")) return;
    // The tool is open to it, and the sample's step or rows are not.
    if (caller.own.role === "ROLE_TECHNICIEN" && /Nothing was written|at step 1/.test(message)) return;
    expect(["none", "NOT_FOUND", "CONFLICT"], `${tool.name}: ${message}`).toContain(code);
  }

  test.each(CALLERS)("%s is shown and may run just what it should", async (_, rights, refusalOf) => {
    const caller = await plant.connect(rights);
    expect(await caller.toolNames()).toEqual(tools.filter((tool) => !refusalOf(tool)).map(({ name }) => name));
    for (const tool of scoped)
      await (refusalOf(tool) ? expectRefused(caller, tool, refusalOf(tool)) : expectRun(caller, tool));
  });

  test("a batch is no way round a scope", async () => {
    const caller = await plant.connect({ role: "admin", scopes: ["tool:apply_changes"] });
    const before = await plant.dump();
    for (const tool of scoped.filter(({ name }) => name !== "apply_changes")) {
      const steps = [{ tool: tool.name, arguments: sampleArguments(tool, ids) }];
      expect(await caller.refusal("apply_changes", { steps }), tool.name).toMatch(/^FORBIDDEN_TOOL/);
    }
    expect(await plant.dump()).toEqual(before);
  });

  test("each tool's scope opens that tool, and no other scope does", async () => {
    for (const tool of scoped) {
      const others = tools.filter((other) => other !== tool).map(({ name }) => `tool:${name}`);
      await expectRefused(
        await plant.connect({ role: "admin", scopes: [...others, "project:*"] }),
        tool,
        "FORBIDDEN_TOOL",
      );
      expect(await (await plant.connect({ scopes: [`tool:${tool.name}`, "project:*"] })).toolNames()).toEqual([
        tool.name,
      ]);
    }
  });
});

describe("tenants", async () => {
  const [ours, theirs] = [await server.newPlant(), await server.newPlant()];
  const [ourIds, theirIds] = [await stockPlant(ours), await stockPlant(theirs)];
  const cases = tools.flatMap((tool) =>
    idPaths(tool.inputSchema).map((path) => ({ tool, path, label: `${tool.name} ${path.join(".")}` })),
  );

  test.each(cases)("$label answers another tenant's id exactly as an unknown one", async ({ tool, path }) => {
    const foreign = idFor(tool.name, path.at(-1), theirIds);
    const unknown = `${foreign.slice(0, 4)}000000000000`;
    const before = [await ours.dump(), await theirs.dump()];
    const answerTo = async (id) =>
      (await ours.refusal(tool.name, sampleArguments(tool, ourIds, { path, id }))).replaceAll(id, "ID");
    const answer = await answerTo(foreign);
    expect(answer).toMatch(/^NOT_FOUND.*ID/);
    expect(answer).toBe(await answerTo(unknown));
    if (isStepTool(server.app.gate.catalogue.peek(tool.name)) && tool.name !== "sync_model_type") {
      const step = { tool: tool.name, arguments: sampleArguments(tool, ourIds, { path, id: foreign }) };
      expect(await ours.refusal("apply_changes", { steps: [step] })).toMatch(/^NOT_FOUND/);
    }
    expect([await ours.dump(), await theirs.dump()]).toEqual(before);
  });

  test("no read shows anything of another tenant, though the names are the same", async () => {
    for (const tool of scoped.filter(isRead)) {
      const reply = JSON.stringify(await ours.call(tool.name, sampleArguments(tool, ourIds)));
      expect(
        Object.values(theirIds).filter((id) => reply.includes(id)),
        tool.name,
      ).toEqual([]);
    }
  });
});
