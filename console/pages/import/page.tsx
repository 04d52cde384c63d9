import { useMutation } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { hasField, SUBJECTS, type Subject } from "../../../src/inventory/sheets/fields";
import { WORKBOOK_ENDINGS } from "../../../src/inventory/sheets/limits";
import { upload, usePreview, type Values } from "../../api/client";
import { useSession } from "../../api/session";
import { argumentsOf, type Field } from "../../forms/fields";
import { Inputs } from "../../forms/inputs";
import { Undo } from "../../parts/undo";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { DropZone } from "../../ui/drop-zone";
import { Card, PageFrame } from "../../ui/layout";
import { Loading, NotAllowed } from "../../ui/states";
import { type Choice, Mapping, MappingByLetter, mapOf } from "./columns";
import { Refusal, reasonOf } from "./refusal";
import { Counts, Problems, type Report } from "./report";
import { Sample } from "./sample";

const PAUSE_MS = 400;
const ENCODINGS = ["utf-8", "windows-1252", "iso-8859-15", "utf-16le", "macintosh"];

function settingsFor(file: File, as: Subject, subjects: string[]): Field[] {
  const all: (Field | false)[] = [
    { name: "as", control: "choice", options: subjects, required: true },
    as !== "sites" &&
      as !== "constructeurs" && {
        name: "site",
        control: "record",
        kinds: ["site"],
        hint: t("For rows that name none"),
      },
    as === "bom" && { name: "machine", control: "record", kinds: ["machine"], hint: t("For rows that name none") },
    WORKBOOK_ENDINGS.some((ending) => file.name.toLowerCase().endsWith(ending))
      ? { name: "sheet" }
      : { name: "encoding", control: "choice", options: ENCODINGS, required: true },
    { name: "decimal", control: "choice", options: ["point", "comma"], blank: t("From the file") },
    { name: "range", hint: t("Such as A1:F90") },
  ];
  return all.filter((field) => field !== false);
}

const switchesFor = (as: Subject): Field[] => [
  { name: "keepNewer", control: "check", hint: t("For an export: writes only the cells that you changed in it") },
  ...(hasField(as, "modelType")
    ? [{ name: "createModelTypes", control: "check", hint: t("Those that the rows name") } as const]
    : []),
];

/** Each preview sends the whole file, so it waits for typing to pause. */
function useSettled(args: Values): [Values, boolean] {
  const text = JSON.stringify(args);
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return [JSON.parse(settled), settled === text];
}

function Review({ file, done }: { file: File; done(report: Report): void }) {
  const offered = useSession().schemaOf("import_table")?.properties?.as?.enum ?? [];
  const subjects = SUBJECTS.filter((subject) => offered.includes(subject));
  const [values, setValues] = useState<Values>({ as: "pieces", encoding: "utf-8", keepNewer: true });
  const [choices, setChoices] = useState<Choice[]>([]);
  const [skipInvalid, setSkipInvalid] = useState(false);
  const as = values.as as Subject;
  const [settings, switches] = [settingsFor(file, as, subjects), switchesFor(as)];
  const [args, isSettled] = useSettled({ ...argumentsOf([...settings, ...switches], values), map: mapOf(choices) });
  // Without its own key, a file would be shown the preview of the one before it.
  const fileKey = useId();
  const preview = usePreview(["import", fileKey, args], () =>
    upload<Report>("import", file, { ...args, dryRun: true }),
  );
  const write = useMutation({
    mutationFn: (fields: Values) => upload<Report>("import", file, fields),
    onSuccess: done,
  });
  const report = isSettled ? preview.data : undefined;
  // The last good one stays, so that a mapping that is refused can be put right. Until there is one, letters do.
  const [shown, show] = useState<Report | "letters">();
  if (report && report !== shown) show(report);
  if (!shown && isSettled && reasonOf(preview.error).option === "map") show("letters");

  function change(next: Values) {
    if (["as", "sheet", "range"].some((name) => next[name] !== values[name])) {
      setChoices([]);
      show(undefined);
    }
    setValues(next);
  }

  return (
    <>
      <Card title={file.name}>
        <div className="filters">
          <Inputs fields={settings} values={values} onChange={change} />
        </div>
        <div className="switches">
          <Inputs fields={switches} values={values} onChange={change} />
        </div>
        {preview.error && <Refusal error={preview.error} retry={() => preview.refetch()} />}
        {!report && !preview.error && <Loading />}
        {write.error && <Refusal error={write.error} />}
        {report && (
          <div className="split wraps">
            <Counts {...report} />
            <div className="actions">
              {report.errors.length > 0 && (
                <Inputs
                  fields={[{ name: "skipInvalid", control: "check" }]}
                  values={{ skipInvalid }}
                  onChange={(next) => setSkipInvalid(Boolean(next.skipInvalid))}
                />
              )}
              <button
                type="button"
                className="primary"
                aria-busy={write.isPending}
                disabled={write.isPending || (report.errors.length > 0 && !skipInvalid)}
                onClick={() => write.mutate({ ...args, skipInvalid })}
              >
                {t("Import these rows")}
              </button>
            </div>
          </div>
        )}
      </Card>
      {report && <Problems {...report} />}
      {shown === "letters" && <MappingByLetter as={as} choices={choices} onChange={setChoices} />}
      {shown && shown !== "letters" && <Mapping report={shown} choices={choices} onChange={setChoices} />}
      {report && <Sample {...report} />}
    </>
  );
}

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
