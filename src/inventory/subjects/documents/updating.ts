import { z } from "zod";
import { at, invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { name } from "../../../core/inputs.js";
import { firstOf } from "../../../core/lists.js";
import type { Attachment } from "../../../store/inventory-tables.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import { ownId, writeTool } from "../../kernel/tool.js";
import { findAmong, orMachineOnSite, recordId } from "../../search/find.js";
import { documentView } from "./attaching.js";
import { findDocumentNamed } from "./naming.js";

export const updateDocument = writeTool({
  name: "update_document",
  description:
    "Renames an attached file (by its id or name), moves it to entityId, or attaches it to alsoEntityIds too.",
  idempotent: true,
  input: z.strictObject({
    documentId: recordId,
    name: name.optional(),
    entityId: recordId.optional(),
    alsoEntityIds: z.array(recordId).max(500).optional(),
  }),
  async run({ documentId, name: newName, entityId, alsoEntityIds }, work) {
    const stored = await findDocumentNamed(work, documentId);
    if (!newName && !entityId && !alsoEntityIds) throw invalid("give name, entityId or alsoEntityIds");
    const ownerNamed = async (text: string, argument: string) =>
      findAmong(work, ANNOTATED_KINDS, await orMachineOnSite(work, text), argument);
    const owner = entityId ? await ownerNamed(entityId, "entityId") : undefined;
    const document = await work.update("documents", stored, { name: newName, ownerId: owner?.id });

    const twins = (await work.rows("documents", "contentHash", [document.contentHash])).filter(
      (twin) => twin.name === document.name,
    );
    const copies = new Map<string, Attachment>();
    for (const [index, text] of (alsoEntityIds ?? []).entries()) {
      const { id: ownerId } = await at(`alsoEntityIds[${index}]`, () => ownerNamed(text, "alsoEntityIds"));
      const copy = copies.get(ownerId) ?? twins.find((twin) => twin.ownerId === ownerId);
      copies.set(
        ownerId,
        copy ?? (await work.insert("documents", { ...document, id: newId("doc"), ownerId, createdAt: work.at })),
      );
    }
    const owners = await work.entities(copies.keys());
    const also = [...copies.values()].map(({ id, ownerId }) => ({ ...owners.typed(ownerId), documentId: id }));
    return { ...(await documentView(work, document)), ...(also.length > 0 && firstOf("alsoAttachedTo", also)) };
  },
  idsOf: ownId,
});
