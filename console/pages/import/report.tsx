import type { Replies } from "../../api/types";
import { label, t } from "../../text/translate";
import { Badge, Card, Rows } from "../../ui/layout";
import { More, Notice, ServerWords } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { ADVICE, HEADLINES, inPageWords } from "./advice";

type Problem = Report["errors"][number];

export type Report = Replies["import_file"];

const SHOWN = 200;

export const Counts = ({ rows, created, updated, unchanged, skipped, alsoCreated }: Report) => (
  <p className="inline">
    <Badge>{t("Rows: {0}", rows)}</Badge>
    <Badge tone="good">{t("New: {0}", created)}</Badge>
    <Badge tone="accent">{t("Updated: {0}", updated)}</Badge>
    <Badge>{t("Unchanged: {0}", unchanged)}</Badge>
    {skipped > 0 && <Badge tone="bad">{t("Left out: {0}", skipped)}</Badge>}
    {Object.entries(alsoCreated).map(([kind, count]) => (
      <Badge key={kind} tone="good">{`${label(kind)} +${count}`}</Badge>
    ))}
  </p>
);

const PROBLEMS: Column<Problem>[] = [
  { header: t("Row"), cell: ({ row }) => `${t("Row")} ${row}` },
  { header: t("Column"), cell: ({ column }) => column },
  { header: label("value"), cell: ({ value }) => value },
  {
    header: t("Problem"),
    cell: ({ code, message }) => (
      <div>
        <p>{t(HEADLINES[code])}</p>
        <ServerWords>{`It ${inPageWords(message)}.`}</ServerWords>
      </div>
    ),
  },
];

/** The table of columns shows those that are left out. Only a warning that says more is worth a line. */
const GOES_WITHOUT_SAYING = /^Column .* is left out\.$/;

export function Problems({ errors, errorsTotal = errors.length, warnings, changeId }: Report) {
  const others = warnings.map(inPageWords).filter((warning) => !GOES_WITHOUT_SAYING.test(warning));
  // Once it is written, the boxes that the advice points to are gone.
  const options = changeId ? [] : [...new Set(errors.flatMap(({ option }) => option ?? []))];
  return (
    <>
      {errorsTotal > 0 && (
        <Card title={t("Problems: {0}", errorsTotal)}>
          {options.length > 0 && <Notice tone="warn">{options.map((option) => t(ADVICE[option])).join(" ")}</Notice>}
          <Table rows={errors.slice(0, SHOWN)} columns={PROBLEMS} />
          <More shown={Math.min(errors.length, SHOWN)} total={errorsTotal} />
        </Card>
      )}
      {others.length > 0 && (
        <Card title={t("Warnings: {0}", others.length)}>
          <Rows of={others.slice(0, SHOWN)}>{(warning) => <span lang="en">{warning}</span>}</Rows>
          <More shown={SHOWN} total={others.length} />
        </Card>
      )}
    </>
  );
}
