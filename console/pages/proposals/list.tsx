import { useEffect } from "react";
import { Link } from "react-router";
import { useGet } from "../../api/reads";
import { useStatus } from "../../api/status";
import type { ListedProposal, Replies } from "../../api/types";
import type { Field } from "../../forms/fields";
import { Filters } from "../../forms/filters";
import { FreezeInWords } from "../../parts/freeze";
import { moment } from "../../text/format";
import { label, t } from "../../text/translate";
import { PageFrame } from "../../ui/layout";
import { Pages, useAddress, usePage } from "../../ui/paged";
import { type Column, Table } from "../../ui/table";
import { ProposalStatus, STATUS_TONES, statusName } from "./status";
import { callerKind, effectOf, isDeleting } from "./words";

const FILTERS: Field[] = [
  {
    name: "status",
    control: "choice",
    options: Object.keys(STATUS_TONES),
    labelOf: (status) => label(statusName(status)),
    blank: t("All"),
  },
];

const COLUMNS: Column<ListedProposal>[] = [
  {
    header: t("Proposal"),
    cell: (proposal) => (
      <Link to={`/proposals/${proposal.id}`} className={isDeleting(proposal) ? "deleting" : undefined}>
        {effectOf(proposal)}
      </Link>
    ),
  },
  {
    header: t("Asked by"),
    cell: ({ caller }) => (
      <span className="breakable">
        {caller.name}
        <small>{callerKind(caller)}</small>
      </span>
    ),
  },
  { header: t("When"), cell: ({ createdAt }) => moment(createdAt) },
  { header: label("status"), cell: ({ status }) => <ProposalStatus status={status} /> },
];

export function Proposals() {
  const [{ status }] = useAddress();
  const query = useGet<Replies["proposal:list"]>("proposals", { status, page: usePage() });
  const { pendingProposals } = useStatus() ?? {};
  // biome-ignore lint/correctness/useExhaustiveDependencies: the list follows the count that stands above it
  useEffect(() => {
    query.refetch({ cancelRefetch: false });
  }, [pendingProposals]);
  return (
    <PageFrame
      title={t("Proposals")}
      below={t("Writes by agents that wait for a person. Nothing is written until one approves.")}
      actions={<FreezeInWords />}
    >
      <div className="card">
        <Filters fields={FILTERS} />
        <Pages query={query} empty={status ? "Nothing matches these filters." : "No agent has had a write held."}>
          {({ items }) => <Table rows={items} columns={COLUMNS} keyOf={({ id }) => id} />}
        </Pages>
      </div>
    </PageFrame>
  );
}
