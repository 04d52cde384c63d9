// Governed calls over HTTP, beside servers that have no governance and no database.
import { addProfile } from "../dist/access/profiles.js";
import { createToken, HIGHEST_RATE } from "../dist/access/tokens.js";
import { App } from "../dist/app.js";
import { BASELINES, mcpRequest, rateOf, startServer } from "./load.js";
import { alternating, BIN, machine, operatorOf, rounded, scratchFolder, syncTime } from "./support.js";

const [MODERN, HANDSHAKE] = ["2026-07-28", "2025-11-25"];
const home = scratchFolder();
const app = await App.open({ home, embeddings: "off" });
const call = operatorOf(app);
await call("create_constructeur", { name: "Rotalis" });
const piece = await call("create_piece", {
  name: "Roulement à billes",
  reference: "6205-2RS",
  prix: "8.40",
  constructeurs: ["Rotalis"],
});
const { token } = await createToken(app.store.access, app.tenant.id, {
  name: "bench",
  role: "gestionnaire",
  rate: HIGHEST_RATE,
});
const { id, password } = await addProfile(app.store.access, app.tenant.id, { name: "bench", role: "gestionnaire" });
await app.close();

const [ours, sdk, fastmcp, echo] = await Promise.all([
  startServer([BIN, "serve", "--port", "0", "--json", "--home", home]),
  ...["sdk", "fastmcp", "echo"].map((name) => startServer([BASELINES, name])),
]);
const bearer = { authorization: `Bearer ${token}` };
const get = (revision, credentials = bearer) =>
  mcpRequest(revision, "tools/call", { name: "get_piece", arguments: { pieceId: piece.id } }, credentials);
const list = (revision) => mcpRequest(revision, "tools/list", {}, bearer);
const rate =
  ({ url }, request, expected = "6205-2RS") =>
  () =>
    rateOf(url, request, expected, { duration: 3 });

const runs = {
  password: rate(ours, get(MODERN, { "x-profile-id": id, "x-profile-password": password })),
  fastmcp: rate(fastmcp, get(HANDSHAKE)),
  echo: rate(echo, get(MODERN), piece.id),
};
for (const revision of [MODERN, HANDSHAKE]) {
  for (const [name, server] of Object.entries({ ours, sdk })) {
    runs[`${name} get ${revision}`] = rate(server, get(revision));
    runs[`${name} list ${revision}`] = rate(server, list(revision), "get_piece");
  }
}
const rates = await alternating(runs, 5);

const row = (measured, beside, baseline) => ({
  "a second": rounded(rates[measured]),
  beside,
  "its rate": rounded(rates[baseline]),
  ratio: rounded(rates[measured] / rates[baseline]),
});
console.log(`HTTP at 16 connections, medians of 5. ${machine()}. A disk sync takes ${syncTime(home)} ms.`);
console.table({
  [`get_piece, ${MODERN}`]: row(`ours get ${MODERN}`, "McpServer", `sdk get ${MODERN}`),
  [`get_piece, ${HANDSHAKE}`]: row(`ours get ${HANDSHAKE}`, "McpServer", `sdk get ${HANDSHAKE}`),
  "get_piece, and fastmcp": row(`ours get ${HANDSHAKE}`, "fastmcp", "fastmcp"),
  "get_piece, and an echo": row(`ours get ${MODERN}`, "node:http", "echo"),
  [`tools/list, ${MODERN}`]: row(`ours list ${MODERN}`, "McpServer", `sdk list ${MODERN}`),
  [`tools/list, ${HANDSHAKE}`]: row(`ours list ${HANDSHAKE}`, "McpServer", `sdk list ${HANDSHAKE}`),
  "get_piece by password": row("password", "by token", `ours get ${MODERN}`),
});
process.exit();
