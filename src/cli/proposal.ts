import { type Command, Option } from "commander";
import type { App } from "../app.js";
import type { Replies } from "../inventory/inventory.js";
import { PROPOSAL_STATUSES } from "../store/proposal-tables.js";
import { type CommonOptions, callAsOperator, dataCommand, wholeNumber, withApp } from "./options.js";
import { report, table } from "./output.js";
import { countsInWords, describeProposal } from "./proposal-report.js";

const LARGEST_PAGE = 100;

type Page<Item> = { items: Item[]; pageCount: number };

/** The first page, with the items of all. */
async function allPages<Reply extends Page<unknown>>(
  app: App,
  tool: string,
  input: object,
  most = Number.POSITIVE_INFINITY,
) {
  const read = (page: number) => callAsOperator<Reply>(app, tool, { ...input, page, limit: LARGEST_PAGE });
  const first = await read(1);
  for (let page = 2; page <= first.pageCount && first.items.length < most; page++)
    first.items.push(...(await read(page)).items);
  return first;
}

export function proposalCommand(program: Command): void {
  const parent = program.command("proposal").description("Decide on the writes that wait for a person");

  dataCommand(parent, "list", "List the proposals: those that are pending, then the others, newest first")
    .addOption(new Option("--status <status>", "only these").choices(PROPOSAL_STATUSES))
    .option("--limit <count>", "how many proposals", wholeNumber(1, 100_000), 100)
    .action(({ status, limit, ...options }: CommonOptions & { status?: string; limit: number }) =>
      withApp(options, async (app) => {
        const { items } = await allPages<Replies["proposal:list"]>(app, "proposal:list", { status }, limit);
        const proposals = items.slice(0, limit);
        const rows = proposals.map((one) => ({ ...one, caller: one.caller.name, records: countsInWords(one.summary) }));
        report(proposals, table(rows, ["id", "status", "createdAt", "caller", "tool", "records"], "No proposals."));
      }),
    );

  dataCommand(parent, "show <id>", "Show a proposal, with its whole diff").action(
    (id: string, options: CommonOptions) =>
      withApp(options, async (app) => {
        const { page, limit, pageCount, ...whole } = await allPages<Replies["proposal:show"]>(app, "proposal:show", {
          id,
        });
        report(whole, describeProposal(whole));
      }),
  );

  dataCommand(parent, "approve <id>", "Apply a proposal, if it still does what it shows")
    .option("--digest <digest>", "refuse unless this is its digest")
    .action((id: string, options: CommonOptions & { digest?: string }) =>
      withApp(options, async (app) => {
        const { digest = (await callAsOperator<Replies["proposal:show"]>(app, "proposal:show", { id })).digest } =
          options;
        const applied = await callAsOperator<Replies["proposal:approve"]>(app, "proposal:approve", { id, digest });
        report(applied, `Applied ${id} as ${applied.changeId}: ${countsInWords(applied.summary)}.`);
      }),
    );

  dataCommand(parent, "reject <id>", "Reject a proposal")
    .option("--comment <text>", "what its caller is told")
    .action((id: string, options: CommonOptions & { comment?: string }) =>
      withApp(options, async (app) => {
        const rejected = await callAsOperator(app, "proposal:reject", { id, comment: options.comment });
        report(rejected, `Rejected ${id}. Nothing was written.`);
      }),
    );
}
