import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import type { TreeNode } from "../../../src/inventory/subjects/machines/tree";
import { KINDS } from "../../api/kinds";
import { useTool } from "../../api/reads";
import { IfAllowed } from "../../api/session";
import type { Entity, Replies } from "../../api/types";
import { Export } from "../../parts/export";
import { amount, money, price, shown } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card, Notes, RecordLink } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { LinkActions, NewLink } from "./links";
import { EditSlot } from "./slots";

interface Where {
  machineId: string;
  depth: number;
  /** An assembly above has a price of its own, which stands for all that it holds. */
  isInPrice: boolean;
}

function NodeActions({ node }: { node: TreeNode }) {
  const { slotId, id, requirementName = null } = node;
  if (!slotId) return <LinkActions link={node} />;
  return !id && <EditSlot slot={{ ...node, slotId, requirementName, selected: null }} />;
}

/** The lines of one level add up to their assembly's unit cost, unless it has a price of its own. */
function LineCost({ node: { id, prix, cost }, isInPrice }: { node: TreeNode; isInPrice: boolean }) {
  if (isInPrice) return <small className="number cost">{id && t("included")}</small>;
  if (cost === undefined) return <small className="number cost">{id && t("no price")}</small>;
  return (
    <span className="number cost">
      {money(cost)}
      {prix === undefined && <small>{t("sum of its parts")}</small>}
    </span>
  );
}

function Branch({ node, ...where }: Where & { node: TreeNode }) {
  const { id, type, reference, requirementName, overrides = {}, nameplate = [], children, truncated, prix } = node;
  const name = node.name ?? "";
  const [isOpen, setOpen] = useState(where.depth === 0 && !truncated);
  const { Icon } = KINDS[type];
  const holds = children.length > 0 || truncated;
  const within = { ...where, depth: where.depth + 1, isInPrice: where.isInPrice || prix !== undefined };
  const notes = [
    requirementName,
    overrides.position,
    overrides.serialNumber && t("no. {0}", overrides.serialNumber),
    ...nameplate.map((field) => t("{0}: {1}", field.name, shown(field.value))),
    holds && prix !== undefined && !where.isInPrice && t("its own price covers what it holds"),
  ];
  return (
    <li>
      <div className="node">
        <span className="fold">
          {holds && (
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
          )}{" "}
          {node.status && <Badge>{label(node.status)}</Badge>}
          <Notes of={notes} />
        </div>
        <span className="number muted">
          {amount(node.quantity, node.unit)} {prix !== undefined && `× ${price(prix)}`}
        </span>
        <LineCost node={node} isInPrice={where.isInPrice} />
        <div className="actions">
          <NodeActions node={node} />
        </div>
      </div>
      {isOpen && holds && (truncated ? <ReadLevel fromId={id} {...within} /> : <Level nodes={children} {...within} />)}
    </li>
  );
}

const Level = ({ nodes, ...where }: Where & { nodes: TreeNode[] }) => (
  <ul className="tree">
    {nodes.map((node) => (
      <Branch key={node.linkId ?? node.slotId} node={node} {...where} />
    ))}
  </ul>
);

/** The server cuts a large tree, so a cut branch is read when it is opened, and the rest of a long one on request. */
function ReadLevel({ fromId, offset, ...where }: Where & { fromId?: string | null; offset?: number }) {
  const [showsRest, showRest] = useState(false);
  const args = { machineId: where.machineId, fromId, offset, costs: true };
  return (
    <Loaded query={useTool<Replies["get_machine_structure"]>("get_machine_structure", args)}>
      {({ children, childrenTotal = 0, nextOffset }) => (
        <div>
          {children.length === 0 && <Empty>{t("This machine holds nothing yet.")}</Empty>}
          <Level nodes={children} {...where} />
          {nextOffset !== undefined &&
            (showsRest ? (
              <ReadLevel fromId={fromId} offset={nextOffset} {...where} />
            ) : (
              <button type="button" className="quiet" onClick={() => showRest(true)}>
                {t("Show {0} more", childrenTotal - nextOffset)}
              </button>
            ))}
        </div>
      )}
    </Loaded>
  );
}

const Cost = ({ itemId }: { itemId: string }) => (
  <Loaded query={useTool<Replies["get_bom"]>("get_bom", { itemId, limit: 1 })}>
    {({
      total,
      totalCost,
      unpriced,
      unpricedTotal = unpriced.length,
      emptySlots,
      emptySlotsTotal = emptySlots.length,
    }) =>
      total > 0 && (
        <p className="total">
          {emptySlotsTotal > 0 && <Badge tone="warn">{t("Empty slots: {0}", emptySlotsTotal)}</Badge>}
          {unpricedTotal > 0 && <Badge>{t("Without a price: {0}", unpricedTotal)}</Badge>}
          <span>
            {t("Total cost")} <strong>{money(totalCost)}</strong>
          </span>
        </p>
      )
    }
  </Loaded>
);

export function Structure({ machine }: { machine: Entity }) {
  const actions = (
    <>
      <Export
        name={machine.name}
        path="export"
        args={{ as: "bom", machine: machine.id }}
        tool="get_bom"
        note="It can be edited and imported back."
        look="quiet"
      />
      <Action tool="add_machine_links" text={t("Add an item")} Icon={Plus} look="quiet">
        <NewLink machineId={machine.id} />
      </Action>
    </>
  );
  return (
    <IfAllowed tool="get_machine_structure">
      <Card title={t("Structure")} actions={actions}>
        <ReadLevel machineId={machine.id} depth={0} isInPrice={false} />
        <IfAllowed tool="get_bom">
          <Cost itemId={machine.id} />
        </IfAllowed>
      </Card>
    </IfAllowed>
  );
}
