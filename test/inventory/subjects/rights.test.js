import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hostTool } from "../../../dist/core/host-tool.js";
import { bearer, overHttp } from "../../support/clients.js";
import { held } from "../../support/holding.js";
import { openServer } from "../../support/plant.js";
import { run, runJson } from "../../support/program.js";
import { randomWrites, stateOf, writerOn } from "../../support/random-writes.js";

const tools = [hostTool({ name: "host_write", description: "A host's own.", effect: "write", execute: () => ({}) })];
const server = await openServer({ tools });

/** North has a store and two lines, and South is another plant. */
async function twoPlants() {
  const plant = await server.newPlant();
  const calls = [
    ["create_site", { name: "North" }],
    ["create_site", { name: "South" }],
    ["create_site", { name: "Line 1", parentId: "North" }],
    ["create_site", { name: "Line 2", parentId: "North" }],
    ...[
      ["Filler", "Line 1"],
      ["Capper", "Line 2"],
      ["Press", "South"],
    ].map(([name, siteId]) => ["create_machine", { name, siteId }]),
    ["create_piece", { name: "Belt", prix: 2 }],
    ...["North", "South"].map((siteId) => ["adjust_stock", { itemId: "Belt", siteId, delta: 10 }]),
  ];
  await plant.call("apply_changes", { steps: calls.map(([tool, args]) => ({ tool, arguments: args })) });
  const admin = await plant.person();
  async function agent(role, ...sites) {
    const scopes = sites.length > 0 ? sites.map((site) => `site:${site}`) : undefined;
    const own = await admin.send("POST", "/admin/tokens", { name: role, role, scopes, rate: 100_000 });
    return { own, ...(await overHttp("http://localhost/mcp", bearer(own), { fetch: server.fetch })) };
  }
  const levels = async () =>
    Object.fromEntries((await plant.call("list_stock")).items.map(({ site, quantity }) => [site.name, quantity]));
  async function expectRefused(who, code, calls) {
    const before = await plant.dump();
    for (const call of calls)
      expect(await who.attempt(...call), JSON.stringify(call)).toMatchObject({ form: "result", code });
    expect(await plant.dump()).toEqual(before);
  }
  return { ...plant, admin, agent, levels, expectRefused };
}

const job = (machineId, more) => [
  "log_intervention",
  { machineId, text: "Belt torn", parts: [{ itemId: "Belt", quantity: 2, ...more }] },
];
const stock = (args) => ["adjust_stock", { itemId: "Belt", ...args }];
const undoing = ({ changeId }) => ["undo_change", { changeIds: [changeId] }];
const batch = (...calls) => ["apply_changes", { steps: calls.map(([tool, args]) => ({ tool, arguments: args })) }];

describe("a technician", () => {
  test("does a technician's work, and takes it back", async () => {
    const { agent, call, levels } = await twoPlants();
    const technician = await agent("technicien");
    await call("set_routine", { machineId: "Filler", name: "Grease", everyMeter: 500 });
    const comment = await call("create_comment", { entityId: "Belt", content: "Worn" });
    const logged = await technician.call(...job("Filler"));
    const done = [
      logged,
      await technician.call("update_intervention", {
        interventionId: logged.id,
        parts: [{ itemId: "Belt", quantity: 1 }],
      }),
      await technician.call(
        ...batch(stock({ siteId: "South", count: 7 }), ["update_machine", { machineId: "Filler", meter: 120 }]),
      ),
      await technician.call("resolve_comment", { commentId: comment.id }),
      await technician.call("add_document", { entityId: "Filler", name: "tip.md", text: "Slacken it first." }),
    ];
    expect(await levels()).toEqual({ North: 9, South: 7 });
    await technician.call("undo_change", { changeIds: done.map(({ changeId }) => changeId) });
    expect(await levels()).toEqual({ North: 10, South: 10 });
  });

  test("changes neither a machine nor what someone else did, whatever name that bears", async () => {
    const { agent, call, expectRefused } = await twoPlants();
    const [technician, colleague] = [await agent("technicien"), await agent("technicien")];
    const theirs = await colleague.call(...job("Filler"));
    await call("create_constructeur", { name: "Maker" });
    const calls = [
      ["update_machine", { machineId: "Filler", meter: 5, name: "Mine" }],
      ["update_machine", { machineId: "Filler", constructeurs: ["Maker"] }],
      ["update_intervention", { interventionId: theirs.id, downtimeMinutes: 5 }],
    ];
    const byActor = ["undo_change", { actor: colleague.own.id, since: "1h" }];
    await expectRefused(technician, "FORBIDDEN_ROLE", [
      ...calls,
      ...calls.map((one) => batch(one)),
      undoing(theirs),
      byActor,
      ["host_write", {}],
    ]);
    expect(await technician.refusal(...calls[0])).toContain(
      'ROLE_GESTIONNAIRE required to change more than the meter of machine "Filler"',
    );
  });

  test("keeps their own intervention once a manager has corrected or moved it", async () => {
    const { agent, call } = await twoPlants();
    const technician = await agent("technicien");
    const { id: interventionId } = await technician.call(...job("Filler"));
    await call("update_intervention", { interventionId, machineId: "Capper", by: "Someone" });
    expect(await technician.call("update_intervention", { interventionId, text: "Mended" })).toMatchObject({
      text: "Mended",
    });
  });
});

describe("a site scope", () => {
  test("is stored by id, keeps the other scopes, follows a rename and grants nothing once its site is deleted", async () => {
    const { agent, admin, call, expectRefused } = await twoPlants();
    const { id } = await call("create_site", { name: "Annex" });
    const confined = await agent("gestionnaire", "annex");
    expect(confined.own.scopes).toEqual(["tool:*", "project:*", `site:${id}`]);
    expect(await admin.send("POST", "/admin/tokens", { name: "x", scopes: ["site:Anex"] })).toMatchObject({
      code: "NOT_FOUND",
    });
    await confined.call("update_site", { siteId: id, name: "Shed" });
    const sitesListed = async () =>
      (await admin.send("GET", "/admin/tokens")).items.find((token) => token.id === confined.own.id).sites;
    expect(await sitesListed()).toEqual([{ id, path: "Shed" }]);
    expect((await confined.call("list_machines")).total).toBe(3);

    const deletion = await call("delete_site", { siteId: id });
    expect(await sitesListed()).toEqual([{ id, path: null }]);
    await expectRefused(confined, "FORBIDDEN_SITE", [undoing(deletion), job("Filler")]);
    expect(await admin.send("POST", "/admin/tokens", { name: "x", scopes: [`site:${id}`] })).toMatchObject({
      http: 201,
    });
    await call("create_site", { name: "Shed" });
    await expectRefused(confined, "FORBIDDEN_SITE", [["create_machine", { name: "New", siteId: "Shed" }]]);
  });

  test("covers the sites beneath, and nothing comes in or goes out", async () => {
    const { agent, call, expectRefused } = await twoPlants();
    const north = await agent("gestionnaire", "North");
    await north.call(
      ...batch(
        ["create_site", { name: "Cell", parentId: "Line 1" }],
        ["update_machine", { machineId: "Capper", siteId: "Cell" }],
      ),
    );
    const moveSouthIn = ["update_site", { siteId: "South", parentId: "North" }];
    await expectRefused(north, "FORBIDDEN_SITE", [
      ["update_machine", { machineId: "Filler", siteId: "South" }],
      ["update_machine", { machineId: "Press", siteId: "North" }],
      ["update_site", { siteId: "Line 1", parentId: "South" }],
      ["update_site", { siteId: "North", parentId: "South" }],
      ["create_site", { name: "East" }],
      batch(moveSouthIn, job("Press")),
      batch(moveSouthIn, job("Press"), ["update_site", { siteId: "South", parentId: null }]),
      ["apply_changes", { ...batch(job("Press"))[1], dryRun: true }],
      undoing(await call(...job("Press"))),
      ["import_table", { as: "machines", csv: "name,site\nMixer,North\nOven,South" }],
      ["host_write", {}],
    ]);
    expect(await north.refusal(...job("Press"))).toMatch(
      /permission_denied.*confined to "North".*machine "Press".* at "South"/,
    );
    await north.call("import_table", { as: "machines", csv: "name,site\nMixer,North" });
    await (await agent("gestionnaire", "Line 1", "South")).call(...batch(job("Press"), job("Filler")));
  });

  test("lets its caller comment anywhere, send stock away, and use the store that its machine draws from", async () => {
    const { agent, call, levels, expectRefused } = await twoPlants();
    const technician = await agent("technicien", "North / Line 1");
    await technician.call(...undoing(await technician.call("create_comment", { entityId: "Belt", content: "Worn" })));
    const logged = await technician.call(...job("Filler"));
    await technician.call(...stock({ machineId: "Filler", delta: -1 }));
    const corrected = await technician.call("update_intervention", {
      interventionId: logged.id,
      parts: [{ itemId: "Belt", quantity: 1 }],
    });
    expect(await levels()).toEqual({ North: 8, South: 10 });
    await expectRefused(technician, "FORBIDDEN_SITE", [
      job("Capper"),
      job("Filler", { siteId: "South" }),
      stock({ siteId: "North", delta: -1 }),
      stock({ machineId: "Capper", delta: -1 }),
      stock({ machineId: "Filler", delta: 5 }),
      stock({ machineId: "Filler", count: 0 }),
      stock({ machineId: "Filler", delta: -1, minimum: 0 }),
      stock({ machineId: "Filler", delta: -1, onOrder: 9 }),
      stock({ machineId: "Filler", delta: 1, toSiteId: "Line 1" }),
    ]);
    // The store's later count stands, by rows that are written there too.
    await call(...stock({ siteId: "North", count: 6 }));
    await technician.call("undo_change", { changeIds: [corrected.changeId, logged.changeId] });
    expect(await levels()).toEqual({ North: 6, South: 10 });

    const storekeeper = await agent("gestionnaire", "North");
    const send = stock({ siteId: "North", toSiteId: "South", delta: 4 });
    await storekeeper.call(...undoing(await storekeeper.call(...send)));
    await expectRefused(storekeeper, "FORBIDDEN_SITE", [
      stock({ siteId: "South", toSiteId: "North", delta: 1 }),
      undoing(await call(...send)),
    ]);
    expect(await levels()).toEqual({ North: 2, South: 14 });
  });

  test("keeps an admin from administering, and a person from deciding on what they could not write", async () => {
    const { call, connect, person, admin } = await twoPlants();
    const { id: northId } = await call("get_site", { siteId: "North" });
    const [confined, technician] = [
      await person({ scopes: [`site:${northId}`] }),
      await person({ role: "technicien" }),
    ];
    for (const request of [
      ["GET", "/admin/audit"],
      ["POST", "/admin/freeze"],
      ["PATCH", `/admin/profiles/${confined.id}`, { scopes: ["tool:*"] }],
    ])
      expect(await confined.send(...request)).toMatchObject({ http: 403, code: "FORBIDDEN_SITE" });
    expect(await admin.send("PATCH", `/admin/profiles/${admin.id}`, { scopes: ["site:North"] })).toMatchObject({
      code: "CONFLICT",
    });

    const agent = await connect({ approval: "always" });
    const [here, there] = [await held(agent, ...job("Filler")), await held(agent, ...job("Press"))];
    const renaming = await held(agent, "update_machine", { machineId: "Capper", name: "Sealer" });
    expect([await confined.approve(there), await confined.reject(there)]).toMatchObject(
      Array(2).fill({ code: "FORBIDDEN_SITE" }),
    );
    expect(await confined.show(there)).toMatchObject({ status: "pending", mayApprove: false });
    expect(await technician.approve(renaming)).toMatchObject({ code: "FORBIDDEN_ROLE" });
    expect([await confined.approve(here), await technician.approve(there)]).toMatchObject(
      Array(2).fill({ status: "applied" }),
    );
    await call("update_machine", { machineId: "Capper", siteId: "South" });
    expect(await confined.approve(renaming)).toMatchObject({ code: "FORBIDDEN_SITE" });
    expect(await admin.approve(renaming)).toMatchObject({ status: "applied" });
  });

  test("lets a job be corrected in the store that it drew from, once a nearer one has opened", async () => {
    const { agent, call, levels, expectRefused } = await twoPlants();
    const technician = await agent("technicien", "Line 1");
    const { id: interventionId } = await technician.call(...job("Filler"));
    await call(...stock({ siteId: "North", toSiteId: "Line 1", delta: 1 }));
    await technician.call("update_intervention", { interventionId, parts: [{ itemId: "Belt", quantity: 3 }] });
    expect(await levels()).toEqual({ North: 6, "Line 1": 1, South: 10 });
    await expectRefused(technician, "FORBIDDEN_SITE", [job("Filler", { siteId: "North" })]);
    expect(await technician.refusal(...stock({ siteId: "North", delta: 1 }))).toMatch(
      /the stock of piece "Belt".*correct the job/,
    );
  });

  test("given alone to a profile gives it no other tool, and taking it away is told", async () => {
    const { person, admin } = await twoPlants();
    const { id } = await person({ role: "technicien", scopes: ["tool:log_intervention"] });
    const edit = (scopes) => admin.send("PATCH", `/admin/profiles/${id}`, { scopes });
    expect((await edit(["site:North"])).scopes).toEqual(["tool:log_intervention", expect.stringMatching(/^site:/)]);
    expect((await edit(["tool:*"])).warnings).toEqual([expect.stringContaining("at every site")]);
  });

  test("is not passed by changes that cancel out, nor by reading a stored file another way", async () => {
    const plant = await twoPlants();
    const { agent, call, upload, rowsOf, expectRefused } = plant;
    const north = await agent("gestionnaire", "North");
    const renames = [
      ["update_machine", { machineId: "Press", name: "Other" }],
      ["update_machine", { machineId: "Other", name: "Press" }],
    ];
    const changeIds = [(await call(...renames[0])).changeId, (await call(...renames[1])).changeId];
    await expectRefused(north, "FORBIDDEN_SITE", [batch(...renames), ["undo_change", { changeIds }]]);
    const { version } = await call("get_machine", { machineId: "Press" });
    await (await plant.connect({ approval: "always" })).call(
      ...batch(...renames, ["create_comment", { entityId: "Belt", content: "Worn" }]),
    );
    expect(await call("get_machine", { machineId: "Press" })).toMatchObject({ version });

    const send = (entityId, who, encoding) => upload(entityId, "m.txt", "5 µm", who && bearer(who), { encoding });
    await send("Press", undefined, "utf-8");
    for (const who of [north.own, await plant.token({ approval: "risky" })])
      expect((await send("Filler", who, "windows-1251")).body).toMatchObject({ code: "FORBIDDEN_ROLE" });
    expect((await send("Filler", north.own, "utf-8")).status).toBe(201);
    expect(await rowsOf("blobPages")).toMatchObject([{ text: "5 µm" }]);
  });

  test("is given by name on the command line, which says when it is taken away", async () => {
    const { tenantId } = await twoPlants();
    const inPlant = (...args) => [...args, "--tenant", tenantId];
    const add = inPlant(
      "profile",
      "add",
      "sam",
      "--role",
      "technicien",
      "--toolset",
      "edit",
      "--scope",
      "site:North / Line 1",
    );
    const { role, scopes } = await runJson(server.place, add);
    expect([role, scopes.slice(-2)]).toEqual(["ROLE_TECHNICIEN", ["project:*", expect.stringMatching(/^site:sit_/)]]);
    expect((await run(server.place, inPlant("profile", "list"))).stdout).toContain("North / Line 1");
    expect((await run(server.place, inPlant("profile", "set", "sam", "--toolset", "browse"))).stderr).toContain(
      "at every site",
    );
  });

  test("holds for any write: what is elsewhere or shared stays as it was, but for comments and stock that is sent", async () => {
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(randomWrites(40), async (steps) => {
        const plant = await server.newPlant();
        const callFor = await writerOn(plant);
        const { id: ownId } = await plant.call("get_site", { siteId: "Base" });
        const confined = await plant.connect({ scopes: [`site:${ownId}`] });
        function elsewhere({ entities, comments, stock: levels, ...owned }) {
          const recordOf = (id) => entities.find((entity) => entity.id === id);
          const isOwn = (record) =>
            Boolean(record) && (record.id === ownId || isOwn(recordOf(record.siteId ?? record.parentId)));
          const settings = levels.filter(({ siteId, bin, minimum }) => !isOwn(recordOf(siteId)) && (bin || minimum));
          const rows = Object.values(owned)
            .flat()
            .filter(({ ownerId }) => !isOwn(recordOf(ownerId)));
          const others = [
            ...entities.filter((entity) => !isOwn(entity)),
            ...rows,
            ...settings.map(({ id, bin, minimum }) => ({ id, bin, minimum })),
          ];
          return others.sort((a, b) => a.id.localeCompare(b.id));
        }
        for (const step of steps) {
          const before = await stateOf(plant);
          const call = await callFor(step, before);
          const { code = "done" } = await confined.attempt(...call);
          outcomes.add(code);
          expect(elsewhere(await stateOf(plant)), JSON.stringify(call)).toEqual(elsewhere(before));
          if (code === "FORBIDDEN_SITE") await plant.attempt(...call);
        }
      }),
      { numRuns: 3, endOnFailure: true },
    );
    expect([...outcomes].sort()).toEqual(expect.arrayContaining(["done", "FORBIDDEN_SITE"]));
    expect(outcomes).not.toContain("INTERNAL");
  });
});
