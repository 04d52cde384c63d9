import { Trash2 } from "lucide-react";
import { useNavigate } from "react-router";
import { isPart, KINDS } from "../../api/kinds";
import { usePages } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Entity, Kind, Level } from "../../api/types";
import { CanBeUndone, Submit } from "../../forms/submit";
import { amount, money } from "../../text/format";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { placeName, Rows } from "../../ui/layout";
import { Loaded, Notice } from "../../ui/states";

const MOST_LEVELS = 100;

function WrittenOff({ levels }: { levels: Level[] }) {
  const held = levels.filter(({ quantity }) => quantity !== 0);
  return (
    held.length > 0 && (
      <Notice tone="warn">
        <strong>{t("It is in stock. Deleting it writes that stock off:")}</strong>
        <Rows className="plain" of={held}>
          {({ site, quantity, item, value }) =>
            t("{0}: {1}", placeName(site), amount(quantity, item.unit)) + (value ? ` (${money(value)})` : "")
          }
        </Rows>
      </Notice>
    )
  );
}

function Deletion({ kind, record }: { kind: Kind; record: Entity }) {
  const { path, idArgument } = KINDS[kind];
  const navigate = useNavigate();
  const mayHaveStock = useSession().can("list_stock") && isPart(kind);
  const stock = usePages<Level>("list_stock", { itemId: record.id }, MOST_LEVELS, { enabled: mayHaveStock });
  return (
    <Submit
      verb="Delete"
      isDangerous
      disabled={mayHaveStock && stock.isPending}
      hasWarned={mayHaveStock}
      save={(write) => write.tool(`delete_${kind}`, { [idArgument]: record.id })}
      done={() => navigate(`/${path}`)}
    >
      {mayHaveStock && <Loaded query={stock}>{({ items }) => <WrittenOff levels={items} />}</Loaded>}
      {kind === "machine" && (
        <p>{t("Its structure, routines, comments and documents go with it. Its parts stay in the catalogue.")}</p>
      )}
      <CanBeUndone />
    </Submit>
  );
}

export const DeleteRecord = ({ kind, record }: { kind: Kind; record: Entity }) => (
  <Action tool={`delete_${kind}`} text={t("Delete")} on={record.name} Icon={Trash2}>
    <Deletion kind={kind} record={record} />
  </Action>
);
