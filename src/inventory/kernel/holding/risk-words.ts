/** Why a write is held, as it ends the sentence "It waits for a person because …". */
export const RISKS = {
  deletes: "it deletes a record or a document",
  merges: "it merges records",
  replaces: "it replaces a record wherever it is used",
  undoesOthers: "it undoes someone else's change",
  manyRecords: "it goes past the records that its caller may change in an hour",
  always: "every write of its caller needs approval",
} as const;

export type Risk = keyof typeof RISKS;
