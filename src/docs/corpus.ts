import type { Budget } from "../core/budget.js";
import { messageOf, systemCodeOf } from "../core/errors.js";
import { sha256 } from "../core/ids.js";
import { didYouMean, nearMatches } from "../core/text.js";
import type { Project } from "../core/tool.js";
import type { Indexes } from "../search/indexes.js";
import type { Content } from "../search/indexing.js";
import { passagesOf } from "../search/passages.js";
import { presentSignature, readDocFile, scanFolder } from "./files.js";
import { corpusVersion } from "./git.js";
import { readPage, sectionText } from "./page.js";
import { cleanPath, invalidPath } from "./path-guard.js";

/** A project's pages: listed and read from the disk, searched through their index. */
export class Corpus {
  readonly #project: Project;
  readonly #indexes: Indexes;

  constructor(project: Project, indexes: Indexes) {
    this.#project = project;
    this.#indexes = indexes;
  }

  index() {
    return this.#indexes.of({ project: this.#project }, async (budget) => {
      const { files } = scanFolder(this.#project.root, budget);
      return files.map(({ path, ...file }) => ({ key: path, ...file, load: async () => this.#content(path) }));
    });
  }

  /** One page that cannot be read must not keep the others out of the index. */
  #content(path: string): Content {
    try {
      const file = readDocFile(this.#project.root, path);
      if (!file) throw new Error("it is gone");
      return {
        hash: sha256(file.bytes),
        parse() {
          const { title, outline, warning } = readPage(path, file.bytes);
          return { title, passages: passagesOf(outline, title), problem: warning };
        },
      };
    } catch (error) {
      const problem = `It cannot be read: ${systemCodeOf(error) || messageOf(error)}.`;
      return { hash: problem, parse: () => ({ title: path, passages: [], problem }) };
    }
  }

  async list({ prefix = "", after = "", limit }: { prefix?: string; after?: string; limit: number }, budget?: Budget) {
    const { root } = this.#project;
    const start = prefix
      .normalize()
      .replaceAll("\\", "/")
      .replace(/^\.?\/+/, "");
    const { files } = scanFolder(root, budget);
    const [version, index] = await Promise.all([corpusVersion(root), this.index()]);
    const matching = files.filter(({ path }) => path.startsWith(start) && path > after.normalize());
    const shown = matching.slice(0, limit);
    const indexed = new Map((await index.sources(shown.map(({ path }) => path))).map((source) => [source.key, source]));
    const documents = shown.map(({ path, signature, size }) => {
      const source = indexed.get(path);
      if (source?.signature === signature) return { path, title: source.title };
      budget?.spendOnText(size);
      return { path, title: this.#content(path).parse().title };
    });
    return {
      corpus: { ...version, last_indexed_at: await index.indexedAt() },
      documents,
      truncated: matching.length > limit,
    };
  }

  async read(asked: string, section?: string, budget?: Budget) {
    const path = cleanPath(asked);
    const file = readDocFile(this.#project.root, path, budget);
    if (!file) {
      const near = nearMatches(
        path,
        scanFolder(this.#project.root, budget).files.map((known) => known.path),
      );
      throw invalidPath(asked, `there is no such page.${didYouMean(near) || " list_docs gives the paths."}`);
    }
    const metadata = {
      mtime: file.modified.toISOString(),
      content_hash: sha256(file.bytes),
      size_bytes: file.bytes.length,
    };
    const page = readPage(path, file.bytes);
    return { ...page, path: path.normalize(), text: section ? sectionText(page, section) : page.text, metadata };
  }

  /** Each hit is checked against the disk, so that no text is served from a page that has changed or gone. */
  async search(query: string, k: number) {
    const index = await this.index();
    const isCurrent = ({ key, signature }: { key: string; signature: string }) =>
      presentSignature(this.#project.root, key) === signature;
    const result = await index.search(query, k);
    if (result.hits.every(isCurrent)) return result;
    index.markStale();
    const again = await index.search(query, k);
    return { ...again, hits: again.hits.filter(isCurrent) };
  }

  /** Builds the keyword index, and says what was left out of it and why. */
  async build() {
    const index = await this.index();
    const report = await index.refresh();
    const { files, skipped } = scanFolder(this.#project.root);
    const { passages, problems } = await index.status();
    const warnings = problems.map(({ key, problem }) => ({ path: key, reason: problem ?? "" }));
    return { pages: files.length, passages, ...report, skipped, warnings };
  }
}
