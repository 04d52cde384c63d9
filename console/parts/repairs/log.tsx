import type { ReactNode } from "react";
import type { Repair } from "../../api/types";
import { amount, dayOrMoment, duration, money } from "../../text/format";
import { label, t } from "../../text/translate";
import { Badge, Notes, RecordLink, Rows } from "../../ui/layout";
import { CorrectRepair } from "./logging";

function Figures({ downtimeMinutes, labourMinutes, partsCost, otherCost, meter, by, at }: Repair) {
  const figure = (name: string, text: string) => t("{0}: {1}", name, text);
  return (
    <Notes
      of={[
        dayOrMoment(at),
        by,
        downtimeMinutes !== undefined && figure(t("Downtime"), duration(downtimeMinutes)),
        labourMinutes !== undefined && figure(t("Labour"), duration(labourMinutes)),
        Number(partsCost) > 0 && figure(label("partsCost"), money(partsCost)),
        otherCost && figure(label("otherCost"), money(otherCost)),
        meter !== undefined && figure(t("Meter"), amount(meter)),
      ]}
    />
  );
}

interface RepairProps {
  repair: Repair;
  withMachine?: boolean;
  /** In place of the button that corrects it. */
  aside?: ReactNode;
}

export function RepairRow({ repair, withMachine, aside = <CorrectRepair repair={repair} /> }: RepairProps) {
  const { kind, machine, text, item, parts, routine } = repair;
  return (
    <div className="split">
      <div className="lines">
        <p>
          <Badge tone={kind === "breakdown" ? "bad" : ""}>{label(`kind:${kind}`)}</Badge>{" "}
          {withMachine && <RecordLink to={machine} />} {routine && <b>{routine}</b>}
        </p>
        {withMachine && <small>{machine.site}</small>}
        <p className="typed">{text}</p>
        {item && (
          <small>
            {t("Failed:")} <RecordLink to={item} />
          </small>
        )}
        <Rows className="plain" of={parts}>
          {({ itemId, quantity, unit, fromStock, ...part }) => (
            <small>
              {amount(quantity, unit)} × <RecordLink to={{ id: itemId, ...part }} />{" "}
              {fromStock === false && t("(not from stock)")}
            </small>
          )}
        </Rows>
        <Figures {...repair} />
      </div>
      <div className="actions">{aside}</div>
    </div>
  );
}

export const RepairRows = ({ repairs, withMachine }: { repairs: Repair[]; withMachine?: boolean }) => (
  <Rows of={repairs}>{(repair) => <RepairRow repair={repair} withMachine={withMachine} />}</Rows>
);
