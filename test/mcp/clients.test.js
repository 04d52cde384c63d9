import { beforeAll, describe, expect, test } from "vitest";
import { bearer, overHttp, overStdio, signIn } from "../support/clients.js";
import { newFolder, newPlace } from "../support/places.js";
import { runJson, serve } from "../support/program.js";

const PAGE = "# Pump\n\n## Seals\n\nReplace the mechanical seal every year.\n";
let place;
let token;
let profile;
let server;

beforeAll(async () => {
  place = await newPlace();
  [token, profile, server] = await Promise.all([
    runJson(place, ["token", "create", "agent", "--role", "gestionnaire"]),
    runJson(place, ["profile", "add", "camille", "--role", "gestionnaire"]),
    serve(place),
    runJson(place, ["project", "add", "manual", newFolder({ "pump.md": PAGE, "belt.md": "# Belt\n\nKeep it tight." })]),
  ]);
});

const WAYS = {
  "HTTP /mcp with a token": (era) => overHttp(`${server.url}/mcp`, bearer(token), { era }),
  "HTTP /_mcp with a profile": (era) => overHttp(`${server.url}/_mcp`, signIn("camille", profile.password), { era }),
  stdio: (era) =>
    overStdio(place, ["stdio"], {
      era,
      env:
        era === "modern"
          ? { MILLWRIGHT_TOKEN: token.token }
          : { MCP_PROFILE_ID: profile.id, MCP_PROFILE_PASSWORD: profile.password },
    }),
};

describe.each(["modern", "handshake", "sdk 1"])("the official client, %s", (era) => {
  test.each(Object.keys(WAYS))("lists, searches, reads and builds a machine over %s", async (way) => {
    const { client, call, attempt, toolNames } = await WAYS[way](era);
    if (era !== "sdk 1")
      expect(client.getNegotiatedProtocolVersion()).toBe(era === "modern" ? "2026-07-28" : "2025-11-25");
    expect(await toolNames()).toEqual(expect.arrayContaining(["ping", "search_docs", "create_machine"]));

    expect((await call("list_docs")).documents).toEqual([
      { path: "belt.md", title: "Belt" },
      { path: "pump.md", title: "Pump" },
    ]);
    const { hits } = await call("search_docs", { query: "when are seals replaced?" });
    expect(hits[0]).toMatchObject({ path: "pump.md", section: "Seals" });
    const read = await client.callTool({ name: "read_doc", arguments: { path: hits[0].path } });
    expect(read.structuredContent.content).toBe(PAGE);
    expect(read.content).toEqual([{ type: "text", text: JSON.stringify(read.structuredContent) }]);

    const site = await call("create_site", { name: `${era} ${way}` });
    const motor = await call("create_composant", { name: "Motor" });
    const bearing = await call("create_piece", { name: "Bearing", prix: "8,40" });
    const machine = await call("create_machine", { name: "Conveyor", siteId: site.name });
    const links = [
      { type: "composant", entityId: motor.id },
      { type: "piece", entityId: bearing.id, quantity: 4 },
    ];
    await call("add_machine_links", { machineId: machine.id, links });
    expect(await call("get_machine_structure", { machineId: machine.id })).toMatchObject({
      name: "Conveyor",
      site: { id: site.id },
      children: [
        { id: motor.id, quantity: 1 },
        { id: bearing.id, quantity: 4, prix: "8.40" },
      ],
    });

    expect(await attempt("get_machine", { machineId: "M-12" })).toMatchObject({ form: "result", code: "NOT_FOUND" });
    expect(await attempt("read_doc", { path: "../x.md" })).toMatchObject({ form: "protocol", code: "INVALID_PATH" });
    await client.close();
  });
});
