import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { Profile as ListedProfile } from "../../../src/access/profiles";
import { request, setSession, type Values, withoutBlanks } from "../../api/client";
import { useAdmin } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Session } from "../../api/types";
import type { Writer } from "../../api/writer";
import type { Typed } from "../../forms/draft";
import type { Field } from "../../forms/fields";
import { Form } from "../../forms/form";
import type { Fault } from "../../text/causes";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { PageFrame, Reference } from "../../ui/layout";
import { Loaded, Notice } from "../../ui/states";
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
  seenOf,
  withScopeList,
} from "./shared";

type Profile = ListedProfile & Scoped & { password?: string };

/** Nobody sees what they type in it, so it is asked twice. */
const passwordFields = (hint: string, { password }: Values): Field[] => [
  { name: "password", control: "password", hint },
  ...(password ? [{ name: "passwordAgain", control: "password", required: true } as const] : []),
];

const checkPassword = ({ password, passwordAgain }: Values): Fault[] =>
  password && passwordAgain && password !== passwordAgain
    ? [{ code: "PASSWORDS_DIFFER", argument: "passwordAgain" }]
    : [];

const LIMITS: Field[] = [
  ...HOLD,
  { name: "rate", control: "number", hint: t("For all its OAuth grants together. Leave empty for no limit.") },
];

const LimitsNote = () => (
  <Notice>{t("Approval and limits hold for this person’s applications, and not for their console.")}</Notice>
);

const bodyOf = ({ passwordAgain, ...values }: Values, all?: Values) => withScopeList(withWholeNumbers(values), all);

const valuesOf = (profile: Profile): Values => ({ ...profile, ...scopeValues(profile), read: profile });

async function presentValues(id: string): Promise<Values> {
  const { items } = await request<{ items: Profile[] }>("GET", "admin/profiles");
  return Object.assign({}, ...items.filter((profile) => profile.id === id).map(valuesOf));
}

function EditProfile({ profile }: { profile: Profile }) {
  const { id, issuer } = profile;
  const isOwn = useSession().id === id;
  const fields = (values: Values): Field[] => [
    { name: "read", control: "hidden" },
    ...(issuer ? [] : [ROLE, ...passwordFields(t("Leave empty to keep it"), values)]),
    SCOPES,
    SITES,
    ...LIMITS,
    { name: "disabled", control: "check" },
  ];

  async function save(write: Writer, changed: Values, { all }: Typed) {
    const body = bodyOf(changed, all);
    const saved = await write.send<Profile>("PATCH", `admin/profiles/${id}`, {
      ...body,
      seen: seenOf(Object(all.read), body),
    });
    const { password } = changed;
    // A new password ends every session of its profile, this one too.
    if (isOwn && password && !saved.disabled)
      await request<Session>("POST", "session", { profile: id, password }).then(setSession, () => {});
    return { ...saved, hasNewPassword: Boolean(password) };
  }

  return (
    <Form
      edits
      fields={fields}
      initial={valuesOf(profile)}
      present={() => presentValues(id)}
      check={checkPassword}
      save={save}
      said={({ hasNewPassword, name }) => (hasNewPassword ? t("The password of {0} is changed.", name) : t("Done"))}
    >
      {issuer && <Notice>{t("This person’s groups at the company set their role, at each sign-in.")}</Notice>}
      <LimitsNote />
    </Form>
  );
}

const COLUMNS: Column<Profile>[] = [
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
  {
    header: t("Actions"),
    kind: "actions",
    cell: (profile) => (
      <Action text={t("Edit")} on={profile.name} Icon={Pencil} look="icon">
        <EditProfile profile={profile} />
      </Action>
    ),
  },
];

export function Profiles() {
  const [made, setMade] = useState<Profile[]>([]);
  const add = (
    <Action text={t("New profile")} Icon={Plus} look="primary">
      <Form
        verb="Create"
        fields={(values) => [
          { name: "name", required: true },
          ROLE,
          ...passwordFields(t("Leave empty to have one made up"), values),
          SCOPES,
          SITES,
          ...LIMITS,
        ]}
        initial={{ ...NEW_RIGHTS, approval: "never", maxRecords: USUAL_MAX_RECORDS }}
        check={checkPassword}
        save={(write, all) => write.send<Profile>("POST", "admin/profiles", bodyOf(withoutBlanks(all)))}
        done={(profile) => setMade((others) => [...others, profile])}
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
      {made.map(
        ({ id, name, password }) =>
          password && (
            <ShownOnce
              key={id}
              owner={name}
              secret={password}
              dismiss={() => setMade(made.filter((other) => other.id !== id))}
            />
          ),
      )}
      <div className="card">
        <Loaded query={useAdmin<{ items: Profile[] }>("profiles")}>
          {({ items }) => <Table rows={items} columns={COLUMNS} keyOf={({ id }) => id} />}
        </Loaded>
      </div>
    </PageFrame>
  );
}
