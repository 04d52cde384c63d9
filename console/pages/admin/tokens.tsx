import { Ban, Plus } from "lucide-react";
import { useState } from "react";
import type { ListedToken } from "../../../src/access/tokens";
import { request, useAdmin, type Values, withoutBlanks } from "../../api/client";
import type { Field } from "../../forms/fields";
import { Form, Submit } from "../../forms/form";
import { amount, dayEdge, moment } from "../../text/format";
import { label, type Phrase, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, PageFrame } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { SetUps } from "./clients";
import { NEW_RIGHTS, ROLE, SCOPES, ShownOnce, Status, Warnings, withScopeList } from "./shared";

type Token = ListedToken & { warnings?: string[] };

const FIELDS: Field[] = [
  { name: "name", required: true },
  ROLE,
  { name: "rate", control: "number", required: true },
  { name: "expires", control: "date" },
  SCOPES,
  { name: "readOnly", control: "check" },
];

const Revoke = ({ id, name }: Token) => (
  <Action text={t("Revoke")} on={name} Icon={Ban} look="quiet">
    <Submit verb="Revoke" isDangerous save={() => request("DELETE", `admin/tokens/${id}`)}>
      <p>{t("It stops working at its next call. This cannot be undone.")}</p>
    </Submit>
  </Action>
);

const columnsWith = (own: Column<Token>): Column<Token>[] => [
  {
    header: label("name"),
    cell: ({ name, returnsTo, scopes }) => (
      <>
        {name}
        <small>{returnsTo ?? scopes.join(" ")}</small>
      </>
    ),
  },
  { header: label("role"), cell: ({ role, readOnly }) => label(role) + (readOnly ? ` · ${label("readOnly")}` : "") },
  own,
  { header: label("expires"), cell: ({ expiresAt }) => (expiresAt ? moment(expiresAt) : t("Never")) },
  { header: label("status"), cell: ({ status }) => <Status status={status} /> },
  { header: t("Actions"), kind: "actions", cell: (token) => token.status === "active" && <Revoke {...token} /> },
];

const Listed = ({ title, empty, rows, own }: { title: Phrase; empty: Phrase; rows: Token[]; own: Column<Token> }) => (
  <Card title={t(title)}>
    {rows.length === 0 ? (
      <Empty>{t(empty)}</Empty>
    ) : (
      <Table rows={rows} columns={columnsWith(own)} keyOf={({ id }) => id} />
    )}
  </Card>
);

export function Tokens() {
  const [made, setMade] = useState<Token & { token: string }>();
  const save = ({ expires, ...rest }: Values) =>
    request<Token & { token: string }>(
      "POST",
      "admin/tokens",
      withScopeList(withoutBlanks({ ...rest, expires: dayEdge(expires as string, "23:59:59.999") })),
    ).then(setMade);
  const query = useAdmin<{ items: Token[] }>("tokens");
  const isRevoked = query.data?.items.some(({ id, status }) => id === made?.id && status !== "active");
  const add = (
    <Action text={t("New token")} Icon={Plus} look="primary">
      <Form verb="Create" fields={FIELDS} initial={{ ...NEW_RIGHTS, rate: 60 }} save={save} />
    </Action>
  );
  return (
    <PageFrame
      title={t("Tokens and grants")}
      below={t("What agents and applications use to reach the plant.")}
      actions={add}
    >
      {made && !isRevoked && (
        <>
          <Warnings {...made} />
          <ShownOnce owner={made.name} secret={made.token} />
          <SetUps token={made.token} />
        </>
      )}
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
