import { ChevronDown, ChevronRight, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { TreeNode } from "../../../src/inventory/subjects/machines/tree";
import { callTool, useTool, type Values, withoutBlanks } from "../../api/client";
import { KINDS, PART_KINDS } from "../../api/kinds";
import { IfAllowed, useSession } from "../../api/session";
import type { Entity, Replies } from "../../api/types";
import { type Field, fieldsOf } from "../../forms/fields";
import { Form, Remove } from "../../forms/form";
import { Export } from "../../parts/export";
import { amount, price } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card, RecordLink } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { Empty, Loaded } from "../../ui/states";
import { EditSlot, QUANTITY } from "./slots";

type Node = Omit<TreeNode, "children"> & { children?: Node[] };

function LinkForm({ link, machineId }: { link?: Node; machineId: string }) {
  const overrides = fieldsOf(useSession().schemaOf("update_machine_link")?.properties?.overrides);
  const item: Field = { name: "entityId", control: "record", kinds: PART_KINDS, required: true };
  const save = ({ entityId, quantity, ...given }: Values, { quantity: newQuantity, ...changed }: Values) =>
    link
      ? callTool("update_machine_link", { linkId: link.linkId, quantity: newQuantity, overrides: changed })
      : callTool("add_machine_links", { machineId, links: [{ entityId, quantity, overrides: withoutBlanks(given) }] });
  return (
    <Form
      fields={[...(link ? [] : [item]), QUANTITY, ...overrides]}
      initial={{ quantity: link?.quantity ?? 1, ...link?.overrides }}
      save={save}
    >
      <p className="muted">{t("A name, reference or price given here holds for this machine only.")}</p>
    </Form>
  );
}

function NodeActions({ node, machineId }: { node: Node; machineId: string }) {
  const { linkId, slotId, id, requirementName = null } = node;
  const name = node.name ?? "";
  if (slotId) return !id && <EditSlot slot={{ ...node, slotId, requirementName, selected: null }} />;
  return (
    <>
      <Action tool="update_machine_link" text={t("Edit")} on={name} Icon={Pencil} look="icon">
        <LinkForm link={node} machineId={machineId} />
      </Action>
      <Remove tool="remove_machine_link" args={{ linkId }} on={name} />
    </>
  );
}

function Branch({ node, machineId, depth }: { node: Node; machineId: string; depth: number }) {
  const { id, type, reference, requirementName, overrides = {}, children = [], truncated } = node;
  const name = node.name ?? "";
  const [isOpen, setOpen] = useState(depth === 0 && !truncated);
  const { Icon } = KINDS[type];
  const notes = [
    requirementName,
    overrides.position,
    overrides.serialNumber && t("no. {0}", String(overrides.serialNumber)),
  ];
  return (
    <li>
      <div className="node">
        <span className="fold">
          {(children.length > 0 || truncated) && (
            <button
              type="button"
              className="icon"
              aria-expanded={isOpen}
              aria-label={t("{0}: {1}", t("Contents"), name)}
              onClick={() => setOpen(!isOpen)}
            >
              {isOpen ? <ChevronDown /> : <ChevronRight />}
            </button>
          )}
        </span>
        <Icon role="img" aria-label={label(type)} />
        <div>
          {id ? (
            <RecordLink to={{ id, name, reference }} />
          ) : (
            <Badge tone={node.required ? "bad" : "warn"}>
              {t(node.required ? "Empty, and required" : "Empty slot")}
            </Badge>
          )}
          <small>{notes.filter(Boolean).join(" · ")}</small>
        </div>
        <span className="number">× {amount(node.quantity, node.unit)}</span>
        <span className="number">{price(node.prix)}</span>
        <div className="actions">
          <NodeActions node={node} machineId={machineId} />
        </div>
      </div>
      {isOpen && <Branches parent={node} machineId={machineId} depth={depth + 1} />}
    </li>
  );
}

const Level = ({ nodes, ...where }: { nodes: Node[]; machineId: string; depth: number }) => (
  <ul className="tree">
    {nodes.map((node) => (
      <Branch key={node.linkId ?? node.slotId} node={node} {...where} />
    ))}
  </ul>
);

/** The server cuts a large tree, so a cut branch is read when it is opened. */
function Branches({ parent, ...where }: { parent: Node; machineId: string; depth: number }) {
  const query = useTool<Node>(
    "get_machine_structure",
    { machineId: where.machineId, fromId: parent.id },
    Boolean(parent.truncated),
  );
  if (!parent.truncated) return <Level nodes={parent.children ?? []} {...where} />;
  return (
    <Loaded query={query}>
      {({ children = [], truncated }) => (
        <>
          <Level nodes={children} {...where} />
          {truncated && <small>{t("It holds more than this. Its own page lists the rest.")}</small>}
        </>
      )}
    </Loaded>
  );
}

type Totals = Replies["get_bom"];

const Cost = ({ itemId }: { itemId: string }) => (
  <Loaded query={useTool<Totals>("get_bom", { itemId, limit: 1 })}>
    {({ totalCost, unpriced, unpricedTotal = unpriced.length, emptySlots, emptySlotsTotal = emptySlots.length }) => (
      <p className="total">
        {emptySlotsTotal > 0 && <Badge tone="warn">{t("Empty slots: {0}", emptySlotsTotal)}</Badge>}
        {unpricedTotal > 0 && <Badge>{t("Without a price: {0}", unpricedTotal)}</Badge>}
        <span>
          {t("Total cost")} <strong>{price(totalCost)}</strong>
        </span>
      </p>
    )}
  </Loaded>
);

/** For a machine with more links than one tree holds. */
const AllLinks = ({ machineId }: { machineId: string }) => (
  <Paged<Node & { entityId: string }>
    tool="list_machine_links"
    name="links"
    args={{ machineId, limit: 100 }}
    empty="Nothing here yet."
  >
    {({ items }) => (
      <Level
        nodes={items.map((link) => ({ ...link, id: link.entityId, truncated: link.type !== "product" }))}
        machineId={machineId}
        depth={0}
      />
    )}
  </Paged>
);

function Tree({ machineId }: { machineId: string }) {
  return (
    <Loaded query={useTool<Node>("get_machine_structure", { machineId })}>
      {({ children = [], truncated }) =>
        children.length === 0 ? (
          <Empty>{t("This machine holds nothing yet.")}</Empty>
        ) : (
          <>
            {truncated ? (
              <AllLinks machineId={machineId} />
            ) : (
              <Level nodes={children} machineId={machineId} depth={0} />
            )}
            <IfAllowed tool="get_bom">
              <Cost itemId={machineId} />
            </IfAllowed>
          </>
        )
      }
    </Loaded>
  );
}

export function Structure({ machine }: { machine: Entity }) {
  const actions = (
    <>
      <Export as="bom" tool="get_bom" machine={machine} />
      <Action tool="add_machine_links" text={t("Add an item")} Icon={Plus} look="quiet">
        <LinkForm machineId={machine.id} />
      </Action>
    </>
  );
  return (
    <IfAllowed tool="get_machine_structure">
      <Card title={t("Structure")} actions={actions}>
        <Tree machineId={machine.id} />
      </Card>
    </IfAllowed>
  );
}
