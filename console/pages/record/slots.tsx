import { Pencil, Plus } from "lucide-react";
import type { Values } from "../../api/client";
import { PART_KINDS } from "../../api/kinds";
import { IfAllowed } from "../../api/session";
import type { Entity, PartKind, Slot } from "../../api/types";
import { type Field, QUANTITY } from "../../forms/fields";
import { Form } from "../../forms/form";
import { Remove } from "../../forms/submit";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card, RecordLink } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { type Column, Table } from "../../ui/table";

const SELECTED = { composant: "selectedComposantId", piece: "selectedPieceId", product: "selectedProductId" };

const itemField = (kind: PartKind): Field => ({
  name: SELECTED[kind],
  text: label(kind),
  control: "record",
  kinds: [kind],
});

export const holdableKinds = (kind?: string): PartKind[] => (kind === "composant" ? PART_KINDS : ["product"]);

const nameOf = ({ requirementName, selected }: Slot) => requirementName ?? selected?.name ?? t("Empty slot");

const Shared = () => <p className="muted">{t("This changes every machine that holds this item.")}</p>;

export function EditSlot({ slot }: { slot: Slot }) {
  const { slotId, type, quantity, selected, modelType } = slot;
  return (
    <Action tool="update_slots" text={t("Edit")} on={nameOf(slot)} Icon={Pencil} look="icon">
      <Form
        edits
        fields={[{ ...itemField(type), among: modelType && { modelTypeId: modelType.id } }, QUANTITY]}
        initial={{ [SELECTED[type]]: selected, quantity }}
        save={(write, changed) => write.tool("update_slots", { slots: [{ slotId, ...changed }] })}
      >
        <Shared />
      </Form>
    </Action>
  );
}

function AddSlot({ owner }: { owner: Entity }) {
  const fields = ({ type }: Values): Field[] => [
    { name: "type", control: "choice", options: holdableKinds(owner.type), required: true },
    { ...itemField(type as PartKind), required: true },
    QUANTITY,
  ];
  return (
    <Form
      fields={fields}
      initial={{ type: owner.type === "composant" ? "piece" : "product", quantity: 1 }}
      save={(write, { type, ...slot }) =>
        write.tool("update_slots", { entityId: owner.id, slots: [{ add: true, ...slot }] })
      }
    >
      <Shared />
    </Form>
  );
}

const COLUMNS: Column<Slot>[] = [
  {
    header: label("item"),
    cell: ({ selected }) => (selected ? <RecordLink to={selected} /> : <Badge tone="warn">{t("Empty slot")}</Badge>),
  },
  { header: label("slot"), cell: ({ requirementName }) => requirementName },
  { header: label("quantity"), kind: "number", cell: ({ quantity, unit }) => amount(quantity, unit) },
  {
    header: t("Actions"),
    kind: "actions",
    cell: (slot) => (
      <>
        <EditSlot slot={slot} />
        {slot.free && (
          <Remove tool="update_slots" args={{ slots: [{ slotId: slot.slotId, remove: true }] }} on={nameOf(slot)} />
        )}
      </>
    ),
  },
];

export function Slots({ owner }: { owner: Entity }) {
  const add = (
    <Action tool="update_slots" text={t("Add an item")} Icon={Plus} look="quiet">
      <AddSlot owner={owner} />
    </Action>
  );
  return (
    <IfAllowed tool="list_slots">
      <Card title={t("Contents")} actions={add}>
        <Paged<Slot> tool="list_slots" name="slots" args={{ entityId: owner.id }} empty="It holds nothing.">
          {({ items }) => <Table rows={items} columns={COLUMNS} keyOf={({ slotId }) => slotId} />}
        </Paged>
      </Card>
    </IfAllowed>
  );
}
