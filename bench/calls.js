// Governed calls over HTTP, beside servers that have no governance. All take turns.
import { addProfile } from "../dist/access/profiles.js";
import { createToken, HIGHEST_RATE } from "../dist/access/tokens.js";
import { App } from "../dist/app.js";
import { BASELINES, mcpRequest, rateOf, serveOn, startServer } from "./load.js";
import { alternating, machine, operatorOf, rounded, scratchFolder, sized, syncTime } from "./support.js";

const [MODERN, HANDSHAKE] = ["2026-07-28", "2025-11-25"];
const home = scratchFolder();
const app = await App.open({ home, embeddings: "off" });
const call = operatorOf(app);
await call("create_constructeur", { name: "Rotalis" });
await call("create_site", { name: "Store" });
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

const PEERS = ["server", "mcpserver", "fastmcp", "echo", "server-insert", "insert"];
const servers = { ours: await serveOn({ home }) };
for (const name of PEERS) servers[name] = await startServer([BASELINES, name, home]);

const bearer = { authorization: `Bearer ${token}` };
const calling = (revision, name, args, credentials = bearer) =>
  mcpRequest(revision, "tools/call", { name, arguments: args }, credentials);
const get = (revision, credentials) => calling(revision, "get_piece", { pieceId: piece.id }, credentials);

/** Each with what every reply must hold. */
const REQUESTS = {
  "get_piece, 2026-07-28": [get(MODERN), "pce_"],
  "get_piece, 2025-11-25": [get(HANDSHAKE), "pce_"],
  // Authenticated, metered and audited like any call, but it reads no record.
  ping: [calling(MODERN, "ping", { message: "pce_" }), "pce_"],
  "tools/list, 2026-07-28": [mcpRequest(MODERN, "tools/list", {}, bearer), "get_piece"],
  "get_piece by password": [get(MODERN, { "x-profile-id": id, "x-profile-password": password }), "pce_"],
  adjust_stock: [calling(MODERN, "adjust_stock", { itemId: piece.id, siteId: "Store", delta: 1 }), "pce_"],
};

const COMPARISONS = [
  ["get_piece, 2026-07-28", "server"],
  ["get_piece, 2025-11-25", "server"],
  ["ping", "server", "get_piece, 2026-07-28"],
  ["get_piece, 2026-07-28", "mcpserver"],
  ["get_piece, 2025-11-25", "fastmcp"],
  ["get_piece, 2026-07-28", "echo"],
  ["tools/list, 2026-07-28", "server"],
  ["adjust_stock", "insert"],
  ["adjust_stock", "server-insert"],
  ["get_piece by password", "ours", "get_piece, 2026-07-28"],
];

const runs = {};
function turnOf(server, request) {
  const name = `${server}: ${request}`;
  runs[name] ??= () => rateOf(servers[server].url, ...REQUESTS[request], { duration: sized(3, 1) });
  return name;
}
const pairs = COMPARISONS.map(([request, peer, theirs = request]) => [turnOf("ours", request), turnOf(peer, theirs)]);
const rounds = sized(5, 2);
const rates = await alternating(runs, rounds);

console.log(`HTTP at 16 connections, medians of ${rounds}. ${machine()}. A disk sync takes ${syncTime(home)} ms.`);
console.table(
  pairs.map(([ours, peer]) => ({
    request: ours,
    "a second": rounded(rates[ours]),
    beside: peer.split(":")[0],
    "its rate": rounded(rates[peer]),
    ratio: rounded(rates[ours] / rates[peer]),
  })),
);
process.exit();
