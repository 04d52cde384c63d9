import { distinct, groupBy } from "../../../core/lists.js";
import { survivors } from "../../kernel/edits.js";
import { deletedIn, needsDeleted, stillInUse } from "../../kernel/rules.js";
import type { Rule } from "../../kernel/table.js";
import { requiredModelTypeIds } from "../model-structure.js";

/** A structure names other model types inside its JSON, where no foreign key sees them. */
export const requiredTypesExist: Rule = async (work, edits) => {
  const deleted = deletedIn(edits).filter(({ kind }) => kind === "model_type");
  if (deleted.length > 0) {
    const all = await work.from("entities").where("kind", "=", "model_type").execute();
    const requirers = groupBy(
      all.flatMap((user) => requiredModelTypeIds(user).map((id) => ({ id, user }))),
      ({ id }) => id,
    );
    for (const modelType of deleted) {
      const users = requirers.get(modelType.id)?.map(({ user }) => user);
      if (users) throw await stillInUse(work, modelType, users);
    }
  }
  const required = distinct(survivors(edits, "entities").flatMap(requiredModelTypeIds));
  const found = await work.entities(required);
  const missing = required.filter((id) => !found.has(id));
  if (missing.length > 0) throw needsDeleted(missing);
};
