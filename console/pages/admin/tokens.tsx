import { Ban, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { ListedToken } from "../../../src/access/tokens";
import { request, type Values, withoutBlanks } from "../../api/client";
import { useAdmin } from "../../api/reads";
import type { Writer } from "../../api/writer";
import type { Field } from "../../forms/fields";
import { Form } from "../../forms/form";
import { Submit } from "../../forms/submit";
import { FreezeInWords } from "../../parts/freeze";
import { amount, dayEdge, moment } from "../../text/format";
import { label, type Phrase, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, PageFrame } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { SetUps } from "./clients";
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
  seenOf,
  withScopeList,
} from "./shared";
import { UndoAgent } from "./undo-agent";

type Token = ListedToken & Scoped;
type NewToken = Token & { token: string };

const RATE: Field = { name: "rate", control: "number", required: true };

const FIELDS: Field[] = [
  { name: "name", required: true },
  ROLE,
  ...HOLD,
  RATE,
  { name: "expires", control: "date" },
  SCOPES,
  SITES,
  { name: "readOnly", control: "check" },
];

const NEW_TOKEN = { ...NEW_RIGHTS, approval: "risky", maxRecords: USUAL_MAX_RECORDS, rate: 60 };

const EditToken = ({ id, name, approval, maxRecords, rate }: Token) => (
  <Action text={t("Edit")} on={name} Icon={Pencil} look="icon">
    <Form
      edits
      fields={[...HOLD, RATE]}
      initial={{ approval, maxRecords, rate }}
      present={async () => ({
        ...(await request<{ items: Token[] }>("GET", "admin/tokens")).items.find((token) => token.id === id),
      })}
      save={(write, changed, { before }) =>
        write.send("PATCH", `admin/tokens/${id}`, {
          ...withWholeNumbers(changed),
          seen: seenOf(withWholeNumbers(before), changed),
        })
      }
    />
  </Action>
);

const Revoke = ({ id, name }: Token) => (
  <Action text={t("Revoke")} on={name} Icon={Ban} look="quiet">
    <Submit verb="Revoke" isDangerous save={(write) => write.send("DELETE", `admin/tokens/${id}`)}>
      <p>{t("It stops working at its next call. This cannot be undone.")}</p>
    </Submit>
  </Action>
);

const columnsWith = (own: Column<Token>): Column<Token>[] => [
  {
    header: label("name"),
    cell: ({ name, returnsTo, scopes, sites }) => (
      <>
        {name}
        <small>{returnsTo ?? scopesInWords({ scopes, sites })}</small>
      </>
    ),
  },
  { header: label("role"), cell: ({ role, readOnly }) => label(role) + (readOnly ? ` · ${label("readOnly")}` : "") },
  own,
  { header: label("approval"), cell: (token) => <Approval {...token} /> },
  { header: label("expires"), cell: ({ expiresAt }) => (expiresAt ? moment(expiresAt) : t("Never")) },
  { header: label("status"), cell: ({ status }) => <Status status={status} /> },
  {
    header: t("Actions"),
    kind: "actions",
    cell: (token) => (
      <>
        {token.status === "active" && token.kind === "token" && <EditToken {...token} />}
        <UndoAgent {...token} />
        {token.status === "active" && <Revoke {...token} />}
      </>
    ),
  },
];

interface ListedProps {
  title: Phrase;
  empty: Phrase;
  note?: Phrase;
  rows: Token[];
  own: Column<Token>;
}

const Listed = ({ title, empty, note, rows, own }: ListedProps) => (
  <Card title={t(title)}>
    {note && rows.length > 0 && <small>{t(note)}</small>}
    {rows.length === 0 ? (
      <Empty>{t(empty)}</Empty>
    ) : (
      <Table rows={rows} columns={columnsWith(own)} keyOf={({ id }) => id} />
    )}
  </Card>
);

export function Tokens() {
  const [made, setMade] = useState<NewToken[]>([]);
  const save = (write: Writer, { expires, ...rest }: Values) =>
    write.send<NewToken>(
      "POST",
      "admin/tokens",
      withScopeList(withoutBlanks({ ...withWholeNumbers(rest), expires: dayEdge(expires as string, "23:59:59.999") })),
    );
  const query = useAdmin<{ items: Token[] }>("tokens");
  const working = made.filter(
    (token) => !query.data?.items.some(({ id, status }) => id === token.id && status !== "active"),
  );
  const add = (
    <Action text={t("New token")} Icon={Plus} look="primary">
      <Form
        verb="Create"
        fields={FIELDS}
        initial={NEW_TOKEN}
        save={save}
        done={(token) => setMade((others) => [...others, token])}
      />
    </Action>
  );
  return (
    <PageFrame
      title={t("Tokens and grants")}
      below={t("What agents and applications use to reach the plant.")}
      actions={
        <>
          <FreezeInWords />
          {add}
        </>
      }
    >
      {working.map(({ id, name, token }) => (
        <ShownOnce
          key={id}
          owner={name}
          secret={token}
          dismiss={() => setMade(made.filter((other) => other.id !== id))}
        />
      ))}
      {working.length > 0 && <SetUps token={working.at(-1)?.token} />}
      <Loaded query={query}>
        {({ items }) => (
          <>
            <Listed
              title="Tokens"
              empty="No token yet."
              rows={items.filter(({ kind }) => kind === "token")}
              own={{ header: label("rate"), cell: ({ rate }) => amount(rate ?? 0) }}
            />
            <Listed
              title="OAuth grants"
              note="A grant follows its profile. Change its approval under Profiles."
              empty="Nobody has signed in from an application yet."
              rows={items.filter(({ kind }) => kind === "grant")}
              own={{ header: label("profile"), cell: ({ profile }) => profile }}
            />
          </>
        )}
      </Loaded>
    </PageFrame>
  );
}
