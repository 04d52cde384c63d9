import { Copy, Merge, Pencil, QrCode } from "lucide-react";
import { Link, useParams } from "react-router";
import { queryOf } from "../../api/client";
import { isPart, KINDS } from "../../api/kinds";
import { useTool } from "../../api/reads";
import { IfAllowed } from "../../api/session";
import type { Entity, Kind } from "../../api/types";
import { History } from "../../parts/changes";
import { Comments } from "../../parts/comments";
import { Documents } from "../../parts/documents";
import { MergeForm } from "../../parts/merging";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, PageFrame } from "../../ui/layout";
import { LoadedPage } from "../../ui/states";
import { PlacesWithin } from "../places";
import { CustomFields } from "./custom-fields";
import { DeleteRecord } from "./deleting";
import { Details } from "./details";
import { CloneMachine, EditRecord } from "./editing";
import { ModelStructure } from "./model-type";
import { Related, WhereUsed } from "./relations";
import { Routines } from "./routines";
import { Slots } from "./slots";
import { Structure } from "./tree";
import { RepairsCard, StockCard, TroubleshootCard } from "./upkeep";

interface RecordProps {
  kind: Kind;
  record: Entity;
}

const isItem = (kind: Kind) => kind === "machine" || isPart(kind);

const Actions = ({ kind, record }: RecordProps) => (
  <>
    <DeleteRecord kind={kind} record={record} />
    {kind === "machine" && (
      <Action tool="clone_machine" text={t("Duplicate")} on={record.name} Icon={Copy}>
        <CloneMachine machine={record} />
      </Action>
    )}
    {(isPart(kind) || kind === "constructeur") && (
      <Action tool="merge_records" text={t("Merge")} on={record.name} Icon={Merge}>
        <MergeForm kind={kind} kept={record} />
      </Action>
    )}
    {isItem(kind) && (
      <Link className="button" to={`/labels?${queryOf({ id: record.id })}`}>
        <QrCode /> {t("Label")}
      </Link>
    )}
    <Action tool={`update_${kind}`} text={t("Edit")} on={record.name} Icon={Pencil} look="primary">
      <EditRecord kind={kind} record={record} />
    </Action>
  </>
);

function Cards({ kind, record }: RecordProps) {
  const { id } = record;
  return (
    <div className="columns record-page">
      <div className="first">
        <Card title={t("Details")}>
          <Details record={record} />
        </Card>
        {kind === "machine" && <TroubleshootCard machine={record} />}
      </div>
      <div className="wide">
        {kind === "machine" && <Structure machine={record} />}
        {kind === "machine" && <RepairsCard machine={record} />}
        {kind === "machine" && <Routines machine={record} />}
        {kind === "model_type" && <ModelStructure modelType={record} />}
        {isPart(kind) && <StockCard record={record} of="item" />}
        {isPart(kind) && <WhereUsed itemId={id} />}
        {(kind === "composant" || kind === "piece") && <Slots owner={record} />}
        {kind === "site" && <PlacesWithin site={record} />}
        {!isItem(kind) && <Related kind={kind} record={record} />}
        {kind === "site" && <StockCard record={record} of="site" />}
      </div>
      <div className="side">
        {isItem(kind) && <CustomFields item={record} />}
        {(isItem(kind) || kind === "site") && <Comments entityId={id} />}
        {(isItem(kind) || kind === "site") && <Documents entityId={id} />}
      </div>
      <div className="last">
        <IfAllowed tool="get_entity_history">
          <Card title={t("History")}>
            <History entityId={id} />
          </Card>
        </IfAllowed>
      </div>
    </div>
  );
}

export function RecordPage({ kind }: { kind: Kind }) {
  const { path, plural, idArgument } = KINDS[kind];
  const query = useTool<Entity>(`get_${kind}`, { [idArgument]: useParams().id });
  const list = <Link to={`/${path}`}>{t(plural)}</Link>;
  return (
    <LoadedPage query={query} above={list}>
      {(record) => (
        <PageFrame title={record.name} above={list} actions={<Actions kind={kind} record={record} />}>
          <Cards kind={kind} record={record} />
        </PageFrame>
      )}
    </LoadedPage>
  );
}
