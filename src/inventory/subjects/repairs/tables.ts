import { quantityValue } from "../../../core/decimal.js";
import { clip, fold } from "../../../core/text.js";
import type { Entity, Intervention } from "../../../store/inventory-tables.js";
import { editsOf, rowOf } from "../../kernel/edits.js";
import { type DiffWords, difference } from "../../kernel/history/diff.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { usedPartsIn } from "./used-parts.js";
import { searchableWords } from "./words.js";

const OF_A_MACHINE = {
  owners: ["machine"],
  isLedger: false,
  role: "annotating",
  siteOf: siteOfOwner,
  search: null,
  merge: null,
  export: null,
  beforeDelete: null,
} as const;

const AMOUNTS = ["meter", "everyMeter", "lastDoneMeter", "quantity"];
const asNumber = (column: string, value: unknown) =>
  AMOUNTS.includes(column) && typeof value === "string" ? quantityValue(value) : value;

const SHOWN_COLUMNS = [
  "at",
  "kind",
  "text",
  "by",
  "itemId",
  "downtimeMinutes",
  "labourMinutes",
  "partsCost",
  "otherCost",
  "routine",
  "meter",
  "reference",
];

function partsText(intervention: Intervention | null, words: DiffWords): string | null {
  const texts = usedPartsIn(intervention).map(({ itemId, name, quantity, siteId }) => {
    const store = words.knows(siteId) ? ` (${words.nameOf(siteId)})` : "";
    return `${quantity} × ${words.knows(itemId) ? words.nameOf(itemId) : name}${siteId ? store : " (not from stock)"}`;
  });
  return texts.join(", ") || null;
}

async function refuseToLoseHistory(work: UnitOfWork, entity: Entity): Promise<void> {
  if (entity.kind !== "machine") return;
  const some = await work.from("interventions").where("ownerId", "=", entity.id).limit(1).execute();
  if (some.length === 0) return;
  const message = `Cannot delete ${mention(entity)}: it is in use, since it has interventions. Set its status to retired instead.`;
  throw new BrokenRule(message, some);
}

export const INTERVENTIONS: TableDescription<"interventions"> = {
  ...OF_A_MACHINE,
  noun: "intervention",
  columns: {
    at: "time",
    kind: "data",
    text: "data",
    by: "data",
    // Like the ledger, the log outlives the parts that it names.
    itemId: "data",
    downtimeMinutes: "data",
    labourMinutes: "data",
    parts: "data",
    partsCost: "data",
    otherCost: "data",
    routine: "data",
    routineMeter: "data",
    meter: "data",
    reference: "data",
    createdAt: "time",
  },
  derive: ({ text, by, routine, reference }) => ({
    words: searchableWords(reference ? `${text} ${reference}` : text),
    byKey: by && fold(by),
    routineKey: routine && fold(routine),
  }),
  rules: { faultOf: () => undefined, onePerOwner: null, across: [] },
  diff: (edit, words) => [
    ...words.line("intervention", clip(rowOf(edit).text, 60), SHOWN_COLUMNS, asNumber),
    ...difference("parts", clip(rowOf(edit).text, 60), partsText(edit.before, words), partsText(edit.after, words)),
  ],
  // The stock that moved depends on all of these.
  undo: {
    ...PLAIN_UNDO,
    together: [
      ["parts", "partsCost", "at", "ownerId"],
      ["routine", "routineMeter"],
    ],
  },
  toolFor: ({ before }) => (before ? "update_intervention" : "log_intervention"),
  clone: null,
  beforeDelete: refuseToLoseHistory,
};

export const ROUTINES: TableDescription<"routines"> = {
  ...OF_A_MACHINE,
  noun: "routine",
  columns: {
    name: "data",
    everyDays: "data",
    everyMeter: "data",
    instructions: "data",
    lastDoneAt: "time",
    lastDoneMeter: "data",
    statedAt: "time",
    startMeter: "initial",
    createdAt: "time",
  },
  derive: ({ name }) => ({ nameKey: fold(name) }),
  rules: {
    faultOf: ({ name, everyDays, everyMeter }) =>
      everyDays || everyMeter ? undefined : `The routine "${name}" would have no interval.`,
    onePerOwner: { what: "routine of one name", keyOf: ({ name }) => fold(name) },
    across: [],
  },
  diff: (edit, words) =>
    words.line(
      "routine",
      rowOf(edit).name,
      ["everyDays", "everyMeter", "lastDoneAt", "lastDoneMeter", "instructions"],
      asNumber,
    ),
  undo: { ...PLAIN_UNDO, together: [["lastDoneAt", "lastDoneMeter", "statedAt"]] },
  toolFor: () => "set_routine",
  // A new machine starts its intervals afresh.
  clone: (_routine, at) => ({ lastDoneAt: null, lastDoneMeter: null, statedAt: null, startMeter: null, createdAt: at }),
};

/** A routine's parts are one list: they come and go with it, and two versions of the list never mix. */
const partsMakeOneList: Rule = async (work, edits) => {
  const ownerIds = [...editsOf(edits, "routines"), ...editsOf(edits, "routineParts")].map(
    (edit) => rowOf(edit).ownerId,
  );
  if (ownerIds.length === 0) return;
  const routines = await work.rows("routines", "ownerId", ownerIds);
  const known = new Set(routines.map(({ ownerId, name }) => `${ownerId} ${fold(name)}`));
  const parts = await work.rows("routineParts", "ownerId", ownerIds);
  const orphan = parts.find(({ ownerId, routine }) => !known.has(`${ownerId} ${fold(routine)}`));
  if (orphan) throw new BrokenRule(`The parts of the routine "${orphan.routine}" would be left without it.`, [orphan]);
};

export const ROUTINE_PARTS: TableDescription<"routineParts"> = {
  ...OF_A_MACHINE,
  noun: "routine's part",
  columns: { routine: "data", rank: "data", itemId: { pointsAt: PART_KINDS, follows: true }, quantity: "data" },
  derive: () => ({}),
  rules: {
    faultOf: () => undefined,
    onePerOwner: { what: "list of parts for one routine", keyOf: ({ routine, rank }) => `${fold(routine)} ${rank}` },
    across: [partsMakeOneList],
  },
  diff: (edit, words) => words.line("routinePart", rowOf(edit).routine, ["itemId", "quantity"], asNumber),
  undo: PLAIN_UNDO,
  toolFor: () => "set_routine",
  clone: () => ({}),
};
