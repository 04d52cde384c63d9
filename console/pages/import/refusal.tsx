import type { ImportOption } from "../../../src/inventory/sheets/options";
import type { ProblemCode } from "../../../src/inventory/sheets/problems";
import { ApiError } from "../../api/client";
import { t } from "../../text/translate";
import { Alert, Problem } from "../../ui/states";
import { ADVICE, HEADLINES, inPageWords } from "./advice";

export const reasonOf = (error: Error | null): { problem?: ProblemCode; option?: ImportOption } =>
  error instanceof ApiError ? error.details : {};

export function Refusal({ error, retry }: { error: Error; retry?(): void }) {
  const { problem, option } = reasonOf(error);
  if (!problem) return <Problem error={error} retry={(error as ApiError).code === "VALIDATION" ? undefined : retry} />;
  return (
    <Alert headline={[t(HEADLINES[problem]), option && t(ADVICE[option])].filter(Boolean).join(" ")}>
      <p lang="en">{inPageWords(error.message).replace(/^[a-z]/, (letter) => letter.toUpperCase())}</p>
    </Alert>
  );
}
