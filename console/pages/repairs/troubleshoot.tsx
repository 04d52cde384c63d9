import { Minus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useTool } from "../../api/reads";
import type { Brief, Replies } from "../../api/types";
import { Passages } from "../../parts/passages";
import { Deadlines, Overdue } from "../../parts/repairs/due";
import { RepairRow } from "../../parts/repairs/log";
import { LogRepair } from "../../parts/repairs/logging";
import { SymptomBox, troubleshootAddress } from "../../parts/repairs/symptom-box";
import { Alternatives, shelvesInWords } from "../../parts/stock/levels";
import { MoveStock } from "../../parts/stock/moving";
import { moment } from "../../text/format";
import { label, type Phrase, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card, Notes, PageFrame, RecordLink, Reference, Rows } from "../../ui/layout";
import { useAddress } from "../../ui/paged";
import { Empty, Loaded, More, Notice } from "../../ui/states";

type Reply = Replies["troubleshoot"];
type Report = Exclude<Reply, { candidates: unknown }>;

const DOUBTS: Record<string, Phrase> = { meaning: "Similar in meaning only", latest: "Its latest, not a match" };

interface SectionProps<Row> {
  title: Phrase;
  /** Absent where the person may not read it. */
  rows?: Row[];
  total?: number;
  children(rows: Row[]): ReactNode;
}

const Section = <Row,>({ title, rows, total, children }: SectionProps<Row>) =>
  rows && (
    <Card title={t(title)}>
      {rows.length === 0 ? <Empty>{t("Nothing was found.")}</Empty> : children(rows)}
      <More shown={rows.length} total={total} />
    </Card>
  );

function NamedPart({ part, machine }: { part: NonNullable<Report["parts"]>[number]; machine: Brief }) {
  return (
    <div className="split">
      <div>
        <RecordLink to={part} /> {part.status && <Badge>{label(part.status)}</Badge>}
        <small>{shelvesInWords(part.stock, part.unit)}</small>
        <Alternatives {...part} />
      </div>
      {part.stock.some(({ quantity }) => quantity !== 0) && (
        <Action tool="adjust_stock" text={t("Take")} on={part.name} Icon={Minus} look="quiet">
          <MoveStock part={part} machine={machine} move="withdrawal" initial={{ delta: 1 }} />
        </Action>
      )}
    </div>
  );
}

function Findings({ report, fault }: { report: Report; fault: string }) {
  const { machine } = report;
  return (
    <>
      {machine ? (
        <div className="card">
          <div className="split wraps">
            <div>
              <RecordLink to={machine} />
              <small>{machine.site}</small>
            </div>
            <LogRepair machine={machine} look="primary" initial={{ text: fault }} />
          </div>
        </div>
      ) : (
        <Notice>{t("No machine was recognised, so this covers the whole plant.")}</Notice>
      )}
      <div className="columns even">
        <div>
          <Section title="What the manuals say" rows={report.passages} total={report.passagesTotal}>
            {(hits) => <Passages hits={hits} />}
          </Section>
          <Section title="Past repairs like it" rows={report.repairs} total={report.repairsTotal}>
            {(repairs) => (
              <Rows of={repairs}>
                {({ matchedBy = "", ...repair }) => (
                  <>
                    {DOUBTS[matchedBy] && <small>{t(DOUBTS[matchedBy])}</small>}
                    <RepairRow repair={repair} withMachine={repair.machine.id !== machine?.id} aside={null} />
                  </>
                )}
              </Rows>
            )}
          </Section>
        </div>
        {machine && (
          <div>
            <Section title="Parts that may be needed" rows={report.parts} total={report.partsTotal}>
              {(parts) => <Rows of={parts}>{(part) => <NamedPart part={part} machine={machine} />}</Rows>}
            </Section>
            <Section title="Open comments" rows={report.openComments} total={report.openCommentsTotal}>
              {(comments) => (
                <Rows of={comments}>
                  {({ content, entityName, author, createdAt }) => (
                    <>
                      <p className="typed">{content}</p>
                      <Notes of={[entityName, author, moment(createdAt)]} />
                    </>
                  )}
                </Rows>
              )}
            </Section>
            <Section title="What is due" rows={report.due} total={report.dueTotal}>
              {(routines) => (
                <Rows of={routines}>
                  {(due) => (
                    <>
                      <b>{due.name}</b> <Overdue {...due} />
                      <Deadlines {...due} />
                    </>
                  )}
                </Rows>
              )}
            </Section>
          </div>
        )}
      </div>
    </>
  );
}

function Answer({ fault, machineId }: { fault: string; machineId?: string }) {
  return (
    <Loaded query={useTool<Reply>("troubleshoot", { query: fault, machineId })}>
      {(reply) =>
        "candidates" in reply ? (
          <Card title={t("Which machine is it?")}>
            <Rows of={reply.candidates}>
              {(machine) => (
                <>
                  <Link to={troubleshootAddress(fault, machine)}>{machine.name}</Link>
                  <Reference>{machine.reference}</Reference>
                  <small>{machine.site}</small>
                </>
              )}
            </Rows>
            <More shown={reply.candidates.length} total={reply.candidatesTotal} />
          </Card>
        ) : (
          <Findings report={reply} fault={fault} />
        )
      }
    </Loaded>
  );
}

export function Troubleshoot() {
  const [{ fault = "", machineId, "machineId.name": name }] = useAddress();
  const machine = machineId ? { id: machineId, name: name ?? machineId } : undefined;
  const other = <Link to={troubleshootAddress(fault)}>{t("Another machine")}</Link>;
  return (
    <PageFrame
      title={machine ? t("{0}: {1}", t("Troubleshoot"), machine.name) : t("Troubleshoot")}
      below={machine ? other : t("The manual’s pages, what fixed it before, and the parts with their bins.")}
    >
      <div className="card">
        <SymptomBox machine={machine} fault={fault} />
      </div>
      {fault.trim() && <Answer fault={fault} machineId={machineId} />}
    </PageFrame>
  );
}
