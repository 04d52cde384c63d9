import { readFileSync } from "node:fs";
import { program } from "../../dist/cli/program.js";
import * as library from "../../dist/index.js";
import { rpc } from "./clients.js";

function* commandsOf(parent, path = []) {
  for (const command of parent.commands) {
    const names = [...path, command.name()];
    yield [names.join(" "), commandSchema(command)];
    yield* commandsOf(command, names);
  }
}

/** A command as a JSON Schema, so that one comparison serves tools and commands. */
function commandSchema({ options, registeredArguments }) {
  const inputs = [
    ...registeredArguments.map((argument, index) => [`argument ${index + 1}`, argument, argument.required, "string"]),
    ...options.map((option) => [option.long, option, option.mandatory, option.isBoolean() ? "boolean" : "string"]),
  ];
  return {
    properties: Object.fromEntries(
      inputs.map(([name, { argChoices, defaultValue }, , type]) => [
        name,
        { type, enum: argChoices, default: defaultValue },
      ]),
    ),
    required: inputs.filter(([, , isRequired]) => isRequired).map(([name]) => name),
  };
}

const ROUTES_BESIDE_OPENAPI = [
  ...["POST /mcp", "POST /_mcp", "GET /", "GET /healthz", "GET /readyz", "GET /metrics", "GET /api/openapi.json"],
  ...["GET /api/session", "POST /api/session", "DELETE /api/session"],
  ...["", "/mcp", "/_mcp"].map((path) => `GET /.well-known/oauth-protected-resource${path}`),
  ...["GET /.well-known/oauth-authorization-server", "GET /.well-known/openid-configuration"],
];

async function routesOf(server) {
  const json = async (path) => (await server.fetch(path)).json();
  const { paths } = await json("/api/openapi.json");
  const oauth = await json("/.well-known/oauth-authorization-server");
  const endpoint = (method, name) => `${method} ${new URL(oauth[name]).pathname}`;
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  return [
    ...new Set([
      ...ROUTES_BESIDE_OPENAPI,
      ...documented.filter((route) => !route.includes("/api/tools/")),
      "POST /api/tools/ping",
      ...["authorization_endpoint", "jwks_uri"].map((name) => endpoint("GET", name)),
      ...["token_endpoint", "registration_endpoint", "revocation_endpoint"].map((name) => endpoint("POST", name)),
    ]),
  ];
}

function exportedTypes() {
  const declarations = readFileSync(new URL("../../dist/index.d.ts", import.meta.url), "utf8");
  const listed = /export type \{(.*)\}/.exec(declarations)[1].match(/\w+/g);
  return [...listed, ...Array.from(declarations.matchAll(/export interface (\w+)/g), ([, name]) => name)];
}

/** All that a program can rely on. `server` has a public URL, and `headers` are those of a caller. */
export async function interfaceOf(server, headers) {
  const list = async (method) => (await server.post("/mcp", rpc(method), headers)).body.result;
  const { catalogue } = server.app.gate;
  const behindRoutes = ["upload_document", "download_document", "import_file", "export_table"];
  const { ADMIN_ROUTES } = await import("../../dist/http/admin-routes.js");
  const tools = [
    ...catalogue.list(),
    ...[...behindRoutes, ...ADMIN_ROUTES.map(({ tool }) => tool)].map((name) => catalogue.peek(name)),
  ];
  const everything = {
    tools: Object.fromEntries(tools.map((tool) => [tool.name, tool.schema()])),
    rights: tools.map(({ name, role, toolset = "any" }) => `${name} ${role} ${toolset}`),
    commands: Object.fromEntries(commandsOf(program)),
    resources: [
      ...(await list("resources/list")).resources.map(({ uri }) => uri),
      ...(await list("resources/templates/list")).resourceTemplates.map(({ uriTemplate }) => uriTemplate),
    ],
    routes: await routesOf(server),
    exports: [...Object.keys(library), ...exportedTypes()],
  };
  return JSON.parse(JSON.stringify(everything, (key, value) => (isProse(key, value) ? undefined : value)));
}

const isProse = (key, value) => key === "description" && typeof value === "string";

const typesOf = (schema) => [schema.type ?? []].flat();

const branchesOf = (schema) =>
  schema.anyOf ?? (Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema]);

/** The ways in which `now` refuses, or reads otherwise, an input that `released` took. */
export function narrowings(released, now, path) {
  if (!now) return [`${path} is gone`];
  return branchesOf(released).flatMap((was) => {
    const [type] = typesOf(was);
    const is = branchesOf(now).find((branch) => typesOf(branch)[0] === type);
    if (!is) return `${path} no longer takes a ${type}`;
    const defaults = [released.default, now.default].map((value) => JSON.stringify(value));
    const lostValues = is.enum ? (was.enum ?? ["any text"]).filter((value) => !is.enum.includes(value)) : [];
    const tighter = [
      ...["minimum", "exclusiveMinimum", "minItems", "minLength"].filter((key) => is[key] > (was[key] ?? -Infinity)),
      ...["maximum", "exclusiveMaximum", "maxItems", "maxLength"].filter((key) => is[key] < (was[key] ?? Infinity)),
      ...["pattern", "format"].filter((key) => is[key] && is[key] !== was[key]),
    ];
    return [
      ...(defaults[0] !== undefined && defaults[0] !== defaults[1] ? [`${path} has another default`] : []),
      ...lostValues.map((value) => `${path} no longer takes ${value}`),
      ...tighter.map((key) => `${path} has a tighter ${key}`),
      ...(is.required ?? []).filter((name) => !was.required?.includes(name)).map((name) => `${path} requires ${name}`),
      ...(was.items ? narrowings(was.items, is.items, `${path}[]`) : []),
      ...Object.entries(was.properties ?? {}).flatMap(([name, property]) =>
        narrowings(property, is.properties?.[name], `${path}.${name}`),
      ),
    ];
  });
}
