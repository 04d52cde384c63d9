import { Link, useParams } from "react-router";
import type { ItemFinding, PairFinding, SlotFinding } from "../../../src/inventory/subjects/catalogue/check-tool";
import type { CHECKS } from "../../../src/inventory/subjects/catalogue/checks";
import { queryOf } from "../../api/client";
import { useTool } from "../../api/reads";
import type { Brief } from "../../api/types";
import { SITE } from "../../forms/fields";
import { Filters, filterOn, useFilters, useFilterValues } from "../../forms/filters";
import { Alternatives, shelvesInWords } from "../../parts/stock/levels";
import { amount } from "../../text/format";
import { label, type Phrase, t } from "../../text/translate";
import { Badge, Notes, PageFrame, placeName, RecordLink, Rows } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { Loaded, NoSuchPage } from "../../ui/states";
import { Pairs } from "./duplicates";

type Check = "duplicates" | (typeof CHECKS)[number];

const WORDS: Record<Check, [name: Phrase, meaning: Phrase]> = {
  duplicates: ["Likely duplicates", "Two records that may be one thing. Compare them before you merge."],
  unpriced: ["Without a price", "They count for nothing in a machine’s cost and in the stock’s value."],
  unused: ["Unused", "Nothing that is in service holds them."],
  emptySlots: ["Empty slots", "Their model type asks for an item, and none is chosen."],
  obsoleteInUse: ["Obsolete, and still fitted", "They will need a replacement."],
  noStock: ["Fitted, and stocked nowhere", "A failure would wait for a delivery."],
  noManual: ["Machines with no document", "Neither the machine nor what it holds has one."],
};

const isCheck = (name = ""): name is Check => Object.hasOwn(WORDS, name);

const useSiteQuery = () => queryOf(filterOn("siteId", useFilterValues([SITE]).siteId as Brief | undefined));

export function Checks() {
  const query = useTool<Record<Check, number>>("check_inventory", useFilters([SITE]));
  const site = useSiteQuery();
  return (
    <PageFrame title={t("Checks")} below={t("What is worth cleaning up in the inventory.")}>
      <div className="card">
        <Filters fields={[SITE]} />
        <Loaded query={query}>
          {(counts) => (
            <Rows of={Object.keys(WORDS).filter(isCheck)}>
              {(check) => (
                <div className="split">
                  <div>
                    <Link to={`/checks/${check}?${site}`}>{t(WORDS[check][0])}</Link>
                    <small>{t(WORDS[check][1])}</small>
                  </div>
                  <Badge tone={counts[check] > 0 ? "warn" : "good"}>{amount(counts[check])}</Badge>
                </div>
              )}
            </Rows>
          )}
        </Loaded>
      </div>
    </PageFrame>
  );
}

const Item = (item: ItemFinding) => (
  <>
    <RecordLink to={item} />
    <Notes
      of={[label(item.type), item.site && placeName(item.site), item.stock && shelvesInWords(item.stock, item.unit)]}
    />
    <Alternatives {...item} />
  </>
);

const Slot = ({ in: owner, requirementName, type, required }: SlotFinding) => (
  <>
    <RecordLink to={owner} /> {required && <Badge tone="bad">{label("required")}</Badge>}
    <Notes of={[requirementName, label(type)]} />
  </>
);

function Findings({ check }: { check: Check }) {
  const list = { tool: "check_inventory", empty: "Nothing was found." } as const;
  const args = { ...useFilters([SITE]), check };
  if (check === "duplicates")
    return (
      <Paged<PairFinding> {...list} args={{ ...args, limit: 5 }}>
        {({ items }) => <Pairs pairs={items} />}
      </Paged>
    );
  return (
    <Paged<ItemFinding | SlotFinding> {...list} args={args}>
      {({ items }) => (
        <Rows of={items}>{(finding) => ("slotId" in finding ? <Slot {...finding} /> : <Item {...finding} />)}</Rows>
      )}
    </Paged>
  );
}

export function CheckPage() {
  const { check } = useParams();
  const site = useSiteQuery();
  if (!isCheck(check)) return <NoSuchPage />;
  const [name, meaning] = WORDS[check];
  return (
    <PageFrame title={t(name)} above={<Link to={`/checks?${site}`}>{t("Checks")}</Link>} below={t(meaning)}>
      <div className="card">
        <Filters fields={[SITE]} />
        <Findings check={check} />
      </div>
    </PageFrame>
  );
}
