import { expect, test } from "vitest";
import { companyProvider, connectByCompany, signInByCompany } from "../support/company.js";
import { openServer } from "../support/plant.js";
import { ORIGIN } from "../support/whole-plant.js";

test("a company's technician works at their own site through their assistant, until their group is gone", async () => {
  const people = { sam: { name: "Sam", groups: ["maintenance"] }, ida: { name: "Ida", groups: ["it"] } };
  const company = await companyProvider({ people, roles: "maintenance=technicien,it=admin" });
  const server = await openServer({
    env: { ...company.env, MILLWRIGHT_PASSWORDS: "off" },
    http: { publicUrl: ORIGIN },
  });
  const way = { origin: ORIGIN, fetch: server.fetch };
  const { call } = await server.connect();
  await call("create_piece", { name: "Belt" });
  for (const siteId of ["North", "South"]) {
    await call("create_site", { name: siteId });
    await call("create_machine", { name: `${siteId} filler`, siteId });
    await call("adjust_stock", { itemId: "Belt", siteId, delta: 5 });
  }

  const [admin, inConsole] = [await signInByCompany(company, "ida", way), await signInByCompany(company, "sam", way)];
  const { id } = (await inConsole.api("GET", "session")).body;
  await admin.api("PATCH", `admin/profiles/${id}`, { scopes: ["site:North"] });
  const { client } = await connectByCompany(company, "sam", way);
  const repair = (machineId) =>
    client.callTool({
      name: "log_intervention",
      arguments: { machineId, text: "Torn", parts: [{ itemId: "Belt", quantity: 1 }] },
    });

  const { structuredContent: logged } = await repair("North filler");
  expect(await repair("South filler")).toMatchObject({ isError: true, _meta: { "millwright/code": "FORBIDDEN_SITE" } });
  // What their assistant logged is their own in the console too.
  const correction = { interventionId: logged.id, downtimeMinutes: 20 };
  expect((await inConsole.api("POST", "tools/update_intervention", correction)).status).toBe(200);

  people.sam.groups = [];
  expect((await signInByCompany(company, "sam", way)).status).toBe(403);
  await expect(repair("North filler")).rejects.toThrow();
  expect((await inConsole.api("GET", "session")).status).toBe(401);
  expect((await call("list_interventions")).items).toMatchObject([{ id: logged.id, downtimeMinutes: 20 }]);
  const levels = (await call("list_stock")).items.map(({ site, quantity }) => [site.name, quantity]);
  expect(Object.fromEntries(levels)).toEqual({ North: 4, South: 5 });
});
