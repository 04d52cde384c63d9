import { Pencil, Plus } from "lucide-react";
import { type Values, withoutBlanks } from "../../api/client";
import { readPages, usePages } from "../../api/reads";
import { IfAllowed } from "../../api/session";
import type { Brief, Due } from "../../api/types";
import { type Field, PART, QUANTITY } from "../../forms/fields";
import { Form } from "../../forms/form";
import { Remove } from "../../forms/submit";
import { DueRow } from "../../parts/repairs/due";
import { MOST_ROUTINES, partRows, useRoutines } from "../../parts/repairs/logging";
import { amount, day, isSameName } from "../../text/format";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, Notes, RecordLink, Rows } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";

/** When it was last done can be corrected, but not emptied. */
const fieldsFor = (fittedTo: string, known?: Due): Field[] => [
  { name: "everyDays", control: "number" },
  { name: "everyMeter", control: "number" },
  { name: "instructions", control: "long" },
  {
    name: "parts",
    control: "list",
    rows: {
      fields: () => [{ ...PART, required: true, fittedTo }, QUANTITY],
      blank: { quantity: 1 },
      add: t("Add a part"),
    },
  },
  { name: "lastDoneAt", control: "date", isExtra: true, required: known?.lastDoneAt != null },
  { name: "lastDoneMeter", control: "number", isExtra: true, required: known?.lastDoneMeter != null },
];

function NewRoutine({ machineId }: { machineId: string }) {
  const others = useRoutines(machineId).data?.items ?? [];
  // The tool goes by name, and would take this for an edit of the other.
  function check({ name }: Values) {
    const holder = others.find((other) => isSameName(other.name, String(name)))?.name;
    return holder ? [{ code: "TAKEN", holder, argument: "name" } as const] : [];
  }
  return (
    <Form
      verb="Create"
      fields={[{ name: "name", required: true }, ...fieldsFor(machineId)]}
      check={check}
      save={(write, args) => write.tool("set_routine", { machineId, ...withoutBlanks(args) })}
    />
  );
}

const valuesOf = (routine: Due): Values => ({
  ...routine,
  lastDoneAt: routine.lastDoneAt?.slice(0, 10),
  parts: partRows(routine.parts ?? []),
});

function Routine({ routine }: { routine: Due }) {
  const { machine, name, everyDays, everyMeter, lastDoneAt, instructions, parts = [] } = routine;
  const which = { machineId: machine.id, name };
  async function present() {
    const { items } = await readPages<Due>("list_due", { machineId: machine.id }, MOST_ROUTINES);
    return valuesOf(items.find((each) => each.name === name) ?? routine);
  }
  const actions = (
    <>
      <Action tool="set_routine" text={t("Edit")} on={name} Icon={Pencil} look="icon">
        <Form
          edits
          fields={fieldsFor(machine.id, routine)}
          initial={valuesOf(routine)}
          present={present}
          save={(write, changed) => write.tool("set_routine", { ...which, ...changed })}
        />
      </Action>
      <Remove tool="set_routine" args={{ ...which, remove: true }} on={name} />
    </>
  );
  return (
    <DueRow due={routine} otherActions={actions}>
      <Notes
        of={[
          everyDays && t("Every {0} days", everyDays),
          everyMeter && t("Every {0} on the meter", amount(everyMeter)),
          lastDoneAt && t("Last done on {0}", day(lastDoneAt)),
        ]}
      />
      {instructions && <p className="typed">{instructions}</p>}
      <Rows className="plain" of={parts}>
        {(part) => (
          <small>
            {amount(part.quantity, part.unit)} × <RecordLink to={part} /> {part.bin}
          </small>
        )}
      </Rows>
    </DueRow>
  );
}

function List({ machineId }: { machineId: string }) {
  return (
    <Loaded query={usePages<Due>("list_due", { machineId }, MOST_ROUTINES)}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty>{t("No routine.")}</Empty>
        ) : (
          <Rows of={items}>{(routine) => <Routine routine={routine} />}</Rows>
        )
      }
    </Loaded>
  );
}

export function Routines({ machine }: { machine: Brief }) {
  const add = (
    <Action tool="set_routine" text={t("Add a routine")} Icon={Plus} look="quiet">
      <NewRoutine machineId={machine.id} />
    </Action>
  );
  return (
    <IfAllowed tool="list_due">
      <Card title={t("Routines")} actions={add}>
        <List machineId={machine.id} />
      </Card>
    </IfAllowed>
  );
}
