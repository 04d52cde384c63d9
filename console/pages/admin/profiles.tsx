import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { Profile as ListedProfile } from "../../../src/access/profiles";
import { request, useAdmin, type Values, withoutBlanks } from "../../api/client";
import type { Field } from "../../forms/fields";
import { Form } from "../../forms/form";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { PageFrame, Reference } from "../../ui/layout";
import { Loaded, Notice, Warnings } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { Approval, HOLD, USUAL_MAX_RECORDS, withWholeNumbers } from "./holds";
import {
  NEW_RIGHTS,
  ROLE,
  SCOPES,
  type Scoped,
  ShownOnce,
  SITES,
  Status,
  scopesInWords,
  scopeValues,
  withScopeList,
} from "./shared";

type Profile = ListedProfile & Scoped & { password?: string; warnings?: string[] };

const password = (hint: string): Field => ({ name: "password", control: "password", hint });

const LIMITS: Field[] = [
  ...HOLD,
  { name: "rate", control: "number", hint: t("For all its OAuth grants together. Leave empty for no limit.") },
];

const LimitsNote = () => (
  <Notice>{t("Approval and limits hold for this person’s applications, and not for their console.")}</Notice>
);

const bodyOf = (values: Values, all?: Values) => withScopeList(withWholeNumbers(values), all);

type Saved = (profile: Profile) => void;

const EditProfile = ({
  id,
  name,
  role,
  scopes,
  sites,
  issuer,
  disabled,
  approval,
  maxRecords,
  rate,
  saved,
}: Profile & { saved: Saved }) => (
  <Action text={t("Edit")} on={name} Icon={Pencil} look="icon">
    <Form
      fields={[
        ...(issuer ? [] : [ROLE, password(t("Leave empty to keep it"))]),
        SCOPES,
        SITES,
        ...LIMITS,
        { name: "disabled", control: "check" },
      ]}
      initial={{ role, disabled, approval, maxRecords, rate, ...scopeValues({ scopes, sites }) }}
      save={(all, changed) => request<Profile>("PATCH", `admin/profiles/${id}`, bodyOf(changed, all)).then(saved)}
    >
      {issuer && <Notice>{t("This person’s groups at the company set their role, at each sign-in.")}</Notice>}
      <LimitsNote />
    </Form>
  </Action>
);

const columns = (saved: Saved): Column<Profile>[] => [
  {
    header: label("name"),
    cell: ({ name, issuer }) => (
      <>
        {name}
        {issuer && <small>{t("Company account")}</small>}
      </>
    ),
  },
  { header: label("role"), cell: ({ role }) => label(role) },
  { header: label("scopes"), cell: (profile) => <Reference>{scopesInWords(profile)}</Reference> },
  { header: label("approval"), cell: (profile) => <Approval {...profile} /> },
  { header: label("rate"), cell: ({ rate }) => (rate === null ? t("No limit") : amount(rate)) },
  { header: label("status"), cell: ({ disabled }) => <Status status={disabled ? "disabled" : "active"} /> },
  { header: t("Actions"), kind: "actions", cell: (profile) => <EditProfile {...profile} saved={saved} /> },
];

export function Profiles() {
  const [saved, setSaved] = useState<Profile>();
  const save = (all: Values) => request<Profile>("POST", "admin/profiles", bodyOf(withoutBlanks(all))).then(setSaved);
  const add = (
    <Action text={t("New profile")} Icon={Plus} look="primary">
      <Form
        verb="Create"
        fields={[
          { name: "name", required: true },
          ROLE,
          password(t("Leave empty to have one made up")),
          SCOPES,
          SITES,
          ...LIMITS,
        ]}
        initial={{ ...NEW_RIGHTS, approval: "never", maxRecords: USUAL_MAX_RECORDS }}
        save={save}
      >
        <LimitsNote />
      </Form>
    </Action>
  );
  return (
    <PageFrame
      title={t("Profiles")}
      below={t("People, who sign in with a password or their company account.")}
      actions={add}
    >
      <Warnings {...saved} />
      {saved?.password && <ShownOnce owner={saved.name} secret={saved.password} />}
      <div className="card">
        <Loaded query={useAdmin<{ items: Profile[] }>("profiles")}>
          {({ items }) => <Table rows={items} columns={columns(setSaved)} keyOf={({ id }) => id} />}
        </Loaded>
      </div>
    </PageFrame>
  );
}
