import { useState } from "react";
import { Link, useParams } from "react-router";
import type { ApiError } from "../../api/client";
import { useGet } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Proposal } from "../../api/types";
import { t } from "../../text/translate";
import { PageFrame } from "../../ui/layout";
import { usePage } from "../../ui/paged";
import { Alert, Loaded } from "../../ui/states";
import { AgentWords } from "./agent-words";
import { Decision, useDecision } from "./decision";
import { Entries } from "./entries";
import { Outcome } from "./outcome";
import { Machines, Overview } from "./overview";
import { ProposalStatus } from "./status";

const useProposal = (id: string, page: number) => useGet<Proposal>(`proposals/${encodeURIComponent(id)}`, { page });

function Review({ proposal }: { proposal: Proposal }) {
  const { id, status, pageCount } = proposal;
  const entries = useProposal(id, Math.max(1, Math.min(usePage(), pageCount)));
  const [seen, setSeen] = useState<number[]>([]);
  if (entries.data && !seen.includes(entries.data.page)) setSeen([...seen, entries.data.page]);
  const decision = useDecision(id);
  const met = decision.error?.details.status;
  // A decision that was sent again, as after a lost answer, meets itself.
  const wanted = decision.variables?.verb === "approve" ? "applied" : "rejected";
  const isOwn = useSession().name === proposal.decidedBy && met === wanted;
  return (
    <>
      <Outcome proposal={proposal} cameSecond={(met === "applied" || met === "rejected") && !isOwn} />
      <div className="columns">
        <div>
          <Overview proposal={proposal} />
          <Machines proposal={proposal} />
          <Entries query={entries} />
        </div>
        <div>
          <AgentWords proposal={proposal} />
        </div>
      </div>
      {status === "pending" && (
        <Decision proposal={proposal} decision={decision} unseenPages={pageCount - seen.length} />
      )}
    </>
  );
}

export function ProposalPage() {
  const { id = "" } = useParams();
  // Whichever page of the diff is on show, the first tells what is deleted.
  const query = useProposal(id, 1);
  return (
    <PageFrame
      title={t("Proposal")}
      above={<Link to="/proposals">{t("All proposals")}</Link>}
      actions={query.data && <ProposalStatus status={query.data.status} />}
    >
      {(query.error as ApiError | null)?.status === 404 ? (
        <Alert headline={t("This proposal was not found.")}>
          <p>{t("The link may be incomplete, or your profile may not be allowed to see it.")}</p>
        </Alert>
      ) : (
        <Loaded query={query}>{(proposal) => <Review proposal={proposal} />}</Loaded>
      )}
    </PageFrame>
  );
}
