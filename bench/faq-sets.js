// Makes cross-language sets for bench:search from the Debian FAQ, which Debian's translators put into French.
// Usage: node bench/faq-sets.js FAQ_DIR OUT_DIR, where FAQ_DIR is what the packages debian-faq and debian-faq-fr install.
// A query is a question of the FAQ, and its one relevant page is the answer, without its heading.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DomUtils, parseDocument } from "htmlparser2";
import { writeFile } from "./support.js";

const [faq, out] = process.argv.slice(2);
if (!out) {
  console.error("Usage: node bench/faq-sets.js FAQ_DIR OUT_DIR");
  process.exit(2);
}

const textOf = (node) => DomUtils.textContent(node).replace(/\s+/g, " ").trim();
const hasClass = (name) => (node) => node.attribs?.class === name;

/** By their anchors, which both languages share. */
function sectionsIn(folder, language) {
  const sections = new Map();
  for (const name of readdirSync(folder).filter((file) => file.endsWith(`.${language}.html`))) {
    const page = parseDocument(readFileSync(join(folder, name), "utf8"));
    for (const { children } of DomUtils.findAll(hasClass("section"), page.children)) {
      const title = children.find(hasClass("titlepage"));
      if (!title) continue;
      const { id } = DomUtils.findOne((node) => node.name === "a", [title]).attribs;
      const own = children.filter((node) => node !== title && !hasClass("section")(node));
      const text = own.map(textOf).filter(Boolean).join("\n\n");
      sections.set(id, { question: textOf(title).replace(/^[\d.]+ /, ""), text });
    }
  }
  return sections;
}

const sections = { en: sectionsIn(faq, "en"), fr: sectionsIn(join(faq, "fr"), "fr") };
const isTranslated = (id) =>
  sections.fr.get(id)?.text &&
  ["question", "text"].every((part) => sections.fr.get(id)[part] !== sections.en.get(id)[part]);
const ids = [...sections.en.keys()].filter(isTranslated);
const other = { en: "fr", fr: "en" };

/** Each question is asked in the language that its answer is not in. */
function writeSet(name, languageOfPage) {
  const lines = (rows) => `${rows.map((row) => JSON.stringify(row)).join("\n")}\n`;
  const pages = ids.map((id, n) => ({ path: `${n}.md`, text: sections[languageOfPage(n)].get(id).text }));
  const queries = ids.map((id, n) => ({
    id,
    query: sections[other[languageOfPage(n)]].get(id).question,
    relevant: { [`${n}.md`]: 1 },
  }));
  writeFile(join(out, name, "corpus.jsonl.gz"), gzipSync(lines(pages)));
  writeFile(join(out, name, "queries.jsonl"), lines(queries));
}

writeSet("faq-fr-to-en", () => "en");
writeSet("faq-en-to-fr", () => "fr");
writeSet("faq-mixed", (n) => (n % 2 === 0 ? "en" : "fr"));
console.log(`Three sets of ${ids.length} questions are in ${out}.`);
