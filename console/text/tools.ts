import { type Phrase, t } from "./translate";

const DEEDS: Record<string, Phrase> = {
  adjust_stock: "Stock",
  apply_changes: "Several changes at once",
  import_table: "Import",
  import_documents: "Import",
  undo_change: "Undoing",
  merge_records: "Merger",
  replace_record: "Replacement",
  update_items: "Bulk edit",
  log_intervention: "Repair logged",
  update_intervention: "Repair corrected",
  set_routine: "Routine",
  create_comment: "Comment",
  resolve_comment: "Comment resolved",
  clone_machine: "Copy of a machine",
};

/** What a change is to a person, from the tool that made it. */
export function toolInWords(tool: string): string {
  if (/^(delete|remove)_/.test(tool)) return t("Deletion");
  return t(DEEDS[tool] ?? (/^(create|add)_/.test(tool) ? "Creation" : "Change"));
}
