// Each step of a prune seals a receipt into the chain. Without one, missing first entries were deleted, not pruned.
import type { AuditEntry, AuditHead } from "../tables.js";

export const RECEIPT_TOOL = "audit:pruned";

const OVER_DAMAGE = ", forced over damage at entry ";

const prefixOf = ({ prunedSize, prunedBefore, prunedHash }: AuditHead) =>
  `entries 1 to ${prunedSize}, older than ${prunedBefore}, hash ${prunedHash}`;

export const receiptTarget = (head: AuditHead, damagedAt?: number) =>
  damagedAt === undefined ? prefixOf(head) : `${prefixOf(head)}${OVER_DAMAGE}${damagedAt}`;

/** A caller can put any tool's name in the audit, but only as refused. */
export const isReceipt = ({ toolName, status }: AuditEntry) => toolName === RECEIPT_TOOL && status === "success";

export const vouchesFor = ({ target }: AuditEntry, head: AuditHead) =>
  String(target).split(OVER_DAMAGE)[0] === prefixOf(head);

export const wasForced = ({ target }: AuditEntry) => String(target).includes(OVER_DAMAGE);
