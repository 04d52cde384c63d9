import { Pencil } from "lucide-react";
import type { TreeNode } from "../../../src/inventory/subjects/machines/tree";
import { withoutBlanks } from "../../api/client";
import { useSession } from "../../api/session";
import { fieldsOf, PART, QUANTITY } from "../../forms/fields";
import { Form } from "../../forms/form";
import { Remove } from "../../forms/submit";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";

const useOverrides = () => fieldsOf(useSession().schemaOf("update_machine_link")?.properties?.overrides);

const OnlyHere = () => (
  <p className="muted">{t("A name, reference or price given here holds for this machine only.")}</p>
);

export const NewLink = ({ machineId }: { machineId: string }) => (
  <Form
    fields={[{ ...PART, name: "entityId", required: true }, QUANTITY, ...useOverrides()]}
    initial={{ quantity: 1 }}
    save={(write, { entityId, quantity, ...overrides }) =>
      write.tool("add_machine_links", {
        machineId,
        links: [{ entityId, quantity, overrides: withoutBlanks(overrides) }],
      })
    }
  >
    <OnlyHere />
  </Form>
);

export function LinkActions({ link: { linkId, name, quantity, unit, overrides } }: { link: TreeNode }) {
  return (
    <>
      <Action tool="update_machine_link" text={t("Edit")} on={name ?? ""} Icon={Pencil} look="icon">
        <Form
          edits
          fields={[{ ...QUANTITY, hint: unit }, ...useOverrides()]}
          initial={{ quantity, ...overrides }}
          save={(write, { quantity, ...changed }) =>
            write.tool("update_machine_link", { linkId, quantity, overrides: changed })
          }
        >
          <OnlyHere />
        </Form>
      </Action>
      <Remove tool="remove_machine_link" args={{ linkId }} on={name ?? ""} />
    </>
  );
}
