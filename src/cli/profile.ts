import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import type { GivenHold } from "../access/holds.js";
import { addProfile, editProfile, listProfiles, newPassword } from "../access/profiles.js";
import { withSitePaths } from "../access/site-scopes.js";
import { HIGHEST_RATE } from "../access/tokens.js";
import { administer, type CommonOptions, dataCommand, wholeNumber, withApp } from "./options.js";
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

interface ProfileOptions extends CommonOptions, ScopeOptions, GivenHold {
  rate?: number | "none";
  role?: string;
  passwordStdin?: boolean;
  resetPassword?: boolean;
  enable?: boolean;
}

const givenPassword = async ({ passwordStdin }: ProfileOptions) =>
  passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, "") : undefined;

const passwordOption = () => new Option("--password-stdin", "read the password from standard input");

const withRightsOptions = (command: Command) =>
  withHoldOptions(withScopeOptions(command)).option(
    "--rate <calls>",
    "calls a minute for each tool, for its OAuth grants together, or none",
    (text) => (text === "none" ? text : wholeNumber(1, HIGHEST_RATE)(text)),
  );

const limitsFrom = ({ approval, maxRecords, rate }: ProfileOptions) => ({
  approval,
  maxRecords,
  rate: rate === "none" ? null : rate,
});

const shownOnce = (password: string | undefined) => (password ? `\nPassword, shown only now: ${password}` : "");

export function profileCommand(program: Command): void {
  const profile = program.command("profile").description("Manage profiles: people who sign in with a password");

  withRightsOptions(dataCommand(profile, "add <name>", "Add a profile. Makes up a password unless given one"))
    .addOption(roleOption().makeOptionMandatory())
    .addOption(passwordOption())
    .action((name: string, options: ProfileOptions & { role: string }) =>
      withApp(options, async (app) => {
        const given = {
          name,
          role: options.role,
          scopes: await scopesFrom(app, options),
          password: await givenPassword(options),
          ...limitsFrom(options),
        };
        const added = await administer(app, "add_profile", () => addProfile(app.store.access, app.tenant.id, given));
        report(added, `Added profile ${added.name} (${added.id}), ${added.role}.${shownOnce(added.password)}`);
      }),
    );

  dataCommand(profile, "list", "List the profiles").action((options: CommonOptions) =>
    withApp(options, async ({ store, sites, tenant }) => {
      const profiles = await withSitePaths(sites, tenant.id, await listProfiles(store.access, tenant.id));
      report(
        profiles,
        table(
          profiles.map(withSitesInWords),
          ["id", "name", "role", "disabled", "approval", "rate", "sites", "scopes"],
          "No profiles. Add one with: millwright profile add",
        ),
      );
    }),
  );

  withRightsOptions(
    dataCommand(
      profile,
      "set <name>",
      "Change a profile's role, scopes, approval, rate or password, from its next call",
    ),
  )
    .addOption(roleOption())
    .addOption(passwordOption())
    .addOption(new Option("--reset-password", "make up a new password").conflicts("passwordStdin"))
    .option("--enable", "let a disabled profile in again")
    .action((name: string, options: ProfileOptions, command: Command) =>
      withApp(options, async (app) => {
        const madeUp = options.resetPassword ? newPassword() : undefined;
        const edit = {
          role: options.role,
          scopes: await scopesFrom(app, options),
          password: madeUp ?? (await givenPassword(options)),
          disabled: options.enable ? false : undefined,
          ...limitsFrom(options),
        };
        if (Object.values(edit).every((value) => value === undefined))
          command.error("error: give an option that says what to change");
        const changed = await administer(app, "edit_profile", () =>
          editProfile(app.store.access, app.tenant.id, name, edit),
        );
        for (const warning of changed.warnings ?? []) note(`Warning: ${warning}`);
        report(
          { ...changed, password: madeUp },
          `Changed profile ${changed.name}, ${changed.role}, ${holdInWords(changed)}.${shownOnce(madeUp)}`,
        );
      }),
    );

  dataCommand(profile, "disable <name>", "Refuse a profile, from its next call").action(
    (name: string, options: CommonOptions) =>
      withApp(options, async (app) => {
        const changed = await administer(app, "disable_profile", () =>
          editProfile(app.store.access, app.tenant.id, name, { disabled: true }),
        );
        report(changed, `Profile ${changed.name} is disabled. "profile set --enable" lets it in again.`);
      }),
  );
}
