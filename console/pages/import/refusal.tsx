import type { ImportOption } from "../../../src/inventory/sheets/options";
import type { Outline as FileOutline } from "../../../src/inventory/sheets/outline";
import type { ProblemCode } from "../../../src/inventory/sheets/problems";
import { ApiError } from "../../api/client";
import { t } from "../../text/translate";
import { Alert, Problem, ServerWords } from "../../ui/states";
import { ADVICE, HEADLINES, inPageWords } from "./advice";

export const reasonOf = (error: Error | null | undefined): { problem?: ProblemCode; option?: ImportOption } =>
  error instanceof ApiError ? error.details : {};

export type Outline = Pick<FileOutline, "sheets" | "columns">;

/** How far a refused file was read. The server gives it as JSON texts. */
export function outlineIn(error: Error | null | undefined): Outline {
  const { sheets = "null", columns = "null" } = error instanceof ApiError ? error.details : {};
  return { sheets: JSON.parse(String(sheets)) ?? undefined, columns: JSON.parse(String(columns)) ?? undefined };
}

export function FileRefusal({ error, retry }: { error: Error; retry?(): void }) {
  const { problem, option } = reasonOf(error);
  if (!problem) return <Problem error={error} retry={(error as ApiError).code === "VALIDATION" ? undefined : retry} />;
  return (
    <Alert headline={[t(HEADLINES[problem]), option && t(ADVICE[option])].filter(Boolean).join(" ")}>
      <ServerWords>{inPageWords(error.message).replace(/^[a-z]/, (letter) => letter.toUpperCase())}</ServerWords>
    </Alert>
  );
}
