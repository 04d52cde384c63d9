import type { Command } from "commander";
import { plural } from "../core/text.js";
import { type CommonOptions, dataCommand, withApp } from "./options.js";
import { progressLine, report } from "./output.js";
import { embedAllOf } from "./project.js";

export function documentCommand(program: Command): void {
  const parent = program.command("document").description("Look after the files attached to records");
  dataCommand(parent, "index", "Do now what a server does in the background: OCR, new readings and embeddings").action(
    (options: CommonOptions) =>
      withApp(options, async (app) => {
        await app.reading.finish(progressLine());
        const index = await app.indexOf({ tenantId: app.tenant.id });
        await index.refresh();
        const mode = await embedAllOf(index);
        const { passages } = await index.status();
        report({ passages, mode }, `All attachments are read: ${plural(passages, "passage")}. Search mode: ${mode}.`);
      }),
  );
}
