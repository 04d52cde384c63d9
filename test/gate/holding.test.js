import { afterEach, describe, expect, test, vi } from "vitest";
import { freeze } from "../../dist/access/freeze.js";
import { editToken } from "../../dist/access/tokens.js";
import { localOperator } from "../../dist/core/caller.js";
import { hostTool } from "../../dist/core/host-tool.js";
import { bearer, signIn } from "../support/clients.js";
import { held, restAs } from "../support/holding.js";
import { browserOn, oauthApplication } from "../support/oauth.js";
import { openServer } from "../support/plant.js";
import { ORIGIN } from "../support/whole-plant.js";

const hosted = [];
const tools = ["read", "write", "delete"].map((effect) =>
  hostTool({
    name: `host_${effect}`,
    description: "A host's own.",
    effect,
    execute: () => ({ ran: hosted.push(effect) }),
  }),
);
const server = await openServer({ tools, http: { publicUrl: ORIGIN } });
const { gate } = server.app;

afterEach(() => vi.useRealTimers());

const byPassword = ({ id, password }) => restAs(server.fetch, signIn(id, password));
const byToken = (token) => restAs(server.fetch, bearer(token));

async function byGrant({ id: profile, password }) {
  const [browser, application] = [browserOn(ORIGIN, server.fetch), oauthApplication(`${ORIGIN}/mcp`, server.fetch)];
  const page = await browser.open(await application.begin());
  await application.finish((await browser.submit(page, { profile, password })).returned);
  return byToken({ token: application.kept.tokens.access_token });
}

const site = (name) => ["create_site", { name }];
const piece = (name) => ["create_piece", { name }];
const batch = (...calls) => ["apply_changes", { steps: calls.map(([tool, args]) => ({ tool, arguments: args })) }];

describe("who decides", () => {
  test("no token, grant or header sign-in does, be it an admin's", async () => {
    const plant = await server.newPlant();
    const admin = await plant.person();
    const id = await held(await plant.connect({ approval: "always" }), ...site("North"));
    const { digest } = await admin.show(id);
    const [token, grant] = [byToken(await plant.token({ role: "admin" })), await byGrant(admin)];
    const refused = { http: 403, code: "FORBIDDEN_ROLE" };
    // Credentials in a header win over a cookie.
    const withBoth = restAs(server.fetch, { ...admin.headers, ...token.headers });
    for (const caller of [token, grant, byPassword(admin), withBoth]) {
      expect([await caller.approve(id, digest), await caller.reject(id)]).toMatchObject([refused, refused]);
      expect(await caller.tool("proposal:approve", { id, digest })).toMatchObject({ code: "NOT_FOUND" });
    }
    for (const caller of [token, grant])
      expect([await caller.show(id), await caller.send("GET", "/proposals")]).toMatchObject([refused, refused]);
    const { cookie } = admin.headers;
    expect(await restAs(server.fetch, { cookie }).approve(id, digest)).toMatchObject(refused);
    expect(await (await (await server.newPlant()).person()).approve(id, digest)).toMatchObject({ code: "NOT_FOUND" });
    expect(await byPassword(admin).show(id)).toMatchObject({ status: "pending", mayApprove: false });
    expect((await plant.call("list_sites")).total).toBe(0);
  });

  test("a person does who could make that write, and one whose scopes do not cover it does not see it", async () => {
    const plant = await server.newPlant();
    const id = await held(await plant.connect({ approval: "always" }), ...batch(site("North"), piece("Belt")));
    const viewer = await plant.person({ role: "viewer" });
    const { digest, ...seen } = await viewer.show(id);
    expect(seen).toMatchObject({ mayApprove: false, mayReject: false });
    expect([await viewer.approve(id), await viewer.reject(id)]).toMatchObject(
      Array(2).fill({ code: "FORBIDDEN_ROLE" }),
    );
    const scopes = ["tool:apply_changes", "tool:create_site"];
    const partial = await plant.person({ scopes });
    expect(await partial.approve(id, digest)).toMatchObject({ code: "FORBIDDEN_TOOL" });
    expect([await partial.show(id), await partial.send("GET", "/proposals")]).toMatchObject([
      { http: 404 },
      { total: 0 },
    ]);
    const able = await plant.person({ role: "gestionnaire", scopes: [...scopes, "tool:create_piece"] });
    expect(await able.approve(id)).toMatchObject({ status: "applied" });
  });

  test("a profile's setting holds its grants and its password, and not its console", async () => {
    const plant = await server.newPlant();
    const [owner, colleague] = [await plant.person({ approval: "always" }), await plant.person()];
    const ofGrant = (await (await byGrant(owner)).tool(...site("By grant"))).proposalId;
    const ofPassword = (await byPassword(owner).tool(...site("By password"))).proposalId;
    expect(await owner.tool(...site("By hand"))).toMatchObject({ http: 200 });
    expect(await owner.approve(ofGrant)).toMatchObject({ status: "applied" });
    expect(await owner.approve(ofPassword)).toMatchObject({
      http: 403,
      message: expect.stringContaining("your password"),
    });
    expect(await colleague.approve(ofPassword)).toMatchObject({ status: "applied" });

    const escapes = [
      ["PATCH", `/admin/profiles/${owner.id}`, { approval: "never" }],
      ["POST", "/admin/tokens", { name: "free", role: "admin" }],
    ];
    for (const request of escapes) expect(await byPassword(owner).send(...request)).toMatchObject({ http: 403 });
    expect(await byPassword(owner).send("GET", "/admin/tokens")).toMatchObject({
      items: [{ approval: "never" }, { kind: "grant", approval: "always" }],
    });
    expect(await owner.send(...escapes[0])).toMatchObject({ approval: "never", maxRecords: 50 });
  });
});

describe("under risky", () => {
  test("what deletes, merges, replaces or undoes another's change is held, in a batch too, and the rest is not", async () => {
    const plant = await server.newPlant();
    const [agent, person] = [await plant.connect({ approval: "risky" }), await plant.person()];
    const { results } = await agent.call(
      ...batch(piece("A"), piece("B"), ["add_document", { entityId: "A", name: "n.txt", text: "x" }]),
    );
    const reprice = async (who, prix) => (await who.call("update_piece", { pieceId: "A", prix })).changeId;
    await agent.call("undo_change", { changeIds: [await reprice(agent, 1)] });
    const risky = [
      [["deletes"], "delete_piece", { pieceId: results[1].id }],
      [["deletes"], "delete_document", { documentId: results[2].id }],
      [["deletes", "merges"], "merge_records", { keepId: "A", mergeIds: ["B"] }],
      [["replaces"], "replace_record", { recordId: "A", replacementId: "B" }],
    ];
    const undoing = [["undoesOthers"], "undo_change", { changeIds: [await reprice(plant, 2)] }];
    for (const [risks, ...call] of [...risky, ...risky.map(([risks, ...call]) => [risks, ...batch(call)]), undoing])
      expect((await person.show(await held(agent, ...call))).risks, call[0]).toEqual(risks);

    const preview = async ([tool, args], who = agent) =>
      (await who.call(tool, { ...args, dryRun: true })).wouldNeedApproval;
    const deletion = batch(risky[0].slice(1));
    expect([await preview(deletion), await preview(batch(piece("C"))), await preview(deletion, plant)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("parallel small calls do not pass the limit, which counts distinct unapproved records for an hour", async () => {
    const plant = await server.newPlant();
    const [agent, person] = [byToken(await plant.token({ approval: "risky", maxRecords: 5 })), await plant.person()];
    await plant.call(...piece("Commented"));
    await agent.tool("create_comment", { entityId: "Commented", content: "Not counted" });
    const replies = await Promise.all(Array.from({ length: 20 }, (_, index) => agent.tool(...piece(`P${index}`))));
    const [written, waiting] = [200, 409].map((status) => replies.filter(({ http }) => http === status));
    expect([written.length, waiting.length, (await plant.call("list_pieces")).total]).toEqual([5, 15, 6]);

    await person.approve(waiting[0].proposalId);
    expect(await agent.tool("update_piece", { pieceId: written[0].id, prix: 1 })).toMatchObject({ http: 200 });
    expect(await agent.tool("create_comment", { entityId: "Commented", content: "Never held" })).toMatchObject({
      http: 200,
    });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_601_000, shouldAdvanceTime: true });
    expect(await agent.tool(...batch(...[..."abcdef"].map(piece)))).toMatchObject({ http: 409 });
    expect(await agent.tool(...batch(...[..."abcde"].map(piece)))).toMatchObject({ http: 200 });
  });

  test("a record that loses a moved row counts too", async () => {
    const plant = await server.newPlant();
    await plant.call(...batch(piece("A"), piece("B"), ["add_document", { entityId: "A", name: "n.txt", text: "x" }]));
    const agent = await plant.connect({ approval: "risky", maxRecords: 1 });
    expect(await agent.refusal("update_document", { documentId: "n.txt", entityId: "B" })).toContain("in an hour (1)");
  });

  test("a token that is given a limit starts with what it has just changed", async () => {
    const plant = await server.newPlant();
    const admin = await plant.person();
    await plant.call(...batch(piece("A"), piece("B")));
    const edit = (body) => admin.send("PATCH", `/admin/tokens/${plant.own.id}`, body);
    for (const wrong of [{}, { approval: "sometimes" }, { maxRecords: -1 }]) expect((await edit(wrong)).http).toBe(400);
    expect(await edit({ approval: "risky", maxRecords: 2 })).toMatchObject({ approval: "risky", maxRecords: 2 });
    await held(plant, ...piece("C"));
  });

  test("a profile's grants share its limit and its rate, which its console does not use", async () => {
    const plant = await server.newPlant();
    const owner = await plant.person({ approval: "risky", maxRecords: 2, rate: 3 });
    const grants = [await byGrant(owner), await byGrant(owner)];
    await owner.tool(...piece("By hand"));
    const codes = [];
    for (const index of [0, 1, 2, 3]) codes.push((await grants[index % 2].tool(...piece(`P${index}`))).code);
    expect(codes).toEqual([undefined, undefined, "APPROVAL_REQUIRED", "RATE_LIMIT"]);
    expect(await plant.audit({ caller: owner.name.toUpperCase(), tool: "create_piece" })).toHaveLength(5);
    expect(await plant.audit({ caller: "person" })).toEqual([]);
    const { undone, warnings, cautions } = await owner.tool("undo_change", {
      actor: owner.id,
      since: "1h",
      dryRun: true,
    });
    expect([undone.length, warnings[0].match(/grt_/g).length]).toEqual([1, 2]);
    expect(cautions).toEqual([{ code: "APPLICATIONS_LEFT", names: [expect.any(String), expect.any(String)] }]);
    await owner.send("PATCH", `/admin/profiles/${owner.id}`, { rate: null });
    expect((await grants[0].tool(...piece("P4"))).code).toBe("APPROVAL_REQUIRED");
  });
});

test("a host's write is refused where it would be held or frozen", async () => {
  const plant = await server.newPlant();
  async function codesUnder(approval) {
    const agent = byToken(await plant.token({ approval }));
    return Promise.all(tools.map(async ({ name }) => (await agent.tool(name)).code ?? "ran"));
  }
  expect(await codesUnder("risky")).toEqual(["ran", "ran", "FORBIDDEN_ROLE"]);
  expect(await codesUnder("always")).toEqual(["ran", "FORBIDDEN_ROLE", "FORBIDDEN_ROLE"]);
  await freeze(server.access, plant.tenantId, "someone");
  expect(await codesUnder("never")).toEqual(["ran", "FROZEN", "FROZEN"]);
  expect(hosted.sort()).toEqual(["read", "read", "read", "write"]);
});

describe("a freeze", () => {
  test("stops one tenant's programs and approvals, and neither its people nor reading", async () => {
    const [plant, other] = [await server.newPlant(), await server.newPlant()];
    const admin = await plant.person();
    const id = await held(await plant.connect({ approval: "always" }), ...site("Held"));
    const grant = await byGrant(admin);
    expect(await byPassword(admin).send("POST", "/admin/freeze")).toMatchObject({ frozen: true, frozenBy: admin.name });
    expect(await admin.send("GET", "/session/status")).toMatchObject({ frozen: true, pendingProposals: 1 });

    expect(await plant.attempt(...site("A"))).toMatchObject({
      form: "result",
      code: "FROZEN",
      message: expect.stringMatching(/^permission_denied/),
    });
    for (const program of [grant, byPassword(admin)]) {
      expect(await program.tool(...site("A"))).toMatchObject({ code: "FROZEN" });
      expect(await program.send("DELETE", "/admin/freeze")).toMatchObject({ code: "FORBIDDEN_ROLE" });
    }
    expect(await admin.approve(id)).toMatchObject({ code: "FROZEN" });
    await plant.call("apply_changes", { ...batch(site("A"))[1], dryRun: true });
    await other.call(...site("A"));
    await admin.tool(...site("By hand"));
    await gate.call({ caller: localOperator(plant.tenantId) }, ...site("By the operator"));
    expect((await plant.call("list_sites")).items.map(({ name }) => name)).toEqual(["By hand", "By the operator"]);

    expect(await admin.send("DELETE", "/admin/freeze")).toMatchObject({ frozen: false });
    expect(await admin.approve(id)).toMatchObject({ status: "applied" });
  });

  test.each([
    ["FROZEN", async ({ admin }) => expect((await admin.send("POST", "/admin/freeze")).frozen).toBe(true)],
    ["CONFLICT", ({ tenantId, own }) => editToken(server.access, tenantId, own.id, { approval: "always" })],
  ])("or a new approval setting waits for no write, and stops the one under way: %s", async (code, stop) => {
    const plant = await server.newPlant();
    const admin = await plant.person();
    const { projections } = server.app.inventory;
    projections.push(() => stop({ ...plant, admin }));
    expect((await plant.attempt(...site("Late")).finally(() => projections.pop())).code).toBe(code);
    expect(await plant.dump()).toEqual([]);
  });
});

test("sign-ins, consents and administration are audited with their target, and never with a secret", async () => {
  const plant = await server.newPlant();
  const admin = await plant.person();
  await admin.send("POST", "/session", { profile: admin.id, password: "wrong" });
  await byGrant(admin);
  const token = await admin.send("POST", "/admin/tokens", { name: "new" });
  await admin.send("DELETE", `/admin/tokens/${token.token}`);
  await admin.send("POST", "/admin/freeze");
  await admin.send("DELETE", "/session");
  const entries = (await plant.audit()).reverse();
  expect(entries.map(({ toolName, status, target }) => [toolName, status, target])).toEqual([
    ["session:sign_in", "success", admin.id],
    ["session:sign_in", "refused", admin.id],
    ["oauth:consent", "success", expect.stringMatching(/^grt_/)],
    ["admin:create_token", "success", token.id],
    ["admin:revoke_token", "refused", null],
    ["admin:freeze", "success", plant.tenantId],
    ["session:sign_out", "success", admin.id],
  ]);
  expect(entries.every(({ profileId }) => profileId === admin.id)).toBe(true);

  const { headers } = await plant.person();
  const csv = await server.fetch(`/api/admin/audit?format=csv&caller=${admin.id}`, { headers });
  expect([csv.headers.get("content-type"), csv.headers.get("content-length")]).toEqual(["text/csv", null]);
  expect((await csv.text()).trim().split("\r\n")).toHaveLength(1 + entries.length);
});
