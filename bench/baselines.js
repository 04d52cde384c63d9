// What Millwright is measured against. Usage: node bench/baselines.js NAME [FOLDER]
// None has governance, and each answers a call with a constant. Two first insert one row, into a file in FOLDER.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const PIECE = {
  id: "pce_0123456789ab",
  type: "piece",
  name: "Roulement à billes",
  reference: "6205-2RS",
  prix: "8.40",
};
const reply = () => ({ content: [{ type: "text", text: JSON.stringify(PIECE) }], structuredContent: PIECE });

/** Sixty schemas, built once, of half the size of Millwright's in all. */
async function sixtyTools() {
  const { z } = await import("zod");
  return Array.from({ length: 60 }, (_, index) => ({
    name: index === 0 ? "get_piece" : `tool_${index}`,
    description: "Reads or changes one record of the plant's inventory, by its id, its reference or its name.",
    schema: z.object({
      pieceId: z.string(),
      name: z.string().optional(),
      quantity: z.number().optional(),
      tags: z.array(z.string()).optional(),
    }),
  }));
}

async function listening(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

const announce = (port) => console.log(JSON.stringify({ url: `http://127.0.0.1:${port}` }));

/** On Millwright's own HTTP stack. The SDK asks for a new server at each request. */
async function serveWithSdk(newServer) {
  const [{ createMcpHandler }, { Hono }, { getRequestListener }] = await Promise.all([
    import("@modelcontextprotocol/server"),
    import("hono"),
    import("@hono/node-server"),
  ]);
  const handler = createMcpHandler(newServer);
  const routes = new Hono().post("/mcp", async ({ req }) => handler.fetch(req.raw, { parsedBody: await req.json() }));
  announce((await listening(getRequestListener(routes.fetch))).address().port);
}

/** It registers no tool, checks no argument, and has its list ready. */
async function serveLowLevel(call) {
  const [{ Server }, { z }] = await Promise.all([import("@modelcontextprotocol/server"), import("zod")]);
  const tools = (await sixtyTools()).map(({ schema, ...tool }) => ({ ...tool, inputSchema: z.toJSONSchema(schema) }));
  await serveWithSdk(() => {
    const server = new Server({ name: "baseline", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", call);
    return server;
  });
}

/** Gives a function that puts one row on the disk, with Millwright's driver and settings. */
async function durableInsert(folder) {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  const database = new DatabaseSync(join(folder, `${process.pid}.sqlite`));
  database.exec("pragma journal_mode = wal; pragma synchronous = full; create table calls (body text)");
  const statement = database.prepare("insert into calls values (?)");
  // A statement does not keep its connection from being collected.
  return (body) => database.isOpen && statement.run(body);
}

const BASELINES = {
  server: () => serveLowLevel(reply),

  async "server-insert"(folder) {
    const insert = await durableInsert(folder);
    await serveLowLevel(({ params }) => insert(JSON.stringify(params.arguments)) && reply());
  },

  async insert(folder) {
    const insert = await durableInsert(folder);
    const answer = async (request, response) => insert(await text(request)) && response.end(JSON.stringify(PIECE));
    announce((await listening(answer)).address().port);
  },

  async mcpserver() {
    const [{ McpServer }, tools] = await Promise.all([import("@modelcontextprotocol/server"), sixtyTools()]);
    await serveWithSdk(() => {
      const server = new McpServer({ name: "baseline", version: "1" });
      for (const { name, description, schema } of tools)
        server.registerTool(name, { description, inputSchema: schema }, reply);
      return server;
    });
  },

  async fastmcp() {
    const { FastMCP } = await import("fastmcp");
    const quiet = Object.fromEntries(["debug", "error", "info", "log", "warn"].map((level) => [level, () => {}]));
    const server = new FastMCP({ name: "baseline", version: "1.0.0", logger: quiet });
    for (const { name, description, schema } of await sixtyTools())
      server.addTool({ name, description, parameters: schema, execute: async () => JSON.stringify(PIECE) });
    // It does not say which port it took.
    const probe = await listening();
    const { port } = probe.address();
    await once(probe.close(), "close");
    await server.start({
      transportType: "httpStream",
      httpStream: { host: "127.0.0.1", port, stateless: true, enableJsonResponse: true },
    });
    announce(port);
  },

  async echo() {
    announce((await listening((request, response) => request.pipe(response))).address().port);
  },
};

await BASELINES[process.argv[2]](process.argv[3]);
