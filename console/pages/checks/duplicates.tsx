import { Merge } from "lucide-react";
import type { ReactNode } from "react";
import type { PairFinding } from "../../../src/inventory/subjects/catalogue/check-tool";
import { isPart, KINDS } from "../../api/kinds";
import { useTool } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Entity, Level, Page, Replies } from "../../api/types";
import { MergeForm } from "../../parts/merging";
import { shelvesInWords } from "../../parts/stock/levels";
import { amount, price, shown } from "../../text/format";
import { label, locale, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, RecordLink } from "../../ui/layout";
import { Loading, Problem } from "../../ui/states";

type Twin = PairFinding["a"];

const PERCENT = new Intl.NumberFormat(locale, { style: "percent" });

/** What tells one record from another, as texts by their headings. */
function useFacts({ type, id }: Twin) {
  const { can } = useSession();
  const record = useTool<Entity>(`get_${type}`, { [KINDS[type].idArgument]: id });
  const stock = useTool<Page<Level>>("list_stock", { itemId: id }, { enabled: isPart(type) && can("list_stock") }).data;
  const uses = useTool<Replies["where_used"]>(
    "where_used",
    { itemId: id, limit: 1 },
    { enabled: isPart(type) && can("where_used") },
  ).data;
  const {
    reference,
    description,
    prix,
    unit,
    status,
    modelType,
    constructeurs = [],
    customFields = [],
    email,
    phone,
    website,
  } = record.data ?? {};
  const own = {
    reference,
    description,
    prix: price(prix),
    unit,
    status: status === "obsolete" ? label(status) : undefined,
    modelType: modelType?.name,
    constructeurs: constructeurs.map((supply) => [supply.name, supply.reference].filter(Boolean).join(" ")).join("\n"),
    email,
    phone,
    website,
    stock: stock && shelvesInWords(stock.items, unit),
    machines: uses && amount(uses.total),
  };
  const facts = [
    ...Object.entries(own).map(([name, text]) => [label(name), text] as const),
    ...customFields.map((field) => [field.name, shown(field.value, field.unit)] as const),
  ];
  return { record, facts: new Map(facts.filter(([, text]) => text)) };
}

const Both = ({ heading, differs, children }: { heading?: string; differs?: boolean; children: ReactNode }) => (
  <div className={differs ? "twins differs" : "twins"}>
    <small>{heading}</small>
    {children}
  </div>
);

const Keep = ({ twin, other }: { twin: Twin; other: Twin }) => (
  <Action
    tool="merge_records"
    text={t("Merge, keeping this one")}
    on={[twin.name, twin.reference].filter(Boolean).join(" ")}
    Icon={Merge}
  >
    <MergeForm kind={twin.type} kept={twin} other={other} />
  </Action>
);

function Pair({ a, b, score }: PairFinding) {
  const [left, right] = [useFacts(a), useFacts(b)];
  const error = left.record.error ?? right.record.error;
  return (
    <li className="stack">
      <p>
        <Badge tone="accent">{t("Likeness: {0}", PERCENT.format(score))}</Badge>
      </p>
      <div>
        <Both>
          {[a, b].map(({ id, name }) => (
            <p key={id}>
              <RecordLink to={{ id, name }} />
            </p>
          ))}
        </Both>
        {[...new Set([...left.facts.keys(), ...right.facts.keys()])].map((heading) => (
          <Both key={heading} heading={heading} differs={left.facts.get(heading) !== right.facts.get(heading)}>
            <p className="typed">{left.facts.get(heading) ?? "—"}</p>
            <p className="typed">{right.facts.get(heading) ?? "—"}</p>
          </Both>
        ))}
      </div>
      {error ? <Problem error={error} /> : (left.record.isPending || right.record.isPending) && <Loading />}
      <Both>
        <Keep twin={a} other={b} />
        <Keep twin={b} other={a} />
      </Both>
    </li>
  );
}

export const Pairs = ({ pairs }: { pairs: PairFinding[] }) => (
  <ul className="rows">
    {pairs.map((pair) => (
      <Pair key={pair.a.id + pair.b.id} {...pair} />
    ))}
  </ul>
);
