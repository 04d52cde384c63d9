import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { callOn, ENGINES, newToken, placeOn } from "../support/faults.js";
import { atEnd } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { runJson, serve } from "../support/program.js";

async function blockable(engine) {
  const place = await placeOn(engine);
  const [token, server] = [await newToken(place), await serve(place)];
  const { app, records, tenantId, audit } = await openServer({ place });
  const admitted = () => app.store.calls.read((db) => db.selectFrom("windowHits").selectAll().execute());
  /** Sends writes, and then SIGTERM, while it holds the lock that those writes need. */
  const whileBlocked = (sends, beforeSignal) =>
    records.write(
      async () => {
        const replies = Promise.all(sends.map((send) => send()));
        await expect.poll(admitted).toHaveLength(sends.length);
        beforeSignal?.();
        const exited = server.stop();
        await expect.poll(() => fetch(`${server.url}/healthz`).catch(({ cause }) => cause.code)).toBe("ECONNREFUSED");
        return { replies, exited };
      },
      { lock: `inventory ${tenantId}` },
    );
  return { token, server, whileBlocked, audit };
}

describe.each(ENGINES)("on %s", (engine) => {
  test("several processes start at once on an empty database", async () => {
    const place = await placeOn(engine);
    const [token, ...servers] = await Promise.all([
      newToken(place),
      ...Array.from({ length: 5 }, () => serve(place, ["serve", "--public-url", "https://plant.example"])),
    ]);
    for (const [index, server] of servers.entries())
      expect((await callOn(server, token, "create_site", { name: `Site ${index}` })).status).toBe(200);
    expect(await runJson(place, ["tenant", "list"])).toHaveLength(1);
    expect(await Promise.all(servers.map(({ stop }) => stop()))).toEqual([0, 0, 0, 0, 0]);
  });

  test("SIGTERM turns new callers away, and finishes the calls in flight", async () => {
    const { token, server, whileBlocked, audit } = await blockable(engine);
    const { replies, exited } = await whileBlocked(
      ["A", "B", "C"].map((name) => () => callOn(server, token, "create_site", { name })),
    );
    expect((await replies).map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(await exited).toBe(0);
    expect(await audit({ status: "success", tool: "create_site" })).toHaveLength(3);
  });

  test("SIGTERM also finishes and audits a call whose client has hung up", async () => {
    const { token, server, whileBlocked, audit } = await blockable(engine);
    const patience = new AbortController();
    const init = { method: "POST", headers: bearer(token), body: '{"name": "A"}', signal: patience.signal };
    const send = () => fetch(`${server.url}/api/tools/create_site`, init).catch(({ name }) => name);
    const { replies, exited } = await whileBlocked([send], () => patience.abort());
    expect([await replies, await exited]).toEqual([["AbortError"], 0]);
    expect(await audit({ status: "success", tool: "create_site" })).toHaveLength(1);
  });

  test("requests that stall or are too large do not hold up the others", async () => {
    const place = await placeOn(engine);
    const [token, server] = [await newToken(place), await serve(place)];
    const { id } = await callOn(server, token, "create_piece", { name: "Seal" });
    const head = (path, ...more) =>
      [`POST ${path} HTTP/1.1`, "Host: 127.0.0.1", `Authorization: Bearer ${token.token}`, ...more].join("\r\n");
    const form = ["Content-Type: multipart/form-data; boundary=b", "Content-Length: 9000000", "", "--b"];
    const part = (name) => `Content-Disposition: form-data; name="${name}"`;
    const file = [`${part("file")}; filename="a.csv"`, "", "Name\nBolt"];
    const beginnings = [
      head("/mcp"),
      head("/mcp", "Content-Length: 1000", "", "{"),
      head("/api/tools/create_site", "Content-Length: 1000", "", "{"),
      head("/api/documents", ...form, part("entityId"), "", id, "--b", ...file),
      head("/api/import", ...form, part("as"), "", "pieces", "--b", ...file),
    ];
    const stalled = Array.from({ length: 100 }, (_, index) => {
      const socket = connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
      socket.write(beginnings[index % beginnings.length]);
      atEnd(() => socket.destroy());
      return socket;
    });
    await Promise.all(stalled.map((socket) => once(socket, "connect")));

    async function oversized(declared) {
      const sending = request(`${server.url}/mcp`, { method: "POST", headers: { ...bearer(token), ...declared } });
      sending.on("error", () => {}).write(Buffer.alloc(declared ? 1 : 17 * 1024 * 1024, " "));
      const [response] = await once(sending, "response");
      expect([response.statusCode, await text(response)]).toEqual([413, expect.stringContaining("16 MB")]);
      sending.destroy();
    }
    const refused = Promise.all([oversized(), oversized(), oversized({ "content-length": 5e9 })]);
    for (const [tool, args] of [
      ["list_sites", {}],
      ["create_site", { name: "North" }],
      ["add_document", { entityId: id, name: "Note.md", text: "# Note" }],
      ["import_table", { as: "pieces", csv: "Name,Reference\nNut,N-1" }],
    ])
      expect((await callOn(server, token, tool, args)).status, tool).toBe(200);
    await refused;

    for (const socket of stalled) socket.destroy();
    expect(await server.stop()).toBe(0);
    expect(await server.stderr).not.toContain("Internal error");
  });
});
