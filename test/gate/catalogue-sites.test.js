import { beforeAll, expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { restAs } from "../support/holding.js";
import { openServer } from "../support/plant.js";
import { requestOf, spareFor, stockPlant, writeNames } from "../support/samples.js";

// Every write of the catalogue is tried by a caller confined to another site, then by one confined to the sample's own.

const server = await openServer();
const tools = await server.app.gate.list(undefined);

/** With the sample's arguments, these write only on its site and its machine. All the others write what is shared. */
const ON_THE_SITE = [
  ...["log_intervention", "update_intervention", "set_routine", "adjust_stock", "upload_document", "update_site"],
  ...["create_machine", "update_machine", "clone_machine", "delete_machine"],
  ...["add_machine_links", "update_machine_link", "remove_machine_link"],
];

let plant;
let ids;
let callers;
beforeAll(async () => {
  plant = await server.newPlant();
  ids = await stockPlant(plant);
  const confinedTo = async (id) =>
    restAs(server.fetch, bearer(await plant.token({ role: "admin", scopes: [`site:${id}`] })));
  callers = { outside: await confinedTo(ids.toSiteId), inside: await confinedTo(ids.siteId) };
});

test.each(writeNames(server.app.gate.catalogue))("%s writes nothing outside its caller's sites", async (name) => {
  const request = requestOf(name, tools, { ...ids, ...(await spareFor(name, plant, ids)) });
  if (name === "create_comment")
    return expect(await callers.outside.send("POST", ...request)).toMatchObject({ http: 200 });
  const before = await plant.dump();
  const refused = { http: 403, code: "FORBIDDEN_SITE" };
  expect(await callers.outside.send("POST", ...request)).toMatchObject(refused);
  expect(await plant.dump()).toEqual(before);
  const made = { changeId: expect.stringMatching(/^chg_/) };
  expect(await callers.inside.send("POST", ...request)).toMatchObject(ON_THE_SITE.includes(name) ? made : refused);
});
