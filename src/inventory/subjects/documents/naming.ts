// Which attached file a correction is about, when it is given by its name.
import { invalid, ToolError } from "../../../core/errors.js";
import { looksLikeId } from "../../../core/ids.js";
import { listed, SHOWN } from "../../../core/lists.js";
import { didYouMean, fold, quote, wordsOf } from "../../../core/text.js";
import type { Reader } from "../../kernel/reader.js";
import { SMALL_WORDS } from "../../search/query.js";
import { findDocument } from "./attaching.js";

const withoutExtension = (name: string) => name.replace(/\.[a-z]\w{1,3}$/i, "");

function withMostWords<Named extends { name: string }>(all: Named[], text: string): Named[] {
  const asked = wordsOf(text).filter((word) => !SMALL_WORDS.has(word));
  const counts = all.map(({ name }) => asked.filter((word) => fold(name).includes(word)).length);
  const most = counts.reduce((a, b) => Math.max(a, b), 1);
  return all.filter((_, index) => counts[index] === most);
}

/** By its id, or its whole name with or without the extension. A refusal gives the ids of the likely ones. */
export async function findDocumentNamed(reader: Reader, text: string) {
  if (looksLikeId(text)) return findDocument(reader, text);
  const all = await reader.from("documents").clearSelect().select(["id", "name", "ownerId"]).orderBy("id").execute();
  const named = all.filter(({ name }) => [name, withoutExtension(name)].some((form) => fold(form) === fold(text)));
  const [only, other] = named;
  if (only && !other) return findDocument(reader, only.id);

  const likely = only ? named : withMostWords(all, text);
  const shown = likely.slice(0, SHOWN);
  const owners = await reader.entities(shown.map(({ ownerId }) => ownerId));
  const mentions = shown.map(({ id, name, ownerId }) => `${quote(name)} (${id}) on ${quote(owners.at(ownerId).name)}`);
  if (only)
    throw invalid(
      `documentId ${quote(text)} matches ${named.length} files. Give the id of one: ${listed(mentions, named.length)}`,
    );
  throw new ToolError(
    "NOT_FOUND",
    `Document not found: ${quote(text)}.${didYouMean(mentions) || " list_documents gives each id."}`,
  );
}
