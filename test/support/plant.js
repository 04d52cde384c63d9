import { addProfile } from "../../dist/access/profiles.js";
import { addProject } from "../../dist/access/projects.js";
import { addTenant } from "../../dist/access/tenants.js";
import { createToken } from "../../dist/access/tokens.js";
import { App } from "../../dist/app.js";
import { readAudit } from "../../dist/gate/audit.js";
import { bearer, overHttp } from "./clients.js";
import { signInToConsole } from "./holding.js";
import { atEnd, newPlace } from "./places.js";

export const INVENTORY_TABLES = [
  "entities",
  "lines",
  "supplies",
  "substitutes",
  "aliases",
  "fieldValues",
  "comments",
  "documents",
  "stock",
  "meters",
  "interventions",
  "routines",
  "routineParts",
];
const ALL_TABLES = [
  ...INVENTORY_TABLES,
  "movements",
  "changes",
  "history",
  "searchEntries",
  "searchWords",
  "blobs",
  "replays",
  "recentWrites",
];

/** A server inside the test's process, on a real database, which an official client reaches through `fetch`. */
export async function openServer({ place, http = {}, ...options } = {}) {
  const where = place ?? (await newPlace());
  const logs = [];
  const log = (fields, message) => logs.push({ ...fields, message });
  const app = await App.open({
    home: where.home,
    database: where.database,
    logger: { info: log, warn: log, error: log },
    ...options,
  });
  atEnd(() => app.close());
  const handle = await app.http(http);
  const { records, access, calls } = app.store;
  const fetch = async (url, { clientAddress = "127.0.0.1", ...init } = {}) =>
    handle(new Request(new URL(url, "http://localhost"), init), { clientAddress });

  async function post(path, body, headers = {}, init = {}) {
    const payload = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(path, {
      method: "POST",
      body: payload,
      headers: { "content-type": "application/json", ...headers },
      ...init,
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
  }

  let people = 0;
  function inTenant(tenantId) {
    const token = (rights) =>
      createToken(access, tenantId, { name: "agent", role: "gestionnaire", rate: 1_000_000, ...rights });
    const rowsOf = (table) =>
      records.read((db) => db.selectFrom(table).selectAll().where("tenantId", "=", tenantId).execute());
    return {
      tenantId,
      token,
      async upload(entityId, name, content, headers, fields = {}) {
        const body = new FormData();
        body.append("file", new Blob([content]), name);
        for (const [field, value] of Object.entries({ entityId, ...fields })) body.append(field, value);
        const response = await fetch("/api/documents", {
          method: "POST",
          body,
          headers: headers ?? bearer(await token()),
        });
        return { status: response.status, body: await response.json() };
      },
      rowsOf,
      profile: (given) => addProfile(access, tenantId, { name: "camille", role: "gestionnaire", ...given }),
      /** A new profile, signed in to the console. */
      async person(given) {
        const profile = await addProfile(access, tenantId, { name: `person ${++people}`, role: "admin", ...given });
        return { ...profile, ...(await signInToConsole(fetch, profile)) };
      },
      project: (slug, folder) => addProject(access, tenantId, slug, folder),
      audit: (filter) => readAudit(calls, tenantId, { limit: 10_000, ...filter }),
      async connect(rights, path = "/mcp") {
        const own = await token(rights);
        return { own, ...(await overHttp(`http://localhost${path}`, bearer(own), { fetch })) };
      },
      /** Every stored row, to show that a refusal or a dry run changed nothing. */
      async dump() {
        const rows = [];
        for (const table of ALL_TABLES)
          rows.push(...(await rowsOf(table)).map((row) => `${table} ${JSON.stringify(row)}`));
        return rows.sort();
      },
    };
  }

  let tenants = 0;
  return {
    app,
    place: where,
    records,
    access,
    logs,
    fetch,
    post,
    ...inTenant(app.tenant.id),
    /** A tenant of its own is an empty plant, at far less cost than a database. */
    async newPlant() {
      const plant = inTenant((await addTenant(access, `plant ${++tenants} ${Math.random()}`)).id);
      return { ...plant, ...(await plant.connect()) };
    },
  };
}
