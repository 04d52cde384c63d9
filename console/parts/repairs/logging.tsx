import { Pencil, Wrench } from "lucide-react";
import { type Values, withoutBlanks } from "../../api/client";
import { readPages, readTool, useReadOnce } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Brief, Due, Page, Repair, Replies } from "../../api/types";
import { type Field, MACHINE, PART, QUANTITY, rowsIn, SITE } from "../../forms/fields";
import { Form } from "../../forms/form";
import { isOnlyTyped } from "../../forms/picker";
import { localMoment } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import type { Comment } from "../comments";

export const REPAIR_KIND: Field = {
  name: "kind",
  control: "choice",
  options: ["breakdown", "preventive", "inspection", "improvement"],
  labelOf: (kind) => label(`kind:${kind}`),
};

export const MOST_ROUTINES = 500;

const partFields =
  (fittedTo?: string) =>
  (row: Values): Field[] => [
    { ...PART, required: true, fittedTo },
    { ...QUANTITY, hint: (row.itemId as { unit?: string } | undefined)?.unit },
    ...(row.isNotFromStock
      ? []
      : [{ ...SITE, text: t("From the store of"), hint: t("Leave empty for the machine’s own"), isExtra: true }]),
    { name: "isNotFromStock", control: "check", isExtra: true },
  ];

const partsField = (fittedTo?: string): Field => ({
  name: "parts",
  text: t("Parts used"),
  control: "list",
  rows: { fields: partFields(fittedTo), blank: { quantity: 1 }, add: t("Add a part") },
  toArgument: (rows) =>
    rowsIn(rows).map(({ isNotFromStock, ...part }) => ({ ...withoutBlanks(part), fromStock: !isNotFromStock })),
});

const pickedMachineId = ({ machineId }: Values) =>
  isOnlyTyped(machineId as Brief) ? undefined : (machineId as Brief | undefined)?.id;

function repairFields(values: Values, routines: string[]): Field[] {
  const fittedTo = pickedMachineId(values);
  const routine: Field = { name: "routine", control: "choice", options: routines, verbatim: true, isExtra: true };
  return [
    { name: "text", text: t("What happened, and what was done"), control: "long", required: true },
    { ...REPAIR_KIND, required: true },
    { name: "downtimeMinutes", control: "number" },
    partsField(fittedTo),
    { name: "at", control: "datetime-local", hint: t("Leave empty for now"), isExtra: true },
    { name: "labourMinutes", control: "number", isExtra: true },
    { ...PART, text: t("What failed"), fittedTo, isExtra: true },
    { name: "meter", control: "number", isExtra: true },
    { name: "otherCost", control: "number", isExtra: true },
    { name: "by", hint: t("Leave empty for yourself"), isExtra: true },
    ...(routines.length > 0 ? [routine] : []),
  ];
}

export function useRoutines(machineId?: string) {
  const enabled = useSession().can("list_due") && machineId !== undefined;
  return useReadOnce(["routines", machineId], () => readPages<Due>("list_due", { machineId }, MOST_ROUTINES), enabled);
}

/** Also that of `own`, which may have been removed since. */
function useRoutineNames(machineId: string | undefined, own: unknown): string[] {
  const names = useRoutines(machineId).data?.items.map(({ name }) => name) ?? [];
  return [...new Set(own ? [...names, String(own)] : names)];
}

function useOpenComments(entityId?: string): Field[] {
  const enabled = useSession().can("list_comments") && entityId !== undefined;
  const read = () => readTool<Page<Comment>>("list_comments", { entityId, resolved: false, limit: 10 });
  const open = useReadOnce(["comments", entityId], read, enabled).data?.items ?? [];
  const labelOf = (id: string) => open.find((comment) => comment.id === id)?.content ?? id;
  return open.length > 0 ? [{ name: "resolves", control: "checks", options: open.map(({ id }) => id), labelOf }] : [];
}

export const partRows = (
  parts: { itemId: string; name: string; unit?: string; quantity: number | string; fromStock?: boolean }[],
) =>
  parts.map(({ itemId, name, unit, quantity, fromStock }, place) => ({
    key: `${itemId} ${parts.slice(0, place).filter((part) => part.itemId === itemId).length}`,
    itemId: { id: itemId, name, unit },
    quantity,
    isNotFromStock: fromStock === false,
  }));

export function RepairForm({ machine, initial }: { machine?: Brief; initial?: Values }) {
  const routines = useRoutineNames(machine?.id, initial?.routine);
  const comments = useOpenComments(machine?.id);
  return (
    <Form
      verb="Log it"
      fields={(values) => [
        ...(machine ? [] : [{ ...MACHINE, required: true }]),
        ...repairFields(values, routines),
        ...comments,
      ]}
      initial={{ machineId: machine, kind: "breakdown", ...initial }}
      save={(write, args) =>
        write.tool<Replies["log_intervention"]>("log_intervention", { machineId: machine?.id, ...withoutBlanks(args) })
      }
    />
  );
}

export const LogRepair = ({
  machine,
  look,
  initial,
}: {
  machine?: Brief;
  look?: "primary" | "quiet";
  initial?: Values;
}) => (
  <Action tool="log_intervention" text={t("Log a repair")} on={machine?.name} Icon={Wrench} look={look}>
    <RepairForm machine={machine} initial={initial} />
  </Action>
);

const valuesOf = (repair: Repair): Values => ({
  ...repair,
  machineId: repair.machine,
  itemId: repair.item,
  at: localMoment(repair.at),
  parts: partRows(repair.parts),
});

/** No tool reads one repair, and its own time narrows the list to it. */
async function presentValues({ id, at }: Repair): Promise<Values> {
  const { items } = await readPages<Repair>("list_interventions", { since: at, until: at }, MOST_ROUTINES);
  const present = items.find((repair) => repair.id === id);
  if (!present) throw new Error("Its time has changed too.");
  return valuesOf(present);
}

function Correction({ repair }: { repair: Repair }) {
  const routines = useRoutineNames(repair.machine.id, repair.routine);
  const isKept = ({ name }: Field) => name === "at" || (name === "by" && Boolean(repair.by));
  const fields = (values: Values) =>
    [...repairFields(values, routines), { ...MACHINE, required: true, isExtra: true }].map((field) =>
      isKept(field) ? { ...field, required: true, hint: undefined } : field,
    );
  return (
    <Form
      edits
      fields={fields}
      initial={valuesOf(repair)}
      present={() => presentValues(repair)}
      save={(write, changed) => write.tool("update_intervention", { interventionId: repair.id, ...changed })}
    >
      <p className="muted">{t("A change of parts moves the difference in stock.")}</p>
    </Form>
  );
}

export function CorrectRepair({ repair }: { repair: Repair }) {
  return (
    <Action tool="update_intervention" text={t("Correct")} on={repair.machine.name} Icon={Pencil} look="icon">
      <Correction repair={repair} />
    </Action>
  );
}
