import { Copy, Pencil, Plus } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { useTool } from "../../api/client";
import { isPart, KINDS } from "../../api/kinds";
import { IfAllowed } from "../../api/session";
import type { Entity, Kind } from "../../api/types";
import { Remove } from "../../forms/form";
import { Changes } from "../../parts/changes";
import { Comments } from "../../parts/comments";
import { Documents } from "../../parts/documents";
import { Fact } from "../../parts/fact";
import { AdjustStock, StockLevels } from "../../parts/stock";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, PageFrame, RecordLink, Rows } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { CustomFields } from "./custom-fields";
import { CloneMachine, EditRecord } from "./editing";
import { ModelStructure } from "./model-type";
import { Related, WhereUsed } from "./relations";
import { Slots } from "./slots";
import { Structure } from "./tree";

const FACTS = [
  "reference",
  "status",
  "replacedBy",
  "site",
  "parent",
  "modelType",
  "category",
  "prix",
  "address",
  "city",
  "contact",
  "email",
  "phone",
  "website",
];

function Details({ record }: { record: Entity }) {
  const facts = FACTS.filter((name) => record[name] != null && !(name === "status" && record.status === "active"));
  const { description, constructeurs = [] } = record;
  return (
    <Card title={t("Details")}>
      {description && <p className="typed">{description}</p>}
      {facts.length + constructeurs.length === 0 && !description && <Empty>{t("Nothing here yet.")}</Empty>}
      <dl>
        {facts.map((name) => (
          <div key={name}>
            <dt>{label(name)}</dt>
            <dd>
              <Fact name={name} record={record} />
            </dd>
          </div>
        ))}
        {constructeurs.length > 0 && (
          <div>
            <dt>{label("constructeurs")}</dt>
            <dd>
              <Rows className="plain" of={constructeurs}>
                {(supplier) => <RecordLink to={supplier} />}
              </Rows>
            </dd>
          </div>
        )}
      </dl>
    </Card>
  );
}

function StockCard({ id, of }: { id: string; of: "item" | "site" }) {
  const adjust = of === "item" && (
    <Action tool="adjust_stock" text={t("Record stock")} Icon={Plus} look="quiet">
      <AdjustStock itemId={id} />
    </Action>
  );
  return (
    <IfAllowed tool="list_stock">
      <Card title={t("Stock")} actions={adjust}>
        <StockLevels of={of} args={{ [`${of}Id`]: id, limit: 10 }} />
      </Card>
    </IfAllowed>
  );
}

function Record({ kind, record }: { kind: Kind; record: Entity }) {
  const { id, name } = record;
  const { path, plural, idArgument } = KINDS[kind];
  const navigate = useNavigate();
  const isItem = kind === "machine" || isPart(kind);
  const actions = (
    <>
      <Remove tool={`delete_${kind}`} args={{ [idArgument]: id }} on={name} after={() => navigate(`/${path}`)} />
      {kind === "machine" && (
        <Action tool="clone_machine" text={t("Duplicate")} on={name} Icon={Copy}>
          <CloneMachine machine={record} />
        </Action>
      )}
      <Action tool={`update_${kind}`} text={t("Edit")} on={name} Icon={Pencil} look="primary">
        <EditRecord kind={kind} record={record} />
      </Action>
    </>
  );
  return (
    <PageFrame title={name} above={<Link to={`/${path}`}>{t(plural)}</Link>} actions={actions}>
      <div className="columns record-page">
        <div className="first">
          <Details record={record} />
        </div>
        <div className="wide">
          {kind === "machine" && <Structure machine={record} />}
          {kind === "model_type" && <ModelStructure modelType={record} />}
          {isPart(kind) && <WhereUsed itemId={id} />}
          {isPart(kind) && <StockCard id={id} of="item" />}
          {(kind === "composant" || kind === "piece") && <Slots owner={record} />}
          {!isItem && <Related kind={kind} record={record} />}
          {kind === "site" && <StockCard id={id} of="site" />}
        </div>
        <div className="side">
          {isItem && <CustomFields item={record} />}
          {(isItem || kind === "site") && <Comments entityId={id} />}
          {(isItem || kind === "site") && <Documents entityId={id} />}
        </div>
        <div className="last">
          <IfAllowed tool="get_entity_history">
            <Card title={t("History")}>
              <Changes tool="get_entity_history" args={{ entityId: id, limit: 5 }} name="history" />
            </Card>
          </IfAllowed>
        </div>
      </div>
    </PageFrame>
  );
}

export function RecordPage({ kind }: { kind: Kind }) {
  const query = useTool<Entity>(`get_${kind}`, { [KINDS[kind].idArgument]: useParams().id });
  return <Loaded query={query}>{(record) => <Record kind={kind} record={record} />}</Loaded>;
}
