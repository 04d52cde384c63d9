import type { Level } from "../../api/types";
import { amount, money } from "../../text/format";
import { label, t } from "../../text/translate";
import { Badge, Notes, placeName, RecordLink, Rows } from "../../ui/layout";
import { Table } from "../../ui/table";
import { Adjust, Take } from "./moving";

export const keyOfLevel = ({ item, site }: Level) => item.id + site.id;

export function Quantity({ quantity, item, belowMinimum }: Level) {
  const text = amount(quantity, item.unit);
  return belowMinimum ? <Badge tone="warn">{t("{0} · low", text)}</Badge> : text;
}

type Shelves = NonNullable<Level["alternatives"]>[number]["stock"];

export const shelvesInWords = (stock: Shelves, unit?: string | null) =>
  stock
    .map(({ site, quantity, bin }) => t("{0}: {1}", placeName(site) + (bin ? `, ${bin}` : ""), amount(quantity, unit)))
    .join(" · ") || t("Not in stock");

/** What would do in place of a part that is out or obsolete. */
export const Alternatives = ({ alternatives = [], leadTimeDays }: Pick<Level, "alternatives" | "leadTimeDays">) => (
  <>
    <Notes of={[leadTimeDays !== undefined && t("Lead time: {0} days", leadTimeDays)]} />
    <Rows className="plain" of={alternatives}>
      {(other) => (
        <small>
          {t("In its place:")} <RecordLink to={other} /> ({shelvesInWords(other.stock)})
        </small>
      )}
    </Rows>
  </>
);

function Named({ level, of }: { level: Level; of?: "item" | "site" }) {
  const { item, site, bin } = level;
  return (
    <>
      {of === "item" ? placeName(site) : <RecordLink to={item} />} {item.status && <Badge>{label(item.status)}</Badge>}
      <Notes of={[of === "site" && placeName(site), of && bin]} />
      <Alternatives {...level} />
    </>
  );
}

const limit = (value: Level["minimum"], { item }: Level) => value !== null && amount(value, item.unit);

/** `of` is the record whose page it is on, and which so has no column. `isPast` levels cannot be moved. */
export const LevelTable = ({ levels, of, isPast }: { levels: Level[]; of?: "item" | "site"; isPast?: boolean }) => (
  <Table<Level>
    rows={levels}
    keyOf={keyOfLevel}
    columns={[
      { header: label(of === "item" ? "site" : "item"), cell: (level) => <Named level={level} of={of} /> },
      !of && { header: label("site"), cell: ({ site }) => placeName(site) },
      !of && { header: label("bin"), cell: ({ bin }) => bin },
      { header: label("quantity"), kind: "number", cell: (level) => <Quantity {...level} /> },
      { header: label("minimum"), kind: "number", cell: (level) => limit(level.minimum, level) },
      of !== "site" && {
        header: label("onOrder"),
        kind: "number",
        cell: (level) => limit(level.onOrder || null, level),
      },
      !of && { header: label("value"), kind: "number", cell: ({ value }) => money(value) },
      !isPast && {
        header: t("Actions"),
        kind: "actions",
        cell: (level) => (
          <>
            <Take level={level} />
            <Adjust level={level} />
          </>
        ),
      },
    ]}
  />
);
