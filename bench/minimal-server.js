// The least that the SDK needs to serve one tool over stdio.
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const inputSchema = { type: "object", properties: { pieceId: { type: "string" } } };

serveStdio(() => {
  const server = new Server({ name: "baseline", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [{ name: "get_piece", inputSchema }] }));
  server.setRequestHandler("tools/call", () => ({ content: [{ type: "text", text: "6205-2RS" }] }));
  return server;
});
