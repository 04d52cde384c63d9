import { Command } from "commander";
import { VERSION } from "../core/version.js";
import { auditCommand } from "./audit.js";
import { backupCommands } from "./backup.js";
import { callCommand } from "./call.js";
import { connectCommand } from "./connect.js";
import { demoCommand } from "./demo.js";
import { docsCommand } from "./docs.js";
import { doctorCommand } from "./doctor.js";
import { documentCommand } from "./document.js";
import { exportCommand } from "./export.js";
import { freezeCommands } from "./freeze.js";
import { importCommand } from "./import.js";
import { profileCommand } from "./profile.js";
import { projectCommand } from "./project.js";
import { proposalCommand } from "./proposal.js";
import { serveCommand } from "./serve.js";
import { stdioCommand } from "./stdio.js";
import { tenantCommand } from "./tenant.js";
import { tokenCommand } from "./token.js";

export const program = new Command("millwright")
  .description("An MCP server for a plant's equipment inventory and its documentation.")
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see how to call it.")
  .addHelpText(
    "after",
    "\nStart with: millwright demo\nData lives in --home, or in PostgreSQL when MILLWRIGHT_DATABASE_URL is set.",
  )
  .exitOverride();

for (const register of [
  demoCommand,
  serveCommand,
  stdioCommand,
  docsCommand,
  connectCommand,
  tenantCommand,
  profileCommand,
  tokenCommand,
  proposalCommand,
  freezeCommands,
  projectCommand,
  documentCommand,
  callCommand,
  importCommand,
  exportCommand,
  auditCommand,
  backupCommands,
  doctorCommand,
]) {
  register(program);
}
