import type { ReactNode } from "react";
import type { Entity } from "../../api/types";
import { Fact } from "../../parts/fact";
import { amount, price } from "../../text/format";
import { label, t } from "../../text/translate";
import { Notes, RecordLink, Rows } from "../../ui/layout";
import { Empty } from "../../ui/states";

const FACTS = [
  "reference",
  "status",
  "replacedBy",
  "site",
  "parent",
  "modelType",
  "category",
  "prix",
  "meter",
  "address",
  "city",
  "contact",
  "email",
  "phone",
  "website",
];

type Supply = NonNullable<Entity["constructeurs"]>[number];

const Supplier = ({ role, prix, packSize, leadTimeDays, ...supplier }: Supply) => (
  <>
    <RecordLink to={supplier} />
    <Notes
      of={[
        role && label(role),
        price(prix),
        packSize && t("by {0}", amount(packSize)),
        leadTimeDays !== undefined && t("{0} days", leadTimeDays),
      ]}
    />
  </>
);

const Term = ({ name, children }: { name: string; children: ReactNode }) => (
  <div>
    <dt>{label(name)}</dt>
    <dd>{children}</dd>
  </div>
);

export function Details({ record }: { record: Entity }) {
  const facts = FACTS.filter((name) => record[name] != null && !(name === "status" && record.status === "active"));
  const { description, constructeurs = [], substitutes = [], unit, prix } = record;
  if (facts.length + constructeurs.length + substitutes.length === 0 && !description && !unit)
    return <Empty>{t("Nothing here yet.")}</Empty>;
  return (
    <>
      {description && <p className="typed">{description}</p>}
      <dl>
        {facts.map((name) => (
          <Term key={name} name={name}>
            <Fact name={name} record={record} />
          </Term>
        ))}
        {unit && !prix && <Term name="unit">{unit}</Term>}
        {constructeurs.length > 0 && (
          <Term name="constructeurs">
            <Rows className="plain" of={constructeurs}>
              {(supply) => <Supplier {...supply} />}
            </Rows>
          </Term>
        )}
        {substitutes.length > 0 && (
          <Term name="substitutes">
            <Rows className="plain" of={substitutes}>
              {(other) => <RecordLink to={other} />}
            </Rows>
          </Term>
        )}
      </dl>
    </>
  );
}
