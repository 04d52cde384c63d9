import { conflict } from "../../../core/errors.js";
import type { Policy } from "../pipeline.js";
import { draftOf, Held } from "./draft.js";
import { risksOf } from "./risks.js";
import { whatDiffers, whichUnitDiffers } from "./staleness.js";

/** Holds a write that needs approval, and lets an approved one through only if it still does what was shown. */
export const needsApproval: Policy = async (change) => {
  const { work, isDryRun, isDropped, digest } = change;
  const { approved, caller } = work;
  if (approved) {
    if (digest() !== approved.digest) throw conflict(await whatDiffers(work, approved.proposalId));
    const otherUnit = await whichUnitDiffers(work, approved.proposalId);
    if (otherUnit) throw conflict(otherUnit);
    return;
  }
  const risks = caller.hold && !isDropped ? await risksOf(work, caller.hold) : [];
  if (isDryRun) return { wouldNeedApproval: risks.length > 0 };
  if (risks.length > 0) throw new Held(await draftOf(change, risks));
};
