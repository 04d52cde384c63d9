import { Pencil } from "lucide-react";
import { callTool, type Values } from "../api/client";
import { useSession } from "../api/session";
import type { Level } from "../api/types";
import { fieldsOf } from "../forms/fields";
import { Form } from "../forms/form";
import { amount } from "../text/format";
import { label, t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Badge, RecordLink } from "../ui/layout";
import { Paged } from "../ui/paged";
import { type Column, Table } from "../ui/table";

const NOT_ASKED = ["itemId", "at", "unitPrice", "constructeurId"];

export function AdjustStock({ itemId, level }: { itemId: string; level?: Level }) {
  const fields = fieldsOf(useSession().schemaOf("adjust_stock"), [...NOT_ASKED, ...(level ? ["siteId"] : [])]);
  return (
    <Form
      fields={fields}
      initial={{ ...level }}
      save={(_, changed) => callTool("adjust_stock", { itemId, siteId: level?.site.id, ...changed })}
    />
  );
}

function Quantity({ quantity, item, belowMinimum }: Level) {
  const text = amount(quantity, item.unit);
  return belowMinimum ? <Badge tone="warn">{t("{0} · low", text)}</Badge> : text;
}

export function StockLevels({ args, of }: { args: Values; of?: "item" | "site" }) {
  const columns: (Column<Level> | false)[] = [
    of !== "item" && { header: label("item"), cell: ({ item }) => <RecordLink to={item} /> },
    { header: label("site"), cell: ({ site }) => site.path ?? site.name },
    !of && {
      header: label("constructeurs"),
      cell: ({ constructeurs }) => constructeurs.map(({ name }) => name).join(", "),
    },
    { header: label("bin"), cell: ({ bin }) => bin },
    { header: label("quantity"), kind: "number", cell: (level) => <Quantity {...level} /> },
    { header: label("minimum"), kind: "number", cell: ({ minimum }) => minimum !== null && amount(minimum) },
    {
      header: t("Actions"),
      kind: "actions",
      cell: (level) => (
        <Action
          tool="adjust_stock"
          text={t("Adjust")}
          on={`${level.item.name}, ${level.site.name}`}
          Icon={Pencil}
          look="icon"
        >
          <AdjustStock itemId={level.item.id} level={level} />
        </Action>
      ),
    },
  ];
  return (
    <Paged<Level> tool="list_stock" name={of && "stock"} args={args} empty="No stock to show.">
      {({ items }) => (
        <Table
          rows={items}
          columns={columns.filter((column) => column !== false)}
          keyOf={({ item, site }) => item.id + site.id}
        />
      )}
    </Paged>
  );
}
