import { basename } from "node:path";
import type { Command } from "commander";
import { realFolder } from "../access/projects.js";
import { localOperator } from "../core/caller.js";
import { sha256 } from "../core/ids.js";
import { type CommonOptions, dataCommand, withApp } from "./options.js";
import { reserveStdout, serveOnStdio } from "./stdio.js";

export function docsCommand(program: Command): void {
  dataCommand(program, "docs <folder>", "Serve one folder of Markdown on stdio, with no account and no set-up").action(
    async (folder: string, options: CommonOptions) => {
      const write = reserveStdout();
      const root = await realFolder(folder);
      const onlyProject = { id: `dir_${sha256(root).slice(0, 16)}`, slug: basename(root), root };
      await withApp({ ...options, onlyProject }, async (app) => {
        app.workers.turnOn(app.logger);
        const identify = () => ({ caller: localOperator(app.tenant.id) });
        await Promise.all([serveOnStdio({ gate: app.gate, identify }, write), app.warmUp([onlyProject])]);
      });
    },
  );
}
