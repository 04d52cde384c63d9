import { useEffect, useId, useState } from "react";
import { formWith, readAgain, request, type Values } from "../../api/client";
import { useReadOnce } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Writer } from "../../api/writer";
import { isRepeated } from "../../forms/buttons";
import { argumentsOf } from "../../forms/fields";
import { Inputs } from "../../forms/inputs";
import { Refusal } from "../../forms/refusal";
import { useSaving } from "../../forms/saving";
import { t } from "../../text/translate";
import { Card } from "../../ui/layout";
import { Loading } from "../../ui/states";
import { useUnsaved } from "../../ui/unsaved";
import { type Choice, Mapping, MappingByLetter, mapOf } from "./columns";
import { TextSample } from "./encoding";
import { FileRefusal, type Outline, outlineIn, reasonOf } from "./refusal";
import { Counts, Problems, type Report } from "./report";
import { Sample } from "./sample";
import { type Holds, isWorkbook, settingsFor, switchesFor } from "./settings";

const PAUSE_MS = 400;

/** Another of these is another table, with other columns. */
const TABLE_SETTINGS = ["as", "sheet", "range"];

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

interface WritingProps {
  file: File;
  args: Values;
  report?: Report & { lastChange?: string };
  previewAgain(): Promise<unknown>;
  done(report: Report): void;
}

/** It outlives each preview, so that every attempt at this file has the same key. */
function Writing({ file, args, report, previewAgain, done }: WritingProps) {
  const [skipInvalid, setSkipInvalid] = useState(false);
  const fields = { ...args, skipInvalid };
  const saving = useSaving({ values: fields, rebase: previewAgain });
  if (!report) return null;

  async function write(writer: Writer) {
    done(await writer.upload<Report>("import", file, fields));
    readAgain();
  }
  const send = (insists = false) => saving.attempt(write, { seen: report.lastChange, insists });
  const hasErrors = report.errors.length > 0;
  return (
    <>
      <div className="split wraps">
        <Counts {...report} />
        <div className="actions">
          {hasErrors && (
            <Inputs
              fields={[{ name: "skipInvalid", control: "check" }]}
              values={{ skipInvalid }}
              onChange={(next) => setSkipInvalid(Boolean(next.skipInvalid))}
            />
          )}
          <button
            type="button"
            className="primary"
            aria-busy={saving.isPending}
            disabled={Boolean(saving.question) || (hasErrors && !skipInvalid)}
            onClick={(click) => isRepeated(click) || send()}
          >
            {t("Import these rows")}
          </button>
        </div>
      </div>
      {saving.error && reasonOf(saving.error).problem ? (
        <FileRefusal error={saving.error} />
      ) : (
        <Refusal saving={saving} insist={() => send(true)} verb="Do it anyway" />
      )}
    </>
  );
}

export function Review({ file, done }: { file: File; done(report: Report): void }) {
  const subjects = useSession().schemaOf("import_table")?.properties?.as?.enum ?? [];
  const [values, setValues] = useState<Values>({ as: "pieces", encoding: "utf-8", keepNewer: true });
  const [choices, setChoices] = useState<Choice[]>([]);
  // The last that is known stays, so that a setting or a mapping that is refused can be put right.
  const [{ sheets = [], columns }, setOutline] = useState<Outline>({});
  useUnsaved(choices.length > 0, "page");

  const as = values.as as Holds;
  const [settings, switches] = [settingsFor(file, { as, subjects, sheets }), switchesFor(as)];
  const [args, isSettled] = useSettled({ ...argumentsOf([...settings, ...switches], values), map: mapOf(choices) });
  // Without its own key, a file would be shown the preview of the one before it.
  const preview = useReadOnce(["import", useId(), args], () =>
    request<Report>("POST", "import", formWith(file, { ...args, dryRun: true })),
  );
  const [report, error] = isSettled ? [preview.data, preview.error] : [];
  useEffect(() => {
    const found = report ?? outlineIn(error);
    setOutline((known) => ({ sheets: found.sheets ?? known.sheets, columns: found.columns ?? known.columns }));
  }, [report, error]);

  function change(next: Values) {
    if (TABLE_SETTINGS.some((name) => next[name] !== values[name])) {
      setChoices([]);
      setOutline({ sheets });
    }
    setValues(next);
  }

  return (
    <>
      <Card title={file.name}>
        <div className="filters">
          <Inputs fields={settings} values={values} onChange={change} />
        </div>
        {!isWorkbook(file) && <TextSample file={file} encoding={String(values.encoding)} />}
        {switches.length > 0 && <Inputs fields={switches} values={values} onChange={change} />}
        {error && <FileRefusal error={error} retry={() => preview.refetch()} />}
        {!report && !error && <Loading />}
        <Writing
          file={file}
          args={args}
          report={error ? undefined : report}
          previewAgain={preview.refetch}
          done={done}
        />
      </Card>
      {report && <Problems {...report} />}
      {columns && <Mapping as={as} columns={columns} choices={choices} onChange={setChoices} />}
      {!columns && (reasonOf(error).option === "map" || choices.length > 0) && (
        <MappingByLetter as={as} choices={choices} onChange={setChoices} />
      )}
      {report && <Sample {...report} />}
    </>
  );
}
