import { because } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { changesAny, editsOf, survivors } from "../../kernel/edits.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule } from "../../kernel/table.js";
import { replacementsOf, withReplacements } from "./alternatives.js";

export const nothingReplacesItself: Rule = async (work, edits) => {
  const repointed = editsOf(edits, "entities").filter(
    (edit) => edit.after?.replacedById && changesAny(edit, ["replacedById"]),
  );
  const parts = survivors(repointed, "entities");
  const known = await withReplacements(work, parts);
  for (const part of parts) {
    const chain = replacementsOf(part, known);
    if (!chain.includes(part)) continue;
    const path = [part, ...chain].map(({ name }) => name);
    const message = `Nothing may replace itself, and this makes a cycle: ${listed(path, path.length, " > ")}. Clear one replacedById first.`;
    throw because(new BrokenRule(message, chain, ["replacedById"]), { code: "CYCLE", path, argument: "replacedById" });
  }
};
