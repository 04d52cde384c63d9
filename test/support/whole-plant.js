import { readFileSync } from "node:fs";
import { sql } from "kysely";
import { localOperator } from "../../dist/core/caller.js";
import { sha256 } from "../../dist/core/ids.js";
import { bearer } from "./clients.js";
import { browserOn, oauthApplication } from "./oauth.js";
import { pdfOf } from "./office-files.js";
import { newFolder } from "./places.js";
import { openServer } from "./plant.js";

export const ORIGIN = "https://plant.example";
export const openPublicServer = (place) => openServer({ place, http: { publicUrl: ORIGIN } });

const DEMO = JSON.parse(readFileSync(new URL("../../demo/plant.json", import.meta.url), "utf8"));
export const BATCH = {
  steps: [{ tool: "create_piece", arguments: { name: "Cale 0,5 mm", reference: "007" } }],
  idempotencyKey: "first",
};

/** Puts a row in every table, as users would. Gives the secrets that open the plant. */
export async function fillPlant(server) {
  const { token } = await server.token();
  const { call } = await server.connect();
  for (const [tool, args] of DEMO) await call(tool, args);
  await server.post("/api/tools/apply_changes", BATCH, bearer({ token }));
  await call("import_table", { as: "products", csv: "Nom;Prix\nDégrippant 🛠;4,20" });
  await call("undo_change", { changeIds: [(await call("update_piece", { pieceId: "GM-28", prix: "1" })).changeId] });
  await call("resolve_comment", { commentId: (await call("list_comments")).items[0].id });
  const { id: machineId } = await call("get_machine", { machineId: "ET-01" });
  await call("create_comment", { entityId: machineId, content: "À ferrailler." });
  const { changeId: deletion } = await call("delete_machine", { machineId });
  await server.upload("P-101", "Notice.pdf", await pdfOf(["Purge the casing before the first start."]));
  const held = bearer(await server.token({ name: "held agent", approval: "always" }));
  const { proposalId } = (await server.upload("CV-01", "Proposed.txt", "Track the belt.", held)).body;
  await server.project("manuals", newFolder({ "pump.md": "# Pump" }));
  await (await server.newPlant()).call("create_site", { name: "Of another tenant" });

  const { name: profile, password } = await server.profile({ role: "admin" });
  const { headers } = await server.post("/api/session", { profile, password }, { "x-millwright-console": "1" });
  const [browser, application] = [browserOn(ORIGIN, server.fetch), oauthApplication(`${ORIGIN}/mcp`, server.fetch)];
  const page = await browser.open(await application.begin());
  await application.finish((await browser.submit(page, { profile, password })).returned);
  const { client, tokens } = application.kept;
  const cookie = headers.get("set-cookie").split(";")[0];
  return {
    token,
    profile,
    password,
    cookie,
    deletion,
    proposalId,
    deleted: "ET-01",
    clientId: client.client_id,
    oauth: tokens,
  };
}

/** What reads give for every record, as `[tool, arguments, reply]`. */
export async function everyAnswer({ app, tenantId }) {
  const answers = [];
  async function ask(tool, args = {}) {
    const { data, error } = await app.gate.call({ caller: localOperator(tenantId) }, tool, args);
    if (error) throw error;
    answers.push([tool, args, JSON.parse(JSON.stringify(data))]);
    return data;
  }
  for (const kind of ["site", "constructeur", "model_type", "machine", "composant", "piece", "product"]) {
    for (const { id } of (await ask(`list_${kind}s`, { limit: 100 })).items) {
      await ask(`get_${kind}`, { [kind === "model_type" ? "modelTypeId" : `${kind}Id`]: id });
      if (kind !== "machine") continue;
      await ask("get_machine_structure", { machineId: id });
      await ask("get_entity_history", { entityId: id });
    }
  }
  for (const { id } of (await ask("list_documents")).items) await ask("read_document", { documentId: id });
  for (const tool of ["list_stock", "list_comments", "list_interventions", "list_due", "get_activity_log"])
    await ask(tool, { limit: 100 });
  await ask("search_inventory", { query: "roulemnt 6205" });
  return answers;
}

const plainRow = (row) =>
  JSON.stringify({ ...row, ...(row.bytes && { bytes: sha256(Buffer.from(row.bytes).toString("hex")) }) });

/** Every row of every table that either engine holds, apart from the search index and the minute's quota. */
export async function everyRow({ app: { store } }) {
  const tables = {};
  for (const database of [store.records, store.access, store.calls]) {
    const list =
      database.engine === "sqlite"
        ? sql`select name from pragma_table_list where type = 'table' and name not like 'sqlite%'`
        : sql`select tablename as name from pg_tables where schemaname = current_schema()`;
    for (const { name } of (await database.read((db) => list.execute(db))).rows) {
      if (["schemaVersions", "searchEntries", "windowHits"].includes(name)) continue;
      tables[name] = (await database.read((db) => db.selectFrom(name).selectAll().execute())).map(plainRow).sort();
    }
  }
  return tables;
}

/** The status that each stored secret gets. */
export async function secretsAccepted(server, { token, profile, password, cookie, clientId, oauth }) {
  const status = async (headers) => (await server.fetch("/api/session", { headers })).status;
  const body = new URLSearchParams({
    client_id: clientId,
    grant_type: "refresh_token",
    refresh_token: oauth.refresh_token,
  });
  return [
    await status(bearer({ token })),
    await status({ "x-profile-id": profile, "x-profile-password": password }),
    await status({ cookie }),
    await status(bearer({ token: oauth.access_token })),
    (await server.fetch(`${ORIGIN}/oauth/token`, { method: "POST", body })).status,
  ];
}
