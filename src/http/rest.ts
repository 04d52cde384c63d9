import { type Context, Hono } from "hono";
import { type Download, isDownload } from "../core/files.js";
import type { Outcome } from "../gate/gate.js";
import { ADMIN_ROUTES } from "./admin-routes.js";
import { downloadResponse, withUpload } from "./files.js";
import { openApiDocument } from "./openapi.js";
import { type Env, HttpRefusal, type Identify, jsonBody } from "./requests.js";
import { safeguards } from "./safeguards.js";

export function dataOf({ data, error }: Outcome): object {
  if (error) throw error;
  return data;
}

/** Routes have no rules of their own: each one is a call to the gate. */
export function restRoutes(known: Identify) {
  const routes = new Hono<Env>();

  const unlisted = async (context: Context<Env>, tool: string, input: unknown) =>
    dataOf(await context.get("gate").callUnlisted(await known(context), tool, input));

  // The gate finds a tool by its name, so it cannot know the type of the reply.
  const download = async (context: Context<Env>, tool: "download_document" | "export_table", input: object) =>
    downloadResponse((await unlisted(context, tool, input)) as Download);

  routes.use(async (context, next) => {
    await next();
    context.res.headers.set("cache-control", "no-store");
    context.res.headers.set("x-content-type-options", "nosniff");
  });

  routes.use(safeguards);

  routes.get("/openapi.json", async ({ json, var: { gate } }) =>
    json(openApiDocument(gate.catalogue, await gate.list(undefined))),
  );

  routes.post("/tools/:name", async (context) =>
    context.json(
      dataOf(await context.get("gate").call(await known(context), context.req.param("name"), () => jsonBody(context))),
    ),
  );

  routes.all("/tools/:name", () => {
    throw new HttpRefusal(405, "Call a tool with POST, and its arguments as a JSON object.");
  });

  routes.post("/documents", async (context) =>
    context.json(await withUpload(context.req.raw, (receive) => unlisted(context, "upload_document", receive)), 201),
  );

  routes.get("/documents/:documentId/content", (context) =>
    download(context, "download_document", context.req.param()),
  );

  routes.post("/import", async (context) =>
    context.json(await withUpload(context.req.raw, (receive) => unlisted(context, "import_file", receive))),
  );

  routes.get("/export", (context) => download(context, "export_table", context.req.query()));

  for (const { method, path, tool, status = 200 } of ADMIN_ROUTES) {
    routes.on(method, path, async (context) => {
      const input = async () => ({
        ...(method === "get" ? context.req.query() : await jsonBody(context)),
        ...context.req.param(),
      });
      const reply = await unlisted(context, tool, input);
      return isDownload(reply) ? downloadResponse(reply) : context.json(reply, status);
    });
  }

  return routes;
}
