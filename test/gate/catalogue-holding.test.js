import { beforeAll, expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { restAs } from "../support/holding.js";
import { INVENTORY_TABLES, openServer } from "../support/plant.js";
import { requestOf, spareFor, stockPlant, UPLOADS, writeNames } from "../support/samples.js";

// Every write of the catalogue is made on twin plants: directly on one, and by way of a proposal on the other.

const server = await openServer();
const tools = await server.app.gate.list(undefined);

async function twin(approval) {
  const plant = await server.newPlant();
  const token = await plant.token({ role: "admin", approval });
  return { ...plant, ids: await stockPlant(plant), agent: restAs(server.fetch, bearer(token)) };
}

const masked = (value) =>
  JSON.stringify(value)
    .replace(/\b([a-z]{3})_[0-9a-z]{12}\b/g, "$1")
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "time");

async function contentOf(plant) {
  const tables = await Promise.all([...INVENTORY_TABLES, "movements", "blobs"].map(plant.rowsOf));
  return tables.flat().map(masked).sort();
}

let direct;
let proposing;
let person;
beforeAll(async () => {
  [direct, proposing] = [await twin("never"), await twin("always")];
  person = await proposing.person();
});

async function requestsFor(name) {
  if (UPLOADS[name]) return [direct, proposing].map(({ ids }) => UPLOADS[name](ids));
  const [ours, theirs] = [
    { ...direct.ids, ...(await spareFor(name, direct, direct.ids)) },
    { ...proposing.ids, ...(await spareFor(name, proposing, proposing.ids)) },
  ];
  const [path, args] = requestOf(name, tools, ours);
  const inTwin = Object.keys(ours).reduce((text, key) => text.replaceAll(ours[key], theirs[key]), JSON.stringify(args));
  return [
    [path, args],
    [path, JSON.parse(inTwin)],
  ];
}

test.each(writeNames(server.app.gate.catalogue))(
  "%s is refused under a freeze, held with nothing changed, and approved to a direct call's result",
  async (name) => {
    const [request, twinRequest] = await requestsFor(name);
    const send = () => proposing.agent.send("POST", ...twinRequest);
    const before = await proposing.dump();

    await person.send("POST", "/admin/freeze");
    expect(await send()).toMatchObject({ http: 403, code: "FROZEN" });
    await person.send("DELETE", "/admin/freeze");
    expect(await proposing.dump()).toEqual(before);

    const expected = await direct.agent.send("POST", ...request);
    expect(expected.changeId, expected.message).toMatch(/^chg_/);
    let reply = await send();
    if (name !== "create_comment") {
      expect(reply).toMatchObject({ http: 409, code: "APPROVAL_REQUIRED" });
      expect(await proposing.dump()).toEqual(before);
      const { changeId, ...decided } = await person.approve(reply.proposalId);
      expect(decided).toMatchObject({ http: 200, status: "applied" });
      reply = await send();
      expect(reply).toMatchObject({ changeId, replayed: true });
    }
    expect(masked({ ...reply, replayed: undefined, notice: undefined })).toBe(masked(expected));
    expect(await contentOf(proposing)).toEqual(await contentOf(direct));
  },
);

test("the routes have no other write to the inventory", async () => {
  const { paths } = await (await server.fetch("/api/openapi.json")).json();
  const others = Object.entries(paths).filter(([path]) => !/^\/api\/(tools|admin|proposals)\b/.test(path));
  const writing = others.flatMap(([, { get, ...methods }]) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(writing.sort()).toEqual(Object.keys(UPLOADS).sort());
});
