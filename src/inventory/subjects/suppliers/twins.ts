import { listed } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { find } from "../../search/find.js";
import { matcherFor } from "../../search/matching.js";
import { singular, token } from "../../search/words.js";

const MOST_CANDIDATES = 30;
/** The same words, but for their order, a legal form or a country. */
const SAME_FIRM = 0.88;

/** For a total by constructeur, which would otherwise pass for whole while a part of it stands under another spelling. */
export async function twinFirmNotice(reader: Reader, constructeurId: string | undefined): Promise<string | undefined> {
  if (!constructeurId) return undefined;
  const { companyWords, compareCompanies } = await import("../../duplicates/companies.js");
  const firm = await find(reader, "constructeur", constructeurId);
  const words = companyWords(firm.name);
  if (words.length === 0) return undefined;
  const matching = matcherFor(reader, ["constructeur"]);
  const entries = await matching({ all: words.map((word) => token.word(singular(word))) }, (all) =>
    all.limit(MOST_CANDIDATES),
  );
  const candidates = await reader.rows(
    "entities",
    "id",
    entries.map(({ entityId }) => entityId),
  );
  const twins = candidates.filter(
    ({ id, kind, name }) =>
      kind === "constructeur" &&
      id !== firm.id &&
      (compareCompanies(words, companyWords(name))?.score ?? 0) >= SAME_FIRM,
  );
  if (twins.length === 0) return undefined;
  return `This leaves out ${listed(twins.map(mention).sort(compareNames))}, which may be the same firm: ask for it too. merge_records joins them.`;
}
