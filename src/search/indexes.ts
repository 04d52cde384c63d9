import type { Workers } from "../core/workers.js";
import { openPassageFile, removePassageFile } from "../store/passage-file.js";
import type { Embedder } from "./embedders/embedder.js";
import type { CorpusName, ListSources } from "./indexing.js";
import { corpusId } from "./indexing.js";
import { TextNearness } from "./nearness.js";
import { PassageIndex } from "./passage-index.js";

/** The open indexes of a process, one for each corpus. */
export class Indexes {
  readonly embedder: Embedder | undefined;
  readonly #home: string;
  readonly #workers: Workers;
  readonly #open = new Map<string, Promise<PassageIndex>>();
  readonly #nearness = new Map<string, Promise<TextNearness>>();

  constructor(home: string, embedder: Embedder | undefined, workers: Workers) {
    this.embedder = embedder;
    this.#home = home;
    this.#workers = workers;
  }

  of(name: CorpusName, listSources: ListSources): Promise<PassageIndex> {
    const corpus = corpusId(name);
    let index = this.#open.get(corpus);
    if (!index) {
      const parts = { name, listSources, embedder: this.embedder, workers: this.#workers };
      index = openPassageFile(this.#home, corpus).then((file) => new PassageIndex(file, parts));
      index.catch(() => this.#open.delete(corpus));
      this.#open.set(corpus, index);
    }
    return index;
  }

  /** Undefined when meaning is off. */
  nearness(tenantId: string): Promise<TextNearness> | undefined {
    const { embedder } = this;
    if (embedder && !this.#nearness.has(tenantId)) {
      const opening = openPassageFile(this.#home, `${tenantId}-texts`).then((file) => new TextNearness(file, embedder));
      opening.catch(() => this.#nearness.delete(tenantId));
      this.#nearness.set(tenantId, opening);
    }
    return this.#nearness.get(tenantId);
  }

  async remove(corpus: string): Promise<void> {
    await this.#close(corpus);
    await removePassageFile(this.#home, corpus);
  }

  async #close(corpus: string): Promise<void> {
    const index = await this.#open.get(corpus)?.catch(() => undefined);
    this.#open.delete(corpus);
    await index?.close();
  }

  async close(): Promise<void> {
    // Together, since an index waits for its last request to the model, which closing the model ends.
    await Promise.all([this.embedder?.close(), ...[...this.#open.keys()].map((corpus) => this.#close(corpus))]);
    for (const opening of this.#nearness.values()) await (await opening.catch(() => undefined))?.close();
  }
}
