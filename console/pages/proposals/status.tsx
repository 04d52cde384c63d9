import type { Proposal } from "../../api/types";
import { label } from "../../text/translate";
import { Badge } from "../../ui/layout";

export const STATUS_TONES = { pending: "warn", applied: "good", rejected: "", stale: "", expired: "" } as const;

/** The label of `expired` is a token's, which French makes masculine. */
export const statusName = (status: string) => `proposal:${status}`;

export const ProposalStatus = ({ status }: Pick<Proposal, "status">) => (
  <Badge tone={STATUS_TONES[status]}>{label(statusName(status))}</Badge>
);
