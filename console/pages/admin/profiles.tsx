import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { Profile as ListedProfile } from "../../../src/access/profiles";
import { request, useAdmin, type Values, withoutBlanks } from "../../api/client";
import type { Field } from "../../forms/fields";
import { Form } from "../../forms/form";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { PageFrame, Reference } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { NEW_RIGHTS, ROLE, SCOPES, ShownOnce, Status, Warnings, withScopeList } from "./shared";

type Profile = ListedProfile & { password?: string; warnings?: string[] };

const password = (hint: string): Field => ({ name: "password", control: "password", hint });

type Saved = (profile: Profile) => void;

const EditProfile = ({ id, name, role, scopes, disabled, saved }: Profile & { saved: Saved }) => (
  <Action text={t("Edit")} on={name} Icon={Pencil} look="icon">
    <Form
      fields={[ROLE, password(t("Leave empty to keep it")), SCOPES, { name: "disabled", control: "check" }]}
      initial={{ role, disabled, scopes: scopes.join(" ") }}
      save={(_, changed) => request<Profile>("PATCH", `admin/profiles/${id}`, withScopeList(changed)).then(saved)}
    />
  </Action>
);

const columns = (saved: Saved): Column<Profile>[] => [
  { header: label("name"), cell: ({ name }) => name },
  { header: label("role"), cell: ({ role }) => label(role) },
  { header: label("scopes"), cell: ({ scopes }) => <Reference>{scopes.join(" ")}</Reference> },
  { header: label("status"), cell: ({ disabled }) => <Status status={disabled ? "disabled" : "active"} /> },
  { header: t("Actions"), kind: "actions", cell: (profile) => <EditProfile {...profile} saved={saved} /> },
];

export function Profiles() {
  const [saved, setSaved] = useState<Profile>();
  const save = (all: Values) =>
    request<Profile>("POST", "admin/profiles", withScopeList(withoutBlanks(all))).then(setSaved);
  const add = (
    <Action text={t("New profile")} Icon={Plus} look="primary">
      <Form
        verb="Create"
        fields={[{ name: "name", required: true }, ROLE, password(t("Leave empty to have one made up")), SCOPES]}
        initial={NEW_RIGHTS}
        save={save}
      />
    </Action>
  );
  return (
    <PageFrame title={t("Profiles")} below={t("People, who sign in with a password.")} actions={add}>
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
