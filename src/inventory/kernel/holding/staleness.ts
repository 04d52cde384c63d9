import { clip, quote } from "../../../core/text.js";
import type { Difference } from "../history/diff.js";
import { nounOf } from "../kinds.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { unitsChangedSince } from "../unseen-work.js";
import { entriesOfProposal, findProposal, proposalsOf } from "./proposals.js";
import { type DraftEntry, wholeDiff } from "./whole-diff.js";

const LINES_TOLD = 3;

type About = Pick<DraftEntry, "entityType" | "entityName" | "entityReference">;

const named = ({ entityType, entityName, entityReference }: About) =>
  `${nounOf(entityType)} "${entityName}"${entityReference ? ` (${entityReference})` : ""}`;

const lineInWords = ({ field, of, before, after }: Difference) =>
  `${field}${of ? ` "${of}"` : ""} from ${clip(JSON.stringify(before), 200)} to ${clip(JSON.stringify(after), 200)}`;

/** The first record on which this run differs from the proposal that it was to apply. */
export async function whatDiffers(work: UnitOfWork, proposalId: string): Promise<string> {
  const stored = entriesOfProposal(work, proposalId).orderBy("seq");
  const shown = await stored.select(["digest", "entityId", "entityType", "entityName", "entityReference"]).execute();
  const present = await wholeDiff(work);
  const [shownDigests, presentDigests] = [shown, present].map((some) => new Set(some.map(({ digest }) => digest)));

  const other = present.find(({ digest }) => !shownDigests?.has(digest));
  if (!other) {
    const dropped = shown.find(({ digest }) => !presentDigests?.has(digest));
    return `It would no longer change ${dropped ? named(dropped) : "what was shown"}.`;
  }
  const earlier = await stored
    .select("diff")
    .where("entityId", "=", other.entityId ?? "")
    .execute();
  const seen = new Set(earlier.flatMap(({ diff }): Difference[] => JSON.parse(diff)).map(lineInWords));
  const lines: Difference[] = JSON.parse(other.diff);
  const unseen = lines.map(lineInWords).filter((line) => !seen.has(line));
  const how = unseen.length > 0 ? `: ${unseen.slice(0, LINES_TOLD).join("; ")}` : "";
  return `It would now ${other.action} ${named(other)} otherwise than was shown${how}.`;
}

/** The digest has the numbers, and not the units that give them their meaning. */
export async function whichUnitDiffers(work: UnitOfWork, proposalId: string): Promise<string | undefined> {
  const { lastChange } = await findProposal(proposalsOf(work), proposalId);
  const shifts = lastChange === null ? [] : await unitsChangedSince(work, lastChange);
  // A first unit only says what the numbers already meant.
  const shift = shifts.find((each) => each.code === "OTHER_UNIT" && each.was !== null);
  return (
    shift &&
    `The unit of ${quote(shift.name)} has changed since it was asked, so its numbers would mean something else.`
  );
}
