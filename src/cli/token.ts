import type { Command } from "commander";
import { withSitePaths } from "../access/site-scopes.js";
import {
  createToken,
  editToken,
  HIGHEST_RATE,
  listTokens,
  type NewToken,
  readExpiry,
  revokeToken,
} from "../access/tokens.js";
import { administer, type CommonOptions, dataCommand, parsedBy, wholeNumber, withApp } from "./options.js";
import { note, report, table } from "./output.js";
import {
  holdInWords,
  roleOption,
  type ScopeOptions,
  scopesFrom,
  withHoldOptions,
  withScopeOptions,
  withSitesInWords,
} from "./rights.js";

export function tokenCommand(program: Command): void {
  const token = program.command("token").description("Manage tokens: the credentials of agents and programs");

  withHoldOptions(withScopeOptions(dataCommand(token, "create <name>", "Create a token, and show it once")))
    .addOption(roleOption().default("viewer"))
    .option("--read-only", "refuse every tool that writes, comments included")
    .option("--rate <calls>", "calls a minute for each tool", wholeNumber(1, HIGHEST_RATE), 60)
    .option("--own-quota", "count its calls apart: by default, a tenant's tokens use up each other's rate")
    .option(
      "--expires <when>",
      "90d, a date, or never",
      parsedBy((text) => readExpiry(text) ?? "never"),
      "never",
    )
    .action((name: string, options: CommonOptions & ScopeOptions & Omit<NewToken, "name">) =>
      withApp(options, async (app) => {
        const created = await administer(app, "create_token", async () =>
          createToken(app.store.access, app.tenant.id, { ...options, name, scopes: await scopesFrom(app, options) }),
        );
        const warning = created.status === "expired" ? " Its expiry is already past." : "";
        note(`Created token ${created.name} (${created.id}), ${created.role}. It is shown only now.${warning}`);
        if (created.role !== "ROLE_VIEWER" && !created.readOnly && !options.approval)
          note(
            `It writes with nobody's approval. To hold what is risky: millwright token set ${created.id} --approval risky`,
          );
        report(created, created.token);
      }),
    );

  withHoldOptions(dataCommand(token, "set <id>", "Change a token's approval or rate, from its next call"))
    .option("--rate <calls>", "calls a minute for each tool", wholeNumber(1, HIGHEST_RATE))
    .action(
      (id: string, options: CommonOptions & Pick<NewToken, "approval" | "maxRecords" | "rate">, command: Command) => {
        if ([options.approval, options.maxRecords, options.rate].every((value) => value === undefined))
          command.error("error: give an option that says what to change");
        return withApp(options, async (app) => {
          const changed = await administer(app, "edit_token", () =>
            editToken(app.store.access, app.tenant.id, id, options),
          );
          report(
            changed,
            `Changed token ${changed.name} (${changed.id}): ${holdInWords(changed)}, rate ${changed.rate}.`,
          );
        });
      },
    );

  dataCommand(token, "list", "List the tokens and the OAuth grants").action((options: CommonOptions) =>
    withApp(options, async ({ store, sites, tenant }) => {
      const tokens = await withSitePaths(sites, tenant.id, await listTokens(store.access, tenant.id));
      const columns = [
        "id",
        "name",
        "profile",
        "status",
        "role",
        "readOnly",
        "approval",
        "rate",
        "expiresAt",
        "sites",
        "scopes",
      ] as const;
      report(
        tokens,
        table(tokens.map(withSitesInWords), [...columns], "No tokens. Create one with: millwright token create"),
      );
    }),
  );

  dataCommand(token, "revoke <id>", "Refuse a token or a grant, from its next call").action(
    (id: string, options: CommonOptions) =>
      withApp(options, async (app) => {
        const revoked = await administer(app, "revoke_token", () => revokeToken(app.store.access, app.tenant.id, id));
        report(revoked, `Token ${revoked.name} (${revoked.id}) is revoked.`);
      }),
  );
}
