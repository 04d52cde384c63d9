import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { arePasswordsOff, readCompanySettings } from "./access/company-settings.js";
import { freezeOf } from "./access/freeze.js";
import type { SiteDirectory } from "./access/site-scopes.js";
import { findTenant, type Tenant } from "./access/tenants.js";
import { HIGHEST_RATE } from "./access/tokens.js";
import type { Caller } from "./core/caller.js";
import type { Logger } from "./core/logger.js";
import type { RateLimiter } from "./core/rate-limiter.js";
import { LONGEST_WAIT_MS } from "./core/semaphore.js";
import { within } from "./core/timeout.js";
import type { Project, Tool, Toolset } from "./core/tool.js";
import { searchProjects } from "./docs/across-projects.js";
import type { Corpus } from "./docs/corpus.js";
import type { Retriever } from "./docs/retriever.js";
import { docsTools } from "./docs/tools.js";
import { adminTools } from "./gate/admin-tools.js";
import { auditWriter } from "./gate/audit.js";
import { auditTools } from "./gate/audit-tools.js";
import { Authenticator } from "./gate/authenticator.js";
import { Catalogue } from "./gate/catalogue.js";
import { Gate } from "./gate/gate.js";
import { Metrics } from "./gate/metrics.js";
import { ping } from "./gate/ping.js";
import { onlyProject, projectsOpenTo, tenantProjects } from "./gate/project-choice.js";
import { rolesResource } from "./gate/roles-resource.js";
import { SignInLimit } from "./gate/sign-in-limit.js";
import { SlidingWindow } from "./gate/sliding-window.js";
import type { Fetch } from "./http/listen.js";
import type { HttpOptions } from "./http/routes.js";
import { inventoryTools, kernelOn, SCHEMA } from "./inventory/inventory.js";
import { pendingCount } from "./inventory/kernel/holding/listing.js";
import { readPlant, type Services } from "./inventory/kernel/tool.js";
import { lastChangeOf } from "./inventory/kernel/unseen-work.js";
import { migrateDerived } from "./inventory/search/rebuilding.js";
import { ReadingQueue } from "./inventory/subjects/documents/reading-queue.js";
import { documentIndex } from "./inventory/subjects/documents/searching.js";
import { siteDirectory } from "./inventory/subjects/sites/directory.js";
import { stderrLogger } from "./logger.js";
import type { Indexes } from "./search/indexes.js";
import type { CorpusName } from "./search/indexing.js";
import type { PassageIndex } from "./search/passage-index.js";
import { openStore, readSetting, type Store } from "./store/store.js";
import { refuseUnfinishedTransfer } from "./store/unfinished-transfer.js";
import { WorkerPool } from "./workers/pool.js";

export const defaultHome = () => process.env.MILLWRIGHT_HOME || envPaths("millwright", { suffix: "" }).data;

const READINESS_WAIT_MS = 3000;
const LAST_AUDIT_WAIT_MS = 3000;

export interface AppOptions {
  home: string;
  database?: string;
  tenant?: string;
  toolsets?: readonly Toolset[];
  logger?: Logger;
  /** In place of MILLWRIGHT_EMBEDDINGS. */
  embeddings?: string;
  /** In place of the process's, for the settings of the company sign-in. */
  env?: NodeJS.ProcessEnv;
  /** A host's own. */
  tools?: readonly Tool[];
  retriever?: Retriever;
  rateLimiter?: RateLimiter;
  /** Serves the docs tools alone, on this one folder. */
  onlyProject?: Project;
}

/** The one place that wires the parts together. What only some commands need is loaded when first used. */
export class App {
  readonly home: string;
  readonly store: Store;
  readonly tenant: Tenant;
  readonly logger: Logger;
  readonly gate: Gate;
  readonly inventory: Services;
  readonly sites: SiteDirectory;
  readonly workers: WorkerPool;
  readonly reading: ReadingQueue;
  readonly #window: SlidingWindow;
  readonly #metrics = new Metrics();
  readonly #embeddings: string | undefined;
  readonly #env: NodeJS.ProcessEnv;
  readonly #answers = new Set<unknown>();
  #indexes: Promise<Indexes> | undefined;

  static async open(options: AppOptions): Promise<App> {
    const store = await openStore(options.home, options.database);
    try {
      await refuseUnfinishedTransfer(store);
      await migrateDerived(store.records, SCHEMA);
      return new App(options, store, await findTenant(store.access, options.tenant ?? "default"));
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  private constructor(options: AppOptions, store: Store, tenant: Tenant) {
    const { records, access, calls } = store;
    this.home = resolve(options.home);
    this.#embeddings = options.embeddings ?? process.env.MILLWRIGHT_EMBEDDINGS;
    this.#env = options.env ?? process.env;
    this.store = store;
    this.tenant = tenant;
    this.logger = options.logger ?? stderrLogger();
    this.workers = new WorkerPool({ home: this.home, database: options.database, embeddings: this.#embeddings });
    this.inventory = {
      ...kernelOn(records),
      workers: this.workers,
      cacheFolder: join(this.home, "cache"),
      indexes: () => this.indexes(),
      projectsOf: (caller) => projectsOpenTo(access, caller),
      searchProjects: async (context, query, k) =>
        searchProjects(await projectsOpenTo(access, context.caller), context, {
          query,
          k,
          open: (project) => this.corpus(project),
          retriever: options.retriever,
        }),
    };
    this.sites = siteDirectory(this.inventory);
    this.reading = new ReadingQueue(this.inventory, access, this.logger);

    const docs = docsTools((project) => this.corpus(project), options.retriever);
    this.#window = new SlidingWindow(calls);
    this.gate = new Gate({
      catalogue: options.onlyProject
        ? Catalogue.of(docs).narrowed(["docs"])
        : Catalogue.of([
            ping,
            ...docs,
            ...inventoryTools(this.inventory),
            rolesResource(() => this.gate.catalogue),
            ...adminTools(store, () => this.gate.catalogue, this.sites),
            ...auditTools(store),
            this.#metrics.tool,
            ...(options.tools ?? []),
          ]).narrowed(options.toolsets),
      authenticator: new Authenticator(access, new SignInLimit(this.#window), tenant.id, {
        passwordsOverHttp: !arePasswordsOff(this.#env),
      }),
      projects: options.onlyProject ? onlyProject(options.onlyProject) : tenantProjects(access),
      rateLimiter: options.rateLimiter ?? this.#window,
      audit: auditWriter(calls),
      metrics: this.#metrics,
      workers: this.workers,
      logger: this.logger,
    });
  }

  indexes(): Promise<Indexes> {
    this.#indexes ??= Promise.all([import("./search/indexes.js"), import("./search/embedders/choice.js")]).then(
      ([{ Indexes }, { embedderFor }]) =>
        new Indexes(this.home, embedderFor(this.#embeddings, this.home, this.logger), this.workers),
    );
    return this.#indexes;
  }

  /** For a process that stays: heavy calls go to workers, and attachments are read in the background. */
  startServing(): void {
    this.workers.turnOn(this.logger);
    this.reading.watch({ buildsIndexes: this.#embeddings?.trim().toLowerCase() !== "off" });
  }

  /** Starts indexing in the background, so that first searches find it done. */
  async warmUp(projects: Project[]): Promise<void> {
    for (const project of projects)
      await (await this.corpus(project)).index().then(
        (index) => index.warmUp(),
        () => {},
      );
  }

  async corpus(project: Project): Promise<Corpus> {
    const { Corpus } = await import("./docs/corpus.js");
    return new Corpus(project, await this.indexes());
  }

  async indexOf(corpus: CorpusName): Promise<PassageIndex> {
    return "project" in corpus
      ? (await this.corpus(corpus.project)).index()
      : documentIndex(this.inventory, corpus.tenantId);
  }

  async http(options: HttpOptions): Promise<Fetch> {
    const settings = readCompanySettings(this.#env);
    this.startServing();
    const [{ createRoutes }, { McpOverHttp }] = await Promise.all([
      import("./http/routes.js"),
      import("./mcp/http.js"),
      this.#metrics.start(),
    ]);
    const { gate, store, logger } = this;
    const { access } = store;
    const { publicUrl, clientHosts } = options;
    const signingKey = await readSetting(access, "signingKey");
    const mcp = new McpOverHttp(signingKey);
    const company =
      settings &&
      new (await import("./http/company-sign-in.js")).CompanySignIn({
        settings,
        access,
        tenantId: this.tenant.id,
        signingKey,
        logger,
      });
    if (publicUrl) await (await import("./http/oauth-library.js")).loadOAuthLibrary(logger);
    const oauth = publicUrl
      ? await (await import("./http/oauth/routes.js")).createOAuth({
          gate,
          access,
          limiter: this.#window,
          publicUrl,
          clientHosts,
          company,
        })
      : undefined;
    const statusOf = async (caller: Caller) => ({
      pendingProposals: await pendingCount(this.inventory, caller),
      ...(await freezeOf(access, caller.tenantId)),
    });
    const routes = createRoutes(
      {
        gate,
        access,
        statusOf,
        lastChangeOf: (caller) => readPlant(this.inventory, { caller }, lastChangeOf),
        logger,
        mcp,
        oauth,
        company,
        finishConsent: oauth?.finishConsent,
        isReady: () => this.#isReady(),
      },
      options,
    );
    return async (request, connection) => {
      const answer = routes.fetch(request, connection);
      this.#answers.add(answer);
      try {
        return await answer;
      } finally {
        this.#answers.delete(answer);
      }
    };
  }

  /** Every call reads the credentials and the records, and writes beside the audit, so this does too. */
  async #isReady(): Promise<boolean> {
    const probes = Promise.all([
      readSetting(this.store.access, "signingKey"),
      this.store.records.read((db) => db.selectFrom("changes").select("id").limit(1).execute()),
      this.#window.consume("ready", HIGHEST_RATE),
    ]);
    return Boolean(await within(READINESS_WAIT_MS, probes).catch(() => false));
  }

  async close(): Promise<void> {
    // A call goes on when its client hangs up, and must still reach the audit.
    await within(LONGEST_WAIT_MS, Promise.allSettled(this.#answers));
    await Promise.all([this.reading.close(), this.workers.close()]);
    // So must one that has just lost its worker.
    await within(LAST_AUDIT_WAIT_MS, Promise.allSettled(this.#answers));
    await (await this.#indexes)?.close();
    await this.store.close();
  }
}
