import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { type Values, withoutBlanks } from "../../api/client";
import { readPages, useReadOnce } from "../../api/reads";
import type { Brief, Kind, Replies } from "../../api/types";
import type { Typed } from "../../forms/draft";
import { type Field, recordField, rowsIn, SUPPLIER } from "../../forms/fields";
import { PreviewForm } from "../../forms/preview-form";
import { DryRun } from "../../parts/summary";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Empty, Loading, Notice, Problem } from "../../ui/states";

type Updated = Replies["update_items"];

/** The most that `update_items` takes by their ids. */
const MOST_IDS = 1000;

const UNCHANGED = t("Unchanged");

const modelType = (name: string, category: Kind, text: string) =>
  recordField(name, ["model_type"], { among: { category }, text });

const whichFields = (kind: Kind): Field[] => [
  { name: "query", text: t("Only those with these words") },
  { ...SUPPLIER, text: t("Only those of the supplier") },
  ...(kind === "machine" ? [] : [modelType("ofModelType", kind, t("Only those of the model type"))]),
];

const VALUES: Field = {
  name: "fields",
  text: t("Fields to set"),
  control: "list",
  rows: {
    fields: () => [
      { name: "name", required: true },
      { name: "value", required: true },
    ],
  },
  toArgument: (rows) => (rowsIn(rows).length > 0 ? rows : null),
};

const BY_HOW_MUCH = t("4 raises prices by 4%, and -4 lowers them");
const WHOSE_PRICES = t(
  "It changes this supplier’s own prices, and a part’s price only where this is its usual supplier",
);

function whatFields(kind: Kind, hasSupplier: boolean): Field[] {
  const status: Field = {
    name: "status",
    text: t("New status"),
    control: "choice",
    options: ["active", kind === "machine" ? "retired" : "obsolete"],
    blank: UNCHANGED,
  };
  if (kind === "machine") return [status, VALUES];
  return [
    {
      name: "pricePercent",
      control: "number",
      sign: "any",
      hint: hasSupplier ? `${BY_HOW_MUCH}. ${WHOSE_PRICES}` : BY_HOW_MUCH,
    },
    status,
    { name: "unit", text: t("New unit") },
    modelType("modelTypeId", kind, t("New model type")),
    VALUES,
  ];
}

function Preview({ matched, summary, ...warned }: Updated) {
  if (matched === 0)
    return (
      <Notice tone="warn">
        {t("No item matches. The words must be whole, and spelled as they are in the items.")}
      </Notice>
    );
  const counts = t(
    "Matched: {0} · Changed: {1} · Machines affected: {2}",
    matched,
    summary?.updated ?? 0,
    summary?.machinesAffected ?? 0,
  );
  return <DryRun counts={counts} summary={summary} {...warned} />;
}

interface EditFormProps {
  kind: Kind;
  /** With none, the form asks which. */
  ids?: string[];
  /** With `ids`, the supplier whose prices are meant. */
  initial?: Values;
  above: ReactNode;
  done?(): void;
}

function EditForm({ kind, ids, initial, above, done }: EditFormProps) {
  const listedSupplier = ids && (initial?.constructeurId as Brief | undefined)?.id;
  function argumentsOf({ all: { query, constructeurId = listedSupplier, ofModelType, pricePercent, ...set } }: Typed) {
    const where = withoutBlanks({ type: kind, ids, query, constructeurId, modelTypeId: ofModelType });
    return withoutBlanks({ where, set: withoutBlanks(set), pricePercent });
  }
  return (
    <PreviewForm<Updated>
      verb="Apply"
      above={above}
      fields={({ constructeurId }) => [...(ids ? [] : whichFields(kind)), ...whatFields(kind, Boolean(constructeurId))]}
      initial={initial}
      send={(write, typed, dryRun) => write.tool("update_items", { ...argumentsOf(typed), dryRun })}
      show={(preview) => <Preview {...preview} />}
      isPointless={({ summary }) => !summary?.updated}
      said={({ summary }) => t("Changed: {0}", summary?.updated ?? 0)}
      done={done}
    />
  );
}

export const EditSelection = ({ kind, ids, done }: { kind: Kind; ids: string[]; done(): void }) => (
  <Action tool="update_items" text={t("Edit the selection")} Icon={Pencil} look="primary">
    <EditForm kind={kind} ids={ids} done={done} above={<p className="muted">{t("Selected: {0}", ids.length)}</p>} />
  </Action>
);

interface BulkEditProps {
  kind: Kind;
  /** The list's filters, as its tool takes them and as their controls hold them. */
  filters: Values;
  chosen: Values;
}

/** A list has filters that the edit lacks, so what it shows is named one by one. */
function EditListed({ kind, filters, chosen }: BulkEditProps) {
  const { constructeurId, modelTypeId, ...others } = filters;
  const needsIds = Object.keys(others).length > 0;
  const read = () => readPages<Brief>(`list_${kind}s`, filters, MOST_IDS);
  const { data: listed, error, refetch } = useReadOnce(["listed", kind, filters], read, needsIds);
  const initial = { constructeurId: chosen.constructeurId, ofModelType: chosen.modelTypeId };
  const form = (above: ReactNode, ids?: string[]) => <EditForm kind={kind} initial={initial} ids={ids} above={above} />;
  const alone = (content: ReactNode) => <div className="body">{content}</div>;

  if (!needsIds)
    return form(<p className="muted">{t("Say which items, then what changes. What is left empty stays as it is.")}</p>);
  if (!listed) return alone(error ? <Problem error={error} retry={refetch} /> : <Loading />);
  if (listed.total === 0) return alone(<Empty>{t("Nothing matches these filters.")}</Empty>);
  if (listed.total > MOST_IDS)
    return form(
      <Notice tone="warn">
        {t("The list has over {0} items, so its filters do not apply here. Say below which items to change.", MOST_IDS)}
      </Notice>,
    );
  return form(
    <p className="muted">{t("All that the list shows, on every page: {0}", listed.total)}</p>,
    listed.items.map(({ id }) => id),
  );
}

export const BulkEdit = (props: BulkEditProps) => (
  <Action tool="update_items" text={t("Bulk edit")} Icon={Pencil}>
    <EditListed {...props} />
  </Action>
);
