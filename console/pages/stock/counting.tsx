import { Printer } from "lucide-react";
import { useContext, useState } from "react";
import { ApiError, readAgain } from "../../api/client";
import { useSession } from "../../api/session";
import type { Level } from "../../api/types";
import { MOST_STEPS, type Writer } from "../../api/writer";
import { isRepeated } from "../../forms/buttons";
import { isBlank, numberTyped, SITE } from "../../forms/fields";
import { Filters, useFilters } from "../../forms/filters";
import { Refusal } from "../../forms/refusal";
import { useSaving } from "../../forms/saving";
import { keyOfLevel } from "../../parts/stock/levels";
import { amount, day, signed } from "../../text/format";
import { label, t } from "../../text/translate";
import { Badge, Notes, placeName, Reference } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { Empty, NotAllowed, SeenContext } from "../../ui/states";
import { Table } from "../../ui/table";
import { announce } from "../../ui/toasts";
import { mayDiscard, useUnsaved } from "../../ui/unsaved";
import { StockFrame } from "./frame";
import { BIN } from "./levels";

const FILTERS = [SITE, BIN];

interface Count {
  level: Level;
  typed: string;
  /** The plant's last change when it was first typed. A movement since then may or may not be in the count. */
  seen?: string;
}

type Counts = Record<string, Count>;

const numberIn = (typed: string) => (/^\d+([.,]\d+)?$/.test(numberTyped(typed)) ? numberTyped(typed) : undefined);

/** Rounded to the places that a quantity has, so that binary fractions do not show. */
function Gap({ level, typed }: Count) {
  const count = numberIn(typed);
  if (count === undefined) return <Badge tone="bad">{t("Not a quantity")}</Badge>;
  const gap = (Number(count.replace(",", ".")) - Number(level.quantity)).toFixed(6);
  return Number(gap) === 0 ? (
    <Badge tone="good">{t("No gap")}</Badge>
  ) : (
    <Badge tone="warn">{signed(gap, level.item.unit)}</Badge>
  );
}

interface SheetProps {
  levels: Level[];
  counts: Counts;
  /** What is typed meanwhile would be cleared with what was saved. */
  isSaving: boolean;
  type(count: Count): void;
}

function Sheet({ levels, counts, isSaving, type }: SheetProps) {
  const isFull = Object.keys(counts).length >= MOST_STEPS;
  const seen = useContext(SeenContext);
  const typedFor = (level: Level) => counts[keyOfLevel(level)]?.typed ?? "";
  const input = (level: Level) => (
    <input
      className="short"
      aria-label={t("{0}: {1}", label("counted"), [level.item.name, level.item.reference].filter(Boolean).join(" "))}
      inputMode="decimal"
      autoComplete="off"
      readOnly={isSaving || (isFull && !typedFor(level))}
      value={typedFor(level)}
      onChange={({ target }) => type({ level, typed: target.value, seen })}
    />
  );
  const part = ({ item, site, lastCountedAt }: Level) => (
    <>
      {item.name}
      <Reference>{item.reference}</Reference>
      <Notes of={[placeName(site), lastCountedAt && t("Last counted: {0}", day(lastCountedAt))]} />
    </>
  );
  return (
    <Table<Level>
      rows={levels}
      keyOf={keyOfLevel}
      columns={[
        { header: label("item"), cell: part },
        { header: label("bin"), cell: ({ bin }) => bin && <b>{bin}</b> },
        { header: t("Expected"), kind: "number", cell: ({ quantity, item }) => amount(quantity, item.unit) },
        { header: label("counted"), kind: "number", cell: input },
        {
          header: t("Gap"),
          kind: "number",
          cell: (level) => typedFor(level) && <Gap level={level} typed={typedFor(level)} />,
        },
      ]}
    />
  );
}

/** Enough to find its row again, which may be on another page. */
const describe = ({ item, bin }: Level) => [item.name, item.reference, bin].filter(Boolean).join(", ");

const stepOf = ({ level, typed }: Count) => ({
  tool: "adjust_stock",
  arguments: { itemId: level.item.id, siteId: level.site.id, count: numberTyped(typed) },
});

/** Counts are kept from page to page and from bin to bin, and are saved as one change. */
export function StockTake() {
  const filters = useFilters(FILTERS);
  const [counts, setCounts] = useState<Counts>({});
  const all = Object.values(counts);
  const saving = useSaving({ values: all.map(stepOf), seen: all[0]?.seen });
  useUnsaved(all.length > 0, "page");
  if (!useSession().can("apply_changes")) return <NotAllowed />;

  function type(count: Count) {
    const key = keyOfLevel(count.level);
    const { [key]: earlier, ...others } = counts;
    setCounts(isBlank(count.typed) ? others : { ...counts, [key]: { ...count, seen: earlier?.seen ?? count.seen } });
  }

  function clear() {
    setCounts({});
    saving.reset();
  }

  async function save(write: Writer) {
    const causes = all.flatMap(({ level, typed }) =>
      numberIn(typed) ? [] : ({ code: "NOT_A_COUNT", item: describe(level) } as const),
    );
    if (causes.length > 0) throw new ApiError("VALIDATION", "", 0, { causes });
    await write.tool("apply_changes", { steps: all.map(stepOf), reason: t("Stock-take") });
    announce({ text: t("Counts saved: {0}", all.length) });
    clear();
    readAgain();
  }

  // Merged parts share one level, and the count of either is not that of both.
  const merged = saving.clash?.shifts?.flatMap((shift) => (shift.code === "MERGED" ? shift.ids : [])) ?? [];
  function leaveOutMerged() {
    setCounts(Object.fromEntries(Object.entries(counts).filter(([, { level }]) => !merged.includes(level.item.id))));
    saving.reset();
  }

  const print = (
    <button type="button" onClick={() => window.print()}>
      <Printer /> {t("Print")}
    </button>
  );
  return (
    <StockFrame title={t("Stock-take")} actions={Boolean(filters.siteId) && print}>
      <div className="card">
        <Filters fields={FILTERS} />
        {filters.siteId ? (
          <Paged<Level>
            tool="list_stock"
            args={{ ...filters, byBin: true, limit: 50 }}
            empty="Nothing matches these filters."
          >
            {({ items }) => <Sheet levels={items} counts={counts} isSaving={saving.isPending} type={type} />}
          </Paged>
        ) : (
          <Empty>{t("Choose the site to count. Its parts then come in the order of their bins.")}</Empty>
        )}
      </div>
      {all.length > 0 && (
        <div className="decision">
          <div className="answer">
            {merged.length > 0 ? (
              <Refusal saving={saving} insist={leaveOutMerged} verb="Leave these out, to count them again" />
            ) : (
              <Refusal saving={saving} insist={() => saving.attempt(save, { insists: true })} />
            )}
          </div>
          <span>
            {all.length < MOST_STEPS
              ? t("Counted: {0}", all.length)
              : t("Save now: one stock-take holds {0} counts at most.", MOST_STEPS)}
          </span>
          <div className="actions">
            <button type="button" onClick={() => mayDiscard("page") && clear()}>
              {t("Discard the counts")}
            </button>
            <button
              type="button"
              className="primary"
              disabled={Boolean(saving.question)}
              aria-busy={saving.isPending}
              onClick={(click) => isRepeated(click) || saving.attempt(save)}
            >
              {t("Save the counts")}
            </button>
          </div>
        </div>
      )}
    </StockFrame>
  );
}
