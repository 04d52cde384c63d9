import { Outlet } from "react-router";
import type { Values } from "../../api/client";
import { useSession } from "../../api/session";
import { type Field, recordList, recordRows, SITE } from "../../forms/fields";
import { label, t } from "../../text/translate";
import { Copyable } from "../../ui/copyable";
import { Badge } from "../../ui/layout";
import { NotAllowed, Notice } from "../../ui/states";

export const ForAdmins = () => (useSession().administers ? <Outlet /> : <NotAllowed />);

export const ROLE: Field = {
  name: "role",
  control: "choice",
  options: ["ROLE_VIEWER", "ROLE_TECHNICIEN", "ROLE_GESTIONNAIRE", "ROLE_ADMIN"],
  required: true,
};

export const SCOPES: Field = {
  name: "scopes",
  control: "long",
  required: true,
  hint: t("Such as tool:search_inventory or project:manuals. A star stands for all."),
};

export const NEW_RIGHTS = { role: "ROLE_VIEWER", scopes: "tool:* project:*" };

export const SITES: Field = {
  ...recordList("sites", SITE),
  text: t("Writes only at"),
  hint: t("With no site, it writes anywhere. It always reads the whole plant."),
};

/** A token or a profile, as its list gives it. */
export interface Scoped {
  scopes: string[];
  sites?: { id: string; path: string | null }[];
}

const otherScopes = ({ scopes }: Scoped) => scopes.filter((scope) => !scope.startsWith("site:")).join(" ");

const sitesOf = ({ sites = [] }: Scoped) => sites.map(({ id, path }) => ({ id, name: path ?? t("A deleted site") }));

export const scopeValues = (holder: Scoped) => ({
  scopes: otherScopes(holder),
  sites: recordRows(SITE, sitesOf(holder)),
});

export const scopesInWords = (holder: Scoped) =>
  [otherScopes(holder), ...sitesOf(holder).map(({ name }) => name)].join(" · ");

/** The server has one list for both fields, so a change to either sends what `all` has of both. */
export function withScopeList(values: Values, all = values): Values {
  const { scopes, sites, ...rest } = values;
  if (scopes === undefined && sites === undefined) return rest;
  const typed = String(all.scopes ?? "")
    .split(/[\s,]+/)
    .filter(Boolean);
  return { ...rest, scopes: [...typed, ...((all.sites ?? []) as string[]).map((site) => `site:${site}`)] };
}

export const Status = ({ status }: { status: string }) => (
  <Badge tone={status === "active" ? "good" : ""}>{label(status)}</Badge>
);

/** What an edit of these fields started from, for the server to check that nobody has changed it since. */
export const seenOf = (read: object, changed: Values): Values =>
  Object.fromEntries(Object.entries(read).filter(([name]) => name in changed));

export const ShownOnce = ({ owner, secret, dismiss }: { owner: string; secret: string; dismiss(): void }) => (
  <Notice tone="good" isNews>
    <strong>{t("Copy this now for {0}. It will not be shown again.", owner)}</strong>
    <Copyable text={secret} />
    <button type="button" onClick={dismiss}>
      {t("I have copied it")}
    </button>
  </Notice>
);
