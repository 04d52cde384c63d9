import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { Brief, Due } from "../../api/types";
import { amount, day } from "../../text/format";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Notes, RecordLink, Rows } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { partRows, RepairForm, useRoutines } from "./logging";

/** A list of what is due leaves out each routine's parts, which the machine's own list has. */
function Doing({ machine, name }: { machine: Brief; name: string }) {
  return (
    <Loaded query={useRoutines(machine.id)}>
      {({ items }) => {
        const { parts = [] } = items.find((routine) => routine.name === name) ?? {};
        return (
          <RepairForm
            machine={machine}
            initial={{ kind: "preventive", routine: name, text: name, parts: partRows(parts) }}
          />
        );
      }}
    </Loaded>
  );
}

type Deadline = Pick<Due, "dueAt" | "dueMeter" | "meter" | "overdue">;

export const Deadlines = ({ dueAt, dueMeter, meter }: Deadline) => (
  <Notes
    of={[
      dueAt && t("Due on {0}", day(dueAt)),
      dueMeter !== null && t("Due at {0} on the meter", amount(dueMeter)),
      meter !== undefined && t("It reads {0}", amount(meter)),
    ]}
  />
);

export const Overdue = ({ overdue }: Deadline) => overdue && <Badge tone="bad">{t("Overdue")}</Badge>;

interface DueProps {
  due: Due;
  withMachine?: boolean;
  otherActions?: ReactNode;
  children?: ReactNode;
}

export function DueRow({ due, withMachine, otherActions, children }: DueProps) {
  const { machine, name, missingParts } = due;
  return (
    <div className="split wraps">
      <div className="lines">
        <p>
          <b>{name}</b> <Overdue {...due} />
        </p>
        {withMachine && (
          <p>
            <RecordLink to={machine} /> <span className="muted">{machine.site}</span>
          </p>
        )}
        <Deadlines {...due} />
        {children}
        <Rows className="plain" of={missingParts}>
          {(part) => (
            <small>
              <Badge tone="warn">{t("Lacks {0}", amount(part.missing, part.unit))}</Badge> <RecordLink to={part} />
            </small>
          )}
        </Rows>
      </div>
      <div className="actions">
        <Action tool="log_intervention" text={t("Mark as done")} on={name} Icon={Check} look="quiet">
          <Doing machine={machine} name={name} />
        </Action>
        {otherActions}
      </div>
    </div>
  );
}

export const DueRows = ({ routines, withMachine }: { routines: Due[]; withMachine?: boolean }) => (
  <Rows of={routines}>{(due) => <DueRow due={due} withMachine={withMachine} />}</Rows>
);
