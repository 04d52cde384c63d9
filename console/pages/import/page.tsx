import { Undo2 } from "lucide-react";
import { useState } from "react";
import { WORKBOOK_ENDINGS } from "../../../src/inventory/sheets/limits";
import { useSession } from "../../api/session";
import { Undo } from "../../parts/undo";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { DropZone } from "../../ui/drop-zone";
import { Card, PageFrame } from "../../ui/layout";
import { NotAllowed } from "../../ui/states";
import { Counts, Problems, type Report } from "./report";
import { Review } from "./review";

function Outcome({ report, undone }: { report: Report; undone(): void }) {
  const undo = report.changeId && (
    <Action tool="undo_change" text={t("Undo")} Icon={Undo2}>
      <Undo changeIds={[report.changeId]} after={undone} />
    </Action>
  );
  return (
    <>
      <Card title={t(report.changeId ? "The import is done" : "Nothing was changed")} actions={undo}>
        <Counts {...report} />
      </Card>
      <Problems {...report} />
    </>
  );
}

export function Import() {
  const [{ file, round }, setChosen] = useState<{ file?: File; round: number }>({ round: 0 });
  const [report, setReport] = useState<Report>();
  const start = (next?: File, outcome?: Report) => {
    setChosen({ file: next, round: round + 1 });
    setReport(outcome);
  };
  if (!useSession().can("import_table")) return <NotAllowed />;
  return (
    <PageFrame
      title={t("Import")}
      below={t("You see what a file would do before anything is written. An import never removes anything.")}
    >
      <DropZone
        text={t("Drop an Excel, LibreOffice or CSV file here, or choose one")}
        accept={[".csv", ".tsv", ".txt", ...WORKBOOK_ENDINGS].join(",")}
        take={([first]) => start(first)}
      />
      {file && <Review key={round} file={file} done={(outcome) => start(undefined, outcome)} />}
      {report && <Outcome report={report} undone={() => start()} />}
    </PageFrame>
  );
}
