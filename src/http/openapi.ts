import { ERROR_CODES } from "../core/errors.js";
import type { JsonSchema } from "../core/json-schema.js";
import type { Tool } from "../core/tool.js";
import { VERSION } from "../core/version.js";
import type { Catalogue, ToolDescription } from "../gate/catalogue.js";
import { ADMIN_ROUTES, type AdminRoute } from "./admin-routes.js";

const BINARY = { type: "string", format: "binary" };

const json = (schema: object) => ({ "application/json": { schema } });

const responses = (status: number, content: object = json({ type: "object" })) => ({
  [status]: { description: "Success", content },
  default: { description: "A refusal or a fault", content: json({ $ref: "#/components/schemas/Error" }) },
});

const pathParameter = (name: string) => ({ name, in: "path", required: true, schema: { type: "string" } });

function without({ properties = {}, required = [], ...schema }: JsonSchema, omitted: string | undefined): JsonSchema {
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => name !== omitted)),
    required: required.filter((name) => name !== omitted),
  };
}

const queryParameters = ({ properties = {}, required = [] }: JsonSchema) =>
  Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));

const operation = ({ name, description }: Pick<Tool, "name" | "description">, tag: string) => ({
  operationId: name.replace(":", "_"),
  description,
  tags: [tag],
});

function adminOperation({ method, path, status = 200 }: AdminRoute, tool: Tool) {
  const inPath = /:(\w+)/.exec(path)?.[1];
  const schema = without(tool.schema(), inPath);
  if (path.startsWith("/export/")) return downloadOperation(tool, queryParameters(schema));
  return {
    ...operation(tool, path.startsWith("/admin") ? "admin" : "proposals"),
    parameters: [...(inPath ? [pathParameter(inPath)] : []), ...(method === "get" ? queryParameters(schema) : [])],
    ...((method === "post" || method === "patch") && { requestBody: { required: true, content: json(schema) } }),
    responses: responses(status, path.endsWith("/content") ? { "*/*": { schema: BINARY } } : undefined),
  };
}

function uploadOperation(tool: Tool, status: number) {
  const schema = tool.schema();
  const form = { ...schema, properties: { ...schema.properties, file: BINARY } };
  return {
    ...operation(tool, "files"),
    requestBody: { required: true, content: { "multipart/form-data": { schema: form } } },
    responses: responses(status),
  };
}

const downloadOperation = (tool: Tool, parameters: object[]) => ({
  ...operation(tool, "files"),
  parameters,
  responses: responses(200, { "*/*": { schema: BINARY } }),
});

/** Made from the same declarations as the tools, so it cannot drift from them. */
export function openApiDocument(catalogue: Catalogue, tools: ToolDescription[]) {
  const paths: Record<string, Record<string, object>> = {};
  const add = (method: string, path: string, details: object) => {
    const key = `/api${path.replace(/:(\w+)/, "{$1}")}`;
    paths[key] = { ...paths[key], [method]: details };
  };
  const addUnlisted = (method: string, path: string, name: string, describe: (tool: Tool) => object) => {
    const tool = catalogue.peek(name);
    if (tool && catalogue.offers(tool)) add(method, path, describe(tool));
  };

  for (const tool of tools) {
    const tag = catalogue.peek(tool.name)?.toolset ?? "other";
    add("post", `/tools/${tool.name}`, {
      ...operation(tool, tag),
      requestBody: { content: json(tool.inputSchema) },
      responses: responses(200),
    });
  }
  addUnlisted("post", "/documents", "upload_document", (tool) => uploadOperation(tool, 201));
  addUnlisted("get", "/documents/:id/content", "download_document", (tool) =>
    downloadOperation(tool, [pathParameter("id")]),
  );
  addUnlisted("post", "/import", "import_file", (tool) => uploadOperation(tool, 200));
  addUnlisted("get", "/export", "export_table", (tool) => downloadOperation(tool, queryParameters(tool.schema())));
  for (const route of ADMIN_ROUTES)
    addUnlisted(route.method, route.path, route.tool, (tool) => adminOperation(route, tool));

  return {
    openapi: "3.1.0",
    info: { title: "Millwright", version: VERSION, description: "The same tools, credentials and gate as over MCP." },
    security: [{ token: [] }, { profileId: [], profilePassword: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer" },
        profileId: { type: "apiKey", in: "header", name: "X-Profile-Id" },
        profilePassword: { type: "apiKey", in: "header", name: "X-Profile-Password" },
      },
      schemas: {
        Error: {
          type: "object",
          properties: {
            code: { type: "string", enum: Object.keys(ERROR_CODES) },
            message: { type: "string" },
            proposalId: { type: "string" },
            causes: { type: "array", items: { type: "object", required: ["code"] } },
          },
          required: ["code", "message"],
        },
      },
    },
  };
}
