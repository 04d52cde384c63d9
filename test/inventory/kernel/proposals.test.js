import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { editProfile } from "../../../dist/access/profiles.js";
import { editToken, revokeToken } from "../../../dist/access/tokens.js";
import { bearer } from "../../support/clients.js";
import { formOf, held, restAs } from "../../support/holding.js";
import { openServer } from "../../support/plant.js";
import { randomWrites, stateOf, writerOn } from "../../support/random-writes.js";
import { brokenRules } from "../../support/rules.js";

const server = await openServer({ http: { isAtRoot: true } });
const HOUR = 3_600_000;

afterEach(() => vi.useRealTimers());
const later = (hours) =>
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * HOUR, shouldAdvanceTime: true });

async function workshop(rights = { approval: "always" }) {
  const plant = await server.newPlant();
  const steps = [
    ["create_site", { name: "North" }],
    ["create_machine", { name: "Press", siteId: "North" }],
    ["create_piece", { name: "Belt", prix: 2 }],
    ["create_piece", { name: "Seal" }],
    ["add_machine_links", { machineId: "Press", links: [{ entityId: "Belt" }] }],
    ["adjust_stock", { itemId: "Belt", siteId: "North", delta: 10 }],
  ].map(([tool, args]) => ({ tool, arguments: args }));
  const { results } = await plant.call("apply_changes", { steps });
  const level = async () => (await plant.call("list_stock", { itemId: "Belt" })).items[0].quantity;
  return {
    ...plant,
    sealId: results[3].id,
    level,
    agent: await plant.connect(rights),
    person: await plant.person(),
    newPerson: plant.person,
  };
}

const WITHDRAW = ["adjust_stock", { itemId: "Belt", delta: -2 }];
const REPRICE = ["update_piece", { pieceId: "Belt", prix: 3 }];

describe("a proposal", () => {
  test("tells the agent that nothing was written, and then who decided what", async () => {
    const { agent, person, call, audit, connect } = await workshop({
      approval: "always",
      scopes: ["tool:update_piece"],
    });
    const { code, message, form } = await agent.attempt(...REPRICE);
    const id = await held(agent, REPRICE[0], { prix: 3, pieceId: "Belt" });
    const url = `http://localhost/#/proposals/${id}`;
    expect([code, form]).toEqual(["APPROVAL_REQUIRED", "result"]);
    expect(message).toMatch(/^approval_required: Nothing was written.*to a person/);
    expect(message).toContain(`${url} `);
    expect(await agent.toolNames()).toEqual(["get_proposal", "update_piece"]);
    const summary = expect.objectContaining({ updated: 1, machinesAffected: 1 });
    const state = () => agent.call("get_proposal", { proposalId: id });
    expect(await state()).toEqual({
      id,
      status: "pending",
      summary,
      changeId: null,
      decidedBy: null,
      comment: null,
      url,
    });
    expect(await (await connect()).refusal("get_proposal", { proposalId: id })).toMatch(/^NOT_FOUND/);

    const { changeId } = await person.approve(id);
    expect(await state()).toMatchObject({ status: "applied", changeId, decidedBy: person.name });
    const approved = { changeId, actor: "agent", approvedBy: person.name };
    expect((await call("get_entity_history", { entityId: "Belt" })).items[0]).toMatchObject(approved);
    expect((await call("get_activity_log", { groupBy: "change" })).items[0]).toMatchObject(approved);
    expect((await audit()).filter((entry) => entry.changeId === changeId)).toMatchObject([
      { toolName: "proposal:approve", profileId: person.id, target: id },
    ]);
    expect((await audit({ tool: "update_piece" }))[0]).toMatchObject({ errorCode: "APPROVAL_REQUIRED", target: id });
  });

  test("shows its whole diff, deletions first, apart from the agent's words", async () => {
    const { agent, person, sealId } = await workshop();
    const description = `${"long ".repeat(3000)}end`;
    const fields = Array.from({ length: 70 }, (_, index) => ({
      name: `Field ${index}`,
      value: description.slice(-900),
    }));
    const steps = [
      ["create_piece", { name: "New" }],
      ["update_piece", { pieceId: "Belt", description }],
      ["upsert_custom_field_values", { entityId: "Belt", fields }],
      [
        "log_intervention",
        { machineId: "Press", text: "Torn", itemId: "Belt", parts: [{ itemId: "Belt", quantity: 1 }] },
      ],
      ["delete_piece", { pieceId: sealId }],
    ].map(([tool, args]) => ({ tool, arguments: args }));
    const id = await held(agent, "apply_changes", { steps, reason: "Only a typo" });
    const pages = [await person.show(id, "?limit=3"), await person.show(id, "?limit=3&page=2")];
    expect(pages[0]).toMatchObject({
      reason: "Only a typo",
      risks: ["deletes", "always"],
      summary: { created: 1, updated: 2, deleted: 1 },
      machines: [{ name: "Press", site: "North" }],
      total: 5,
    });
    const items = pages.flatMap((page) => page.items);
    expect(items.map(({ action, entityName, continued }) => [action, entityName, continued])).toEqual([
      ["delete", "Seal", false],
      ["update", "Belt", false],
      ["update", "Belt", true],
      ["update", "Press", false],
      ["create", "New", false],
    ]);
    const lines = items.flatMap(({ diff }) => diff);
    const afterOf = (field) => lines.filter((line) => line.field === field).map(({ after }) => after);
    expect(afterOf("description")).toEqual([description]);
    expect(afterOf("customField")).toEqual(fields.map(({ value }) => value.trim()));
    expect(afterOf("movement")).toMatchObject([{ delta: -1, machine: "Press [North]" }]);
    expect(afterOf("intervention")).toMatchObject([{ item: "Belt" }]);
    expect(JSON.stringify(items)).not.toContain("Only a typo");
  });

  test("tells namesakes apart, and shows what a moved row leaves behind", async () => {
    const { agent, person, call } = await workshop();
    const linesOf = async (...write) => {
      const { items } = await person.show(await held(agent, ...write));
      return items.flatMap(({ entityName, diff }) => diff.map((line) => ({ entityName, ...line })));
    };
    const { links } = await call("add_machine_links", {
      machineId: "Press",
      links: [{ entityId: (await call("create_piece", { name: "Relay", reference: "R1" })).id }],
    });
    await call("create_piece", { name: "Relay", reference: "R2" });
    const swap = ["replace_record", { recordId: "R1", replacementId: "R2" }];
    expect(await linesOf(...swap)).toMatchObject([{ before: { item: "Relay [R1]" }, after: { item: "Relay [R2]" } }]);
    const nameplate = { entityId: links[0].linkId, fields: [{ name: "Serial", value: "7" }] };
    expect(await linesOf("upsert_custom_field_values", nameplate)).toMatchObject([{ of: "Relay [R1]: Serial" }]);
    await call(...swap);
    const [{ before, after }] = (await call("get_entity_history", { entityId: "Press" })).items[0].diff;
    expect(before.item).not.toBe(after.item);

    await call("create_machine", { name: "Lathe", siteId: "North" });
    const { id: interventionId } = await call("log_intervention", {
      machineId: "Press",
      text: "Long stop",
      otherCost: 5000,
    });
    expect(
      await linesOf("update_intervention", { interventionId, machineId: "Lathe", text: "Nothing", otherCost: null }),
    ).toMatchObject([
      { entityName: "Press", before: { text: "Long stop", otherCost: "5000.00" }, after: null },
      { entityName: "Lathe", before: null, after: { text: "Nothing" } },
    ]);
  });

  test("warns of the rows that an import leaves out, and of what a merge drops", async () => {
    const { agent, person, call } = await workshop();
    const csv = "name,prix\nNut,1\nBolt,abc\nPin,xyz";
    const proposalId = await held(agent, "import_table", { as: "pieces", csv, skipInvalid: true });
    expect((await person.show(proposalId)).warnings).toEqual([
      expect.stringMatching(/left out: 2.*row 3.*abc.*row 4.*xyz/),
    ]);
    expect((await agent.call("get_proposal", { proposalId })).warnings).toHaveLength(1);
    await call("update_piece", { pieceId: "Seal", prix: 300 });
    const steps = [{ tool: "merge_records", arguments: { keepId: "Belt", mergeIds: ["Seal"] } }];
    expect(await person.show(await held(agent, "apply_changes", { steps }))).toMatchObject({
      warnings: ['The merge of "Seal" keeps "2.00" as prix, and drops "300.00".'],
      cautions: [{ code: "MERGE_DROPS", item: "Seal", field: "prix", kept: "2.00", lost: "300.00" }],
    });
  });

  test("is stale once the unit of its numbers has changed, and not over a unit that was changed back", async () => {
    const { agent, person, call, level } = await workshop();
    await call("update_piece", { pieceId: "Belt", unit: "m" });
    const first = await held(agent, ...WITHDRAW);
    const second = await held(agent, "adjust_stock", { itemId: "Belt", delta: -3 });
    await call("update_piece", { pieceId: "Belt", unit: "roll" });
    await person.approve(first);
    expect(await person.show(first)).toMatchObject({
      status: "stale",
      comment: expect.stringMatching(/unit of "Belt"/),
    });
    await call("update_piece", { pieceId: "Belt", unit: "m" });
    await person.approve(second);
    expect(await level()).toBe(7);
  });

  test.each([
    [
      "log_intervention",
      { machineId: "Press", text: "Cut", parts: [{ itemId: "Seal", quantity: 2, fromStock: false }] },
    ],
    ["replace_record", { recordId: "Belt", replacementId: "Seal" }],
  ])("of %s is stale too once the unit of the part that it uses is replaced", async (...write) => {
    const { agent, person, call } = await workshop();
    await call("update_items", { where: { ids: ["Belt", "Seal"] }, set: { unit: "m" } });
    const id = await held(agent, ...write);
    await call("update_piece", { pieceId: "Seal", unit: "roll" });
    await person.approve(id);
    expect((await person.show(id)).comment).toMatch(/unit of "Seal"/);
  });

  test("says which movement an undo takes back", async () => {
    const { agent, person, call } = await workshop();
    const { changeId } = await call(...WITHDRAW);
    const { items } = await person.show(await held(agent, "undo_change", { changeIds: [changeId] }));
    const withdrawal = { kind: "withdrawal", delta: -2 };
    expect(items[0].diff).toContainEqual({
      field: "movement",
      of: "North",
      before: { ...withdrawal, isUndone: false },
      after: { ...withdrawal, isUndone: true },
    });
  });

  test("is not replayed once it has been undone", async () => {
    const { agent, person, call, sealId } = await workshop();
    const deletion = ["delete_piece", { pieceId: sealId }];
    const proposalId = await held(agent, ...deletion);
    const { changeId: undoneBy } = await call("undo_change", {
      changeIds: [(await person.approve(proposalId)).changeId],
    });
    expect(await agent.call("get_proposal", { proposalId })).toMatchObject({ status: "applied", undoneBy });
    const again = await held(agent, ...deletion);
    expect([again === proposalId, await held(agent, ...deletion)]).toEqual([false, again]);
  });

  test("names its change in the audit when it is approved again, in case a kill took the first entry", async () => {
    const { agent, person } = await workshop();
    const id = await held(agent, ...WITHDRAW);
    const { changeId } = await person.approve(id);
    expect(await person.approve(id)).toMatchObject({ code: "CONFLICT", changeId });
    const entries = await server.app.store.calls.read((db) =>
      db.selectFrom("audit").select("status").where("changeId", "=", changeId).orderBy("position").execute(),
    );
    expect(entries).toEqual([{ status: "success" }, { status: "refused" }]);
  });

  test("is applied once, and the same call gets that reply for a day", async () => {
    const { agent, person, level } = await workshop();
    const ids = await Promise.all([1, 2, 3].map(() => held(agent, ...WITHDRAW)));
    expect(new Set(ids).size).toBe(1);
    const [id] = ids;
    expect(await person.approve(id, "0".repeat(64))).toMatchObject({ http: 409, code: "CONFLICT" });
    const replies = await Promise.all([person.approve(id), person.approve(id), person.approve(id)]);
    expect(replies.map(({ http }) => http).sort()).toEqual([200, 409, 409]);
    expect(await person.reject(id)).toMatchObject({ code: "CONFLICT", status: "applied" });
    later(23);
    expect(await agent.call(...WITHDRAW)).toMatchObject({
      replayed: true,
      notice: expect.stringContaining("Nothing more"),
    });
    expect(await level()).toBe(8);
    later(2);
    expect(await held(agent, ...WITHDRAW)).not.toBe(id);
  });

  test("still holds the same call once its caller is no longer held", async () => {
    const { agent, tenantId } = await workshop();
    const id = await held(agent, ...WITHDRAW);
    await editToken(server.access, tenantId, agent.own.id, { approval: "never" });
    expect(await held(agent, ...WITHDRAW)).toBe(id);
    expect((await agent.call(...REPRICE)).prix).toBe("3.00");
  });

  test("that is rejected gives its comment to the same call, and one that nobody decides expires", async () => {
    const { agent, person, dump, newPerson } = await workshop();
    const before = await dump();
    const [rejected, ignored] = [await held(agent, ...WITHDRAW), await held(agent, ...REPRICE)];
    expect(await person.reject(rejected, "Wrong belt")).toMatchObject({ status: "rejected", comment: "Wrong belt" });
    expect(await agent.refusal(...WITHDRAW)).toMatch(/^CONFLICT.*rejected.*Wrong belt/);
    expect(await person.approve(rejected)).toMatchObject({ code: "CONFLICT", status: "rejected" });
    later(7 * 24 + 1);
    const again = await newPerson();
    expect((await agent.call("get_proposal", { proposalId: ignored })).status).toBe("expired");
    expect(await again.approve(ignored)).toMatchObject({ code: "CONFLICT", status: "expired" });
    expect(await again.send("GET", "/session/status")).toMatchObject({ pendingProposals: 0 });
    expect((await again.send("GET", "/proposals?status=expired")).items).toMatchObject([{ id: ignored }]);
    expect(await held(agent, ...REPRICE)).not.toBe(ignored);
    expect(await dump()).toEqual(before);
  });

  test("keeps its file, which makes it the same call or another", async () => {
    const { agent, person, rowsOf } = await workshop();
    const rest = restAs(server.fetch, bearer(agent.own));
    const content = "Tighten to 40 Nm. ".repeat(70_000);
    const upload = async (text) =>
      (await rest.send("POST", "/documents", formOf("Note.bin", text, { entityId: "Press" }))).proposalId;
    const download = (path) => server.fetch(`/api${path}/content`, { headers: person.headers });
    const [id, same, other] = [await upload(content), await upload(content), await upload(`${content}!`)];
    expect([same === id, other === id]).toEqual([true, false]);
    expect(await (await download(`/proposals/${id}`)).text()).toBe(content);
    await Promise.all([person.approve(id), person.reject(other)]);
    const documents = await rowsOf("documents");
    expect(documents).toHaveLength(1);
    expect(await (await download(`/documents/${documents[0].id}`)).text()).toBe(content);
    expect(await rowsOf("proposalChunks")).toEqual([]);
    expect((await download(`/proposals/${id}`)).status).toBe(409);
  });

  test("dates a job by when it was asked, however late it is approved", async () => {
    const { agent, person, call } = await workshop();
    const job = (text, more) => ({ machineId: "Press", text, parts: [{ itemId: "Belt", quantity: 1 }], ...more });
    const asked = Date.now();
    const ids = [
      await held(agent, "log_intervention", job("Now")),
      await held(agent, "apply_changes", {
        steps: [{ tool: "log_intervention", arguments: job("Earlier", { at: "3h", parts: [] }) }],
      }),
    ];
    later(10);
    for (const id of ids) expect(await person.approve(id)).toMatchObject({ status: "applied" });
    const { items } = await call("list_interventions");
    expect(items.map(({ at }) => Math.round(Math.abs(asked - Date.parse(at)) / HOUR))).toEqual([0, 3]);
  });

  test("of a job leaves standing a count that was made while it waited", async () => {
    const { agent, person, call, level } = await workshop();
    const id = await held(agent, "log_intervention", {
      machineId: "Press",
      text: "Torn",
      parts: [{ itemId: "Belt", quantity: 2 }],
    });
    later(1);
    await call("adjust_stock", { itemId: "Belt", count: 8 });
    expect([(await person.approve(id)).status, await level()]).toEqual(["applied", 8]);
    const [{ id: interventionId }] = (await call("list_interventions")).items;
    await call("update_intervention", { interventionId, parts: [] });
    expect(await level()).toBe(8);
  });

  test("is one of at most 100 pending for its caller", async () => {
    const { agent, person } = await workshop();
    const propose = (index) => held(agent, "create_product", { name: `Oil ${index}` });
    const ids = await Promise.all(Array.from({ length: 100 }, (_, index) => propose(index)));
    expect(await agent.refusal(...REPRICE)).toMatch(/^CONFLICT.*100 proposals pending/);
    expect(await propose(0)).toBe(ids[0]);
    await person.reject(ids[0]);
    await held(agent, ...REPRICE);
    expect(await person.send("GET", "/session/status")).toMatchObject({ pendingProposals: 100 });
  });
});

describe("what happens in between", () => {
  const COUNT = ["adjust_stock", { itemId: "Belt", count: 4 }];
  const RECEIVE = ["adjust_stock", { itemId: "Seal", siteId: "North", delta: 1 }];
  const IMPORT = ["import_table", { as: "pieces", csv: "name\nNut" }];
  const link = (entityId) => ["add_machine_links", { machineId: "Press", links: [{ entityId }] }];
  const onOrder = (amount) => ["adjust_stock", { itemId: "Belt", onOrder: amount }];
  const rename = (pieceId, name) => ["update_piece", { pieceId, name }];
  const onAll = ["update_items", { where: { type: "piece" }, set: { unit: "m" } }];

  test.each([
    ["the same field changes", REPRICE, [["update_piece", { pieceId: "Belt", prix: 9 }]], "stale"],
    [
      "its name passes to another record",
      REPRICE,
      [rename("Belt", "Old"), ["create_piece", { name: "Belt", prix: 2 }]],
      "stale",
    ],
    ["its record is no longer found", REPRICE, [rename("Belt", "Strap")], "stale"],
    ["one more record matches", onAll, [["create_piece", { name: "Third" }]], "stale"],
    ["the level under a count moves", COUNT, [WITHDRAW], "stale"],
    ["what is on order is set otherwise", onOrder(5), [onOrder(500)], "stale"],
    ["the stock runs out", WITHDRAW, [["adjust_stock", { itemId: "Belt", count: 1 }]], "stale"],
    ["the same import is made", IMPORT, [IMPORT], "stale"],
    ["another field changes", REPRICE, [["update_piece", { pieceId: "Belt", unit: "m" }]], "applied"],
    ["the machine gains another link", link("Seal"), [link("Belt")], "applied"],
    [
      "the meter is read",
      ["set_routine", { machineId: "Press", name: "Oil", everyMeter: 100 }],
      [["update_machine", { machineId: "Press", meter: 40 }]],
      "applied",
    ],
    ["the level under a withdrawal moves", WITHDRAW, [WITHDRAW], "applied"],
    ["the level that a receipt would open is opened", RECEIVE, [RECEIVE], "applied"],
  ])("%s", async (_, proposed, meanwhile, status) => {
    const { agent, person, call, dump } = await workshop();
    const id = await held(agent, ...proposed);
    for (const other of meanwhile) await call(...other);
    const before = await dump();
    expect(await person.approve(id)).toMatchObject({ status, http: status === "stale" ? 409 : 200 });
    expect((await agent.call("get_proposal", { proposalId: id })).status).toBe(status);
    if (status === "stale") expect(await dump()).toEqual(before);
  });

  test("a record to delete that has gained a comment makes it stale, and the same call is a new proposal", async () => {
    const { agent, person, call, sealId } = await workshop();
    const id = await held(agent, "delete_piece", { pieceId: sealId });
    await call("create_comment", { entityId: sealId, content: "Keep it" });
    expect(await person.approve(id)).toMatchObject({
      status: "stale",
      message: expect.stringMatching(/delete piece "Seal".*comment "Keep it"/),
    });
    expect(await held(agent, "delete_piece", { pieceId: sealId })).not.toBe(id);
  });

  test("a caller that is revoked makes it stale, and does not sign the person out", async () => {
    const { agent, person, tenantId, level } = await workshop();
    const id = await held(agent, ...WITHDRAW);
    await revokeToken(server.access, tenantId, agent.own.id);
    expect(await person.approve(id)).toMatchObject({
      http: 409,
      status: "stale",
      message: expect.stringContaining("revoked"),
    });
    expect(await level()).toBe(10);
  });

  test("a person who loses their rights while it runs leaves it pending", async () => {
    const { agent, person, tenantId, level } = await workshop();
    const id = await held(agent, ...WITHDRAW);
    const { projections } = server.app.inventory;
    projections.push(() => editProfile(server.access, tenantId, person.id, { role: "viewer" }));
    const reply = await person.approve(id).finally(() => projections.pop());
    expect(reply).toMatchObject({ code: "FORBIDDEN_ROLE" });
    expect([(await person.show(id)).status, await level()]).toEqual(["pending", 10]);
  });
});

test("any write that is approved at once is applied: none goes stale by itself, or shows a record with no line", async () => {
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(randomWrites(50), async (steps) => {
      const plant = await server.newPlant();
      const [callFor, person] = [await writerOn(plant), await plant.person()];
      for (const step of steps) {
        const [tool, args] = await callFor(step);
        // A token for each, since the same call again would be replayed.
        const agent = restAs(server.fetch, bearer(await plant.token({ approval: "always" })));
        const { proposalId } = await agent.tool(tool, args);
        if (!proposalId) continue;
        const { items, digest } = await person.show(proposalId, "?limit=100");
        expect(
          items.filter(({ diff }) => diff.length === 0),
          `${tool} ${JSON.stringify(args)}`,
        ).toEqual([]);
        const { status, message } = await person.approve(proposalId, digest);
        expect(status, `${tool} ${JSON.stringify(args)}: ${message}`).toBe("applied");
        applied++;
      }
      expect(brokenRules(await stateOf(plant))).toEqual([]);
    }),
    { numRuns: 3, endOnFailure: true },
  );
  expect(applied).toBeGreaterThan(50);
});
