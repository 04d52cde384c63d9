import { isDeepStrictEqual } from "node:util";
import type { Caller } from "../../core/caller.js";
import { conflict, frozen } from "../../core/errors.js";
import type { ToolContext } from "../../core/tool.js";
import { restrictionsOf } from "./demands.js";
import type { Supervisor } from "./unit-of-work.js";

/** All writes to one plant take turns. */
export const lockOf = (tenantId: string) => `inventory ${tenantId}`;

/** A long write looks this often at whether its caller has been revoked, so as to free the lock early. */
const ACCESS_CHECK_MS = 250;

/** Refuses if the caller has been stopped since its call began. A dry run goes on under a freeze. */
export async function confirmWrite({ caller, call, confirmAccess }: ToolContext, isDryRun: boolean): Promise<void> {
  const present = await confirmAccess();
  if (isDryRun) return;
  if (present.isFrozen) throw frozen();
  // The policies judge the caller as it was when its call began.
  const judged = (whom: Caller) => [restrictionsOf(whom), !call.approved && whom.hold];
  if (!isDeepStrictEqual(judged(present), judged(caller)))
    throw conflict(
      "Your rights or your approval setting changed while this call ran, and nothing was written. Send it again.",
    );
}

export function supervisorOf(context: ToolContext, isDryRun: boolean): Supervisor {
  const { caller, channel, progress, call } = context;
  let checkedAt = performance.now();
  async function checkpoint() {
    if (performance.now() - checkedAt < ACCESS_CHECK_MS) return;
    await confirmWrite(context, isDryRun);
    checkedAt = performance.now();
  }
  return { caller, channel, progress, checkpoint, approved: call.approved };
}
