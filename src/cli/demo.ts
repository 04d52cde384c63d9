import { existsSync } from "node:fs";
import { cp, readFile, rmdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { addProject, listProjects } from "../access/projects.js";
import type { DemoCredentials } from "../operations/demo-plant.js";
import { inOwnProcess } from "../workers/worker-process.js";
import { type CommonOptions, homeCommand, portOption, withApp } from "./options.js";
import { report } from "./output.js";
import { serveHttp } from "./serve.js";

const SAMPLES = fileURLToPath(new URL("../../demo/", import.meta.url));
const CREDENTIALS = "credentials.json";

/** Built aside and then moved into place, so that an interrupted first run leaves no half of a plant. */
async function createDemo(parent: string, home: string): Promise<void> {
  const { withDraft } = await import("../core/drafts.js");
  const { renameWhenFree } = await import("../core/renaming.js");
  const { makeFolder } = await import("../store/store.js");
  try {
    await withDraft(makeFolder(parent), "demo", async (draft) => {
      const credentials = await inOwnProcess<DemoCredentials>({ home: draft }, "demo", undefined);
      await cp(join(SAMPLES, "procedures"), join(draft, "procedures"), { recursive: true });
      // Kept, unlike real credentials, so that a client set up once works at every later run.
      await writeFile(join(draft, CREDENTIALS), JSON.stringify(credentials), { mode: 0o600 });
      // Windows renames nothing onto a folder, even an empty one.
      await rmdir(home).catch(() => {});
      await renameWhenFree(draft, home);
    });
  } catch (error) {
    // Another first run may have finished before this one.
    if (!existsSync(join(home, CREDENTIALS))) throw error;
  }
}

const heldAgent = (url: string, heldToken: string) => `
A second agent's risky writes wait for a person. Its first proposal is at ${url}/#/proposals
  Its token  ${heldToken}
`;

const welcome = (url: string, home: string, { token, heldToken, profile, password }: DemoCredentials) => `
Millwright is serving a demo plant. Its sites, machines, suppliers and procedures are invented.

  Console    ${url}/
  Profile    ${profile}
  Password   ${password}

  MCP URL    ${url}/mcp
  Token      ${token}

Connect Claude Code:
  claude mcp add --transport http millwright ${url}/mcp --header "Authorization: Bearer ${token}"

Then ask: "Operculeuse ligne 1, défaut E217" or "When is the compressor's next service, and do I have the parts?"
${heldToken ? heldAgent(url, heldToken) : ""}
Your changes are kept in ${home}: give that as --home to other commands, or delete it to start afresh.
Press Ctrl-C to stop.`;

export function demoCommand(program: Command): void {
  homeCommand(program, "demo", "Load an invented plant into a home of its own, serve it, and say how to connect")
    .addOption(portOption())
    .action(async (options: CommonOptions & { port: number }) => {
      const { defaultHome } = await import("../app.js");
      const { removeAbandonedDrafts } = await import("../core/drafts.js");
      const parent = resolve(options.home || defaultHome());
      const home = join(parent, "demo");
      await removeAbandonedDrafts(parent);
      if (!existsSync(join(home, CREDENTIALS))) await createDemo(parent, home);
      const credentials: DemoCredentials = JSON.parse(await readFile(join(home, CREDENTIALS), "utf8"));

      await withApp({ home, database: undefined }, async (app) => {
        const { access } = app.store;
        const projects = await listProjects(access, app.tenant.id);
        if (projects.length === 0) await addProject(access, app.tenant.id, "procedures", join(home, "procedures"));
        await serveHttp(app, { host: "127.0.0.1", port: options.port }, (url) =>
          report({ url, home, ...credentials }, welcome(url, home, credentials)),
        );
      });
    });
}
