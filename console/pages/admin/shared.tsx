import { Outlet } from "react-router";
import type { Values } from "../../api/client";
import { useSession } from "../../api/session";
import type { Field } from "../../forms/fields";
import { label, t } from "../../text/translate";
import { Copyable } from "../../ui/copyable";
import { Badge } from "../../ui/layout";
import { NotAllowed, Notice } from "../../ui/states";

export const ForAdmins = () => (useSession().role === "ROLE_ADMIN" ? <Outlet /> : <NotAllowed />);

export const ROLE: Field = {
  name: "role",
  control: "choice",
  options: ["ROLE_VIEWER", "ROLE_GESTIONNAIRE", "ROLE_ADMIN"],
  required: true,
};

export const SCOPES: Field = {
  name: "scopes",
  control: "long",
  required: true,
  hint: t("Such as tool:search_inventory or project:manuals. A star stands for all."),
};

export const NEW_RIGHTS = { role: "ROLE_VIEWER", scopes: "tool:* project:*" };

export const withScopeList = ({ scopes, ...rest }: Values): Values => ({
  ...rest,
  scopes: scopes
    ? String(scopes)
        .split(/[\s,]+/)
        .filter(Boolean)
    : undefined,
});

export const Status = ({ status }: { status: string }) => (
  <Badge tone={status === "active" ? "good" : ""}>{label(status)}</Badge>
);

export const ShownOnce = ({ owner, secret }: { owner: string; secret: string }) => (
  <Notice tone="good">
    <strong>{t("Copy this now for {0}. It will not be shown again.", owner)}</strong>
    <Copyable text={secret} />
  </Notice>
);
