import { Download } from "lucide-react";
import { queryOf, respond, type Values } from "../api/client";
import { Form } from "../forms/form";
import { language, type Phrase, t } from "../text/translate";
import { Action } from "../ui/dialog";

interface ExportProps {
  /** That of the file. */
  name: string;
  path: string;
  args: Values;
  tool: string;
  note: Phrase;
  look?: "quiet";
  /** Runs once the file has come, and before it is handed over. */
  onRead?(): Promise<void>;
}

export const WHOLE_LIST: Phrase = "The file holds every row, whatever the filters. It can be edited and imported back.";
export const FILTERED_LIST: Phrase = "The file holds every row that matches the filters.";

export function Export({ name, path, args, tool, note, look, onRead }: ExportProps) {
  // Fetched, not linked to, so that a refusal shows in the dialog.
  async function download(format: unknown) {
    const response = await respond("GET", `${path}?${queryOf({ ...args, format, locale: language })}`);
    const [file] = await Promise.all([response.blob(), onRead?.()]);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return (
    <Action tool={tool} text={t("Export")} on={name} Icon={Download} look={look}>
      <Form
        verb="Download"
        fields={[{ name: "format", control: "choice", options: ["xlsx", "csv"], required: true }]}
        initial={{ format: "xlsx" }}
        save={(_, { format }) => download(format)}
      >
        <p className="muted">{t(note)}</p>
      </Form>
    </Action>
  );
}
