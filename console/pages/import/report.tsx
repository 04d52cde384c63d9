import type { Replies } from "../../api/types";
import { label, t } from "../../text/translate";
import { Badge, Card, Rows } from "../../ui/layout";
import { type Column, Table } from "../../ui/table";

type Problem = Report["errors"][number];

/** `field` is what the person has chosen, if they have. */
type SheetColumn = Omit<Report["columns"][number], "field"> & { field: string | null };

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

export function Mapping({
  report: { columns, fields },
  choose,
}: {
  report: { columns: SheetColumn[]; fields: readonly string[] };
  choose(letter: string, field: string): void;
}) {
  const select = ({ letter, header, field }: SheetColumn) => {
    const custom = field?.startsWith("field:") ? field : fields.includes("reference") && `field:${header || letter}`;
    return (
      <select
        aria-label={t("{0}: {1}", t("Read as"), header || letter)}
        value={field ?? "ignore"}
        onChange={({ target }) => choose(letter, target.value)}
      >
        <option value="ignore">{t("Leave out")}</option>
        {fields.map((name) => (
          <option key={name} value={name}>
            {label(name)}
          </option>
        ))}
        {custom && <option value={custom}>{t("{0}: {1}", label("customField"), custom.slice("field:".length))}</option>}
      </select>
    );
  };
  const shown: Column<SheetColumn>[] = [
    { header: t("Column"), cell: ({ letter, header }) => `${letter}${header && ` · ${header}`}` },
    { header: t("Example"), cell: ({ sample }) => sample },
    { header: t("Read as"), cell: select },
  ];
  return (
    <Card title={t("Columns")}>
      <Table rows={columns} columns={shown} />
    </Card>
  );
}

const PROBLEMS: Column<Problem>[] = [
  { header: t("Row"), cell: ({ row }) => `${t("Row")} ${row}` },
  { header: t("Column"), cell: ({ column }) => column },
  { header: label("value"), cell: ({ value }) => value },
  { header: t("Problem"), cell: ({ message }) => <span lang="en">{message}</span> },
];

export function Problems({ errors, errorsTotal = errors.length, warnings }: Report) {
  // The table of columns already shows those that are left out.
  const others = warnings.filter((warning) => !/^Column .* is left out\./.test(warning));
  return (
    <>
      {errorsTotal > 0 && (
        <Card title={t("Problems: {0}", errorsTotal)}>
          <Table rows={errors.slice(0, SHOWN)} columns={PROBLEMS} />
          {errorsTotal > SHOWN && <small>{t("and {0} more", errorsTotal - SHOWN)}</small>}
        </Card>
      )}
      {others.length > 0 && (
        <Card title={t("Warnings: {0}", others.length)}>
          <Rows of={others.slice(0, SHOWN)}>{(warning) => <span lang="en">{warning}</span>}</Rows>
        </Card>
      )}
    </>
  );
}
