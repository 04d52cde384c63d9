import { expect, test } from "vitest";
import { ToolError } from "../../../dist/core/errors.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();

/** What a policy is told of each change. */
const told = [];
server.app.inventory.policies.push(async ({ work, digest }) => {
  told.push({ digest: digest() });
  if (work.reasons.includes("refuse")) throw new ToolError("FORBIDDEN_ROLE", "Not by this policy.");
});

async function workshop() {
  const plant = await server.newPlant();
  for (const name of ["North", "South"]) await plant.call("create_site", { name });
  await plant.call("create_machine", { name: "M", siteId: "North" });
  await plant.call("create_piece", { name: "P", prix: 2 });
  await plant.call("adjust_stock", { itemId: "P", siteId: "South", delta: 10 });
  async function preview(...calls) {
    const steps = calls.map(([tool, args, as]) => ({ tool, arguments: args, as }));
    await plant.call("apply_changes", { steps, dryRun: true });
    return told.at(-1);
  }
  return { ...plant, digestOf: async (...calls) => (await preview(...calls)).digest };
}

test("a policy that refuses leaves nothing behind", async () => {
  const { refusal, dump } = await workshop();
  const before = await dump();
  expect(await refusal("adjust_stock", { itemId: "P", delta: -1, note: "refuse" })).toMatch(
    /^FORBIDDEN_ROLE.*this policy/,
  );
  expect(await dump()).toEqual(before);
});

test("two runs of a change have one digest, whatever their new ids and their times", async () => {
  const { digestOf } = await workshop();
  const calls = (quantity) => [
    [
      "create_model_type",
      { name: "T", category: "composant", structure: { requirements: [{ name: "R", type: "piece" }] } },
    ],
    ["create_composant", { name: "C", modelTypeId: "T" }, "c"],
    ["add_machine_links", { machineId: "M", links: [{ entityId: "$c", quantity }] }],
    ["create_comment", { entityId: "$c", content: "New" }],
    ["add_document", { entityId: "M", name: "Note", text: "Text" }],
  ];
  expect(await digestOf(...calls(1))).toBe(await digestOf(...calls(1)));
  expect(await digestOf(...calls(2))).not.toBe(await digestOf(...calls(1)));
});

test("a digest follows what a change overwrites, and not the other fields or the level under a movement", async () => {
  const { call, digestOf } = await workshop();
  const digests = async () => ({
    price: await digestOf(["update_piece", { pieceId: "P", prix: 3 }]),
    withdrawal: await digestOf(["adjust_stock", { itemId: "P", delta: -1 }]),
    count: await digestOf(["adjust_stock", { itemId: "P", count: 4 }]),
  });
  const first = await digests();
  await call("update_piece", { pieceId: "P", unit: "m" });
  await call("adjust_stock", { itemId: "P", delta: 5 });
  const second = await digests();
  expect([second.price, second.withdrawal]).toEqual([first.price, first.withdrawal]);
  expect(second.count).not.toBe(first.count);
  await call("update_piece", { pieceId: "P", prix: 9 });
  expect((await digests()).price).not.toBe(first.price);
});
