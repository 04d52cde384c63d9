import { Minus, Pencil } from "lucide-react";
import { type Values, withoutBlanks } from "../../api/client";
import type { Brief, Level, Replies } from "../../api/types";
import type { Writer } from "../../api/writer";
import type { Typed } from "../../forms/draft";
import { type Field, MACHINE, PART, QUANTITY, recordField, SITE, SUPPLIER } from "../../forms/fields";
import { Form } from "../../forms/form";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Notes, placeName } from "../../ui/layout";
import { PresentLevel } from "./present-level";

const MOVES = ["withdrawal", "receipt", "return", "transfer", "count", "settings"] as const;
type Move = (typeof MOVES)[number];

export type Part = Brief & { unit?: string | null };

const NOTE: Field = { name: "note" };
const WHEN: Field = { name: "at", control: "datetime-local", hint: t("Leave empty for now"), isExtra: true };
const SETTINGS: Field[] = [
  { name: "bin" },
  { name: "minimum", control: "number" },
  { name: "maximum", control: "number" },
  { name: "onOrder", control: "number" },
];

function fieldsOf(move: Move, unit?: string | null): Field[] {
  const delta: Field = { ...QUANTITY, name: "delta", text: label("quantity"), hint: unit ?? undefined };
  const machine: Field = { ...MACHINE, text: t("For the machine") };
  const byMove: Record<Move, Field[]> = {
    withdrawal: [delta, machine, NOTE, WHEN],
    receipt: [delta, SUPPLIER, { name: "unitPrice", control: "number" }, NOTE, WHEN],
    return: [delta, { ...MACHINE, text: t("From the machine"), required: true }, NOTE, WHEN],
    transfer: [delta, recordField("toSiteId", ["site"], { required: true }), NOTE, WHEN],
    count: [{ name: "count", control: "number", required: true, hint: unit ?? undefined }, NOTE, WHEN],
    settings: SETTINGS,
  };
  return byMove[move];
}

interface MoveProps {
  /** Whichever of these is not known is asked for. */
  part?: Part;
  level?: Level;
  machine?: Brief;
  /** With none, the person chooses. */
  move?: Move;
  initial?: Values;
}

const unitOf = (values: Values) => (values.itemId as Part | undefined)?.unit;

export function MoveStock({ level, part = level?.item, machine, move: only, initial }: MoveProps) {
  const moveOf = (values: Values) => only ?? (values.move as Move);
  function fields(values: Values): Field[] {
    const all: (Field | false)[] = [
      !only && {
        name: "move",
        control: "choice",
        options: [...MOVES],
        labelOf: (move) => label(`kind:${move}`),
        required: true,
      },
      !part && { ...PART, required: true, fittedTo: machine?.id },
      !level && !machine && { ...SITE, required: true },
      ...fieldsOf(moveOf(values), part?.unit ?? unitOf(values)).filter(({ name }) => !machine || name !== "machineId"),
      !level &&
        machine !== undefined && {
          ...SITE,
          text: t("From the store of"),
          hint: t("Leave empty for the machine’s own"),
          isExtra: true,
        },
    ];
    return all.filter((field) => field !== false);
  }

  async function save(write: Writer, { move: _, ...all }: Values, { changed, all: chosen, values }: Typed) {
    const move = moveOf(chosen);
    const known = withoutBlanks({ itemId: part?.id, siteId: level?.site.id, machineId: machine?.id });
    // An emptied setting is cleared, and one that was left alone is not sent.
    const settings = SETTINGS.flatMap(({ name }) => (name in changed ? [[name, changed[name]]] : []));
    const given =
      move === "settings"
        ? { ...withoutBlanks({ itemId: all.itemId, siteId: all.siteId }), ...Object.fromEntries(settings) }
        : withoutBlanks(all);
    const taken = move === "withdrawal" && { delta: `-${String(all.delta).replace(/^\+/, "")}` };
    const reply = await write.tool<Replies["adjust_stock"]>("adjust_stock", { ...known, ...given, ...taken });
    return { ...reply, unit: part?.unit ?? unitOf(values) };
  }

  const { bin, minimum, maximum, onOrder } = level ?? {};
  return (
    <Form
      fields={fields}
      initial={{ move: level ? "withdrawal" : "count", bin, minimum, maximum, onOrder: onOrder || null, ...initial }}
      verb={only === "withdrawal" ? "Take" : "Save"}
      save={save}
      said={({ name, site, quantity, unit }) => t("{0}: {1} at {2}", name, amount(quantity, unit), placeName(site))}
      above={
        level && (
          <Notes of={[placeName(level.site), level.bin, t("In stock: {0}", amount(level.quantity, part?.unit))]} />
        )
      }
    >
      {({ itemId, siteId }) => !level && <PresentLevel part={part ?? (itemId as Brief)} site={siteId as Brief} />}
    </Form>
  );
}

const nameOf = ({ item, site }: Level) => `${item.name}, ${site.name}`;

export const Take = ({ level, look = "quiet" }: { level: Level; look?: "quiet" | "primary" }) =>
  level.quantity !== 0 && (
    <Action tool="adjust_stock" text={t("Take")} on={nameOf(level)} Icon={Minus} look={look}>
      <MoveStock level={level} move="withdrawal" initial={{ delta: 1 }} />
    </Action>
  );

export const Adjust = ({ level }: { level: Level }) => (
  <Action tool="adjust_stock" text={t("Adjust")} on={nameOf(level)} Icon={Pencil} look="icon">
    <MoveStock level={level} />
  </Action>
);
