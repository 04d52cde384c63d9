import { KINDS, kinds } from "../../api/kinds";
import type { ListedProposal, Proposal } from "../../api/types";
import { amount } from "../../text/format";
import { label, locale, type Phrase, t } from "../../text/translate";

export const RISKS: Record<Proposal["risks"][number], Phrase> = {
  deletes: "It deletes a record or a document.",
  merges: "It merges records.",
  replaces: "It replaces a record wherever it is used.",
  undoesOthers: "It undoes someone else’s change.",
  manyRecords: "It goes past the records that this agent may change in an hour.",
  always: "Every write of this agent needs approval.",
};

const CALLERS: Record<string, Phrase> = {
  token: "An agent with a token",
  grant: "An application that a person signed in to",
  profile: "A program that uses this person’s password",
};

export function callerKind({ kind }: Proposal["caller"]): string {
  const phrase = CALLERS[kind];
  return phrase ? t(phrase) : label(kind);
}

const LIST = new Intl.ListFormat(locale);

const counted = (count: number, one: string, many: string) =>
  `${amount(count)}\u00a0${(count === 1 ? one : many).toLocaleLowerCase(locale)}`;

const records = (count: number) => counted(count, t("Record"), t("Records"));

/** The summary has only a count. Deletions come first in the diff, so its first page mostly tells their kinds. */
function deletedRecords(count: number, entries: Proposal["items"]): string {
  const deleted = entries.filter(({ action, continued }) => action === "delete" && !continued);
  if (deleted.length < count) return records(count);
  return LIST.format(
    kinds.flatMap((kind) => {
      const { length } = deleted.filter(({ entityType }) => entityType === kind);
      return length > 0 ? counted(length, label(kind), t(KINDS[kind].plural)) : [];
    }),
  );
}

/** Such as "Deletes 1 part, changes 3 records". `entries` is the first page of the diff. */
export function effectOf({ summary }: ListedProposal, entries: Proposal["items"] = []): string {
  const { deleted, documentsDeleted, updated, created } = summary;
  const effects = [
    deleted > 0 && t("deletes {0}", deletedRecords(deleted, entries)),
    documentsDeleted > 0 && t("deletes {0}", counted(documentsDeleted, label("document"), t("Documents"))),
    updated > 0 && t("changes {0}", records(updated)),
    created > 0 && t("creates {0}", records(created)),
  ];
  const sentence = effects.filter(Boolean).join(", ") || t("changes no record");
  return sentence.charAt(0).toLocaleUpperCase(locale) + sentence.slice(1);
}

export const isDeleting = ({ summary }: ListedProposal) => summary.deleted + summary.documentsDeleted > 0;
