// What the hash chains cost: bench:calls' load on one server that seals and one that does not, in turns.
// Usage: node bench/sealing.js [ROUNDS]. With MILLWRIGHT_TEST_DATABASE_URL, on PostgreSQL.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { sql } from "kysely";
import { createToken, HIGHEST_RATE } from "../dist/access/tokens.js";
import { App } from "../dist/app.js";
import { auditHead, changeHead } from "../dist/store/chains/heads.js";
import { mcpRequest, rateOf, startServer } from "./load.js";
import { machine, median, onPostgres, operatorOf, postgresSchema, rounded, scratchFolder } from "./support.js";

const ROUNDS = Number(process.argv[2] ?? 15);
// Not the bundle, in which no module can be replaced.
const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const UNSEALED = new URL("unsealed.js", import.meta.url).href;

async function serverThat(seals) {
  const schema = `bench_${seals ? "sealed" : "unsealed"}_${process.pid}`;
  const [home, database] = [scratchFolder(), await postgresSchema(schema)];
  const app = await App.open({ home, database, embeddings: "off" });
  const { access, calls, records } = app.store;
  const tenantId = app.tenant.id;
  const call = operatorOf(app);
  await call("create_site", { name: "Store" });
  const { id } = await call("create_piece", { name: "Roulement à billes", reference: "6205-2RS", prix: "8.40" });
  const { token } = await createToken(access, tenantId, { name: "bench", role: "gestionnaire", rate: HIGHEST_RATE });
  if (!seals) {
    await calls.write((db) => sql`drop index audit_by_position`.execute(db));
    await records.write((db) => sql`drop index changes_by_position`.execute(db));
  }
  const { url, child } = await startServer(
    [...(seals ? [] : ["--import", UNSEALED]), MAIN, "serve", "--port", "0", "--json", "--home", home],
    { MILLWRIGHT_DATABASE_URL: database ?? "" },
  );
  const rate = (name, args, expected) => {
    const request = mcpRequest(
      "2026-07-28",
      "tools/call",
      { name, arguments: args },
      { authorization: `Bearer ${token}` },
    );
    return () => rateOf(url, request, expected, { duration: 2 });
  };
  return {
    get_piece: rate("get_piece", { pieceId: id }, "6205-2RS"),
    adjust_stock: rate("adjust_stock", { itemId: id, siteId: "Store", delta: 1 }, "changeId"),
    async finish() {
      const heads = [
        await calls.read((db) => auditHead(db, tenantId)),
        await records.read((db) => changeHead(db, tenantId)),
      ];
      if (heads.some(({ size }) => size > 2 !== seals)) throw new Error("unsealed.js no longer replaces the sealing.");
      child.kill();
      await once(child, "exit");
      await app.close();
      if (database) await onPostgres(`drop schema ${schema} cascade`);
    },
  };
}

const [sealed, unsealed] = [await serverThat(true), await serverThat(false)];
const table = {};
for (const tool of ["get_piece", "adjust_stock"]) {
  const pairs = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const pair = new Map();
    for (const server of round % 2 ? [sealed, unsealed] : [unsealed, sealed]) pair.set(server, await server[tool]());
    // The first round warms up.
    if (round > 0) pairs.push(pair);
  }
  const ratios = pairs.map((pair) => pair.get(sealed) / pair.get(unsealed));
  table[tool] = {
    "sealed, a second": rounded(median(pairs.map((pair) => pair.get(sealed)))),
    unsealed: rounded(median(pairs.map((pair) => pair.get(unsealed)))),
    "median ratio": rounded(median(ratios)),
    lowest: rounded(Math.min(...ratios)),
    highest: rounded(Math.max(...ratios)),
  };
}
await Promise.all([sealed.finish(), unsealed.finish()]);
console.log(`HTTP at 16 connections, ${ROUNDS} pairs of runs. ${machine()}.`);
console.table(table);
process.exit();
