import type { Command } from "commander";
import type { Freeze } from "../access/freeze.js";
import { type CommonOptions, callAsOperator, dataCommand, withApp } from "./options.js";
import { report } from "./output.js";

export function freezeCommands(program: Command): void {
  dataCommand(
    program,
    "freeze",
    "Stop every write to the inventory, but from the console and this command line",
  ).action((options: CommonOptions) =>
    withApp(options, async (app) => {
      const state = await callAsOperator<Freeze>(app, "admin:freeze", {});
      report(state, `Tenant ${app.tenant.name} is frozen, since ${state.frozenAt}. To end that: millwright unfreeze`);
    }),
  );

  dataCommand(program, "unfreeze", "Let programs write to the inventory again").action((options: CommonOptions) =>
    withApp(options, async (app) => {
      report(await callAsOperator(app, "admin:unfreeze", {}), `Tenant ${app.tenant.name} is not frozen.`);
    }),
  );
}
