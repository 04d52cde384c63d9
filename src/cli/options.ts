import { type Command, InvalidArgumentError, Option } from "commander";
import type { App, AppOptions } from "../app.js";
import { localOperator } from "../core/caller.js";
import { MOMENT_FORMS, readMoment } from "../core/dates.js";
import { messageOf } from "../core/errors.js";
import { readToolsets } from "../gate/catalogue.js";
import { progressLine } from "./output.js";

export interface CommonOptions {
  home?: string;
  tenant?: string;
}

/** A command that works on a whole home. */
export const homeCommand = (parent: Command, signature: string, description: string) =>
  parent
    .command(signature)
    .description(description)
    .optionsGroup("Common options:")
    .option("--home <folder>", "where the data lives (default: MILLWRIGHT_HOME, else your data folder)")
    .option("--json", "print one JSON value, on failure too");

/** A command that works in one tenant. */
export const dataCommand = (parent: Command, signature: string, description: string) =>
  homeCommand(parent, signature, description)
    .option("--tenant <name>", "the tenant to act in", "default")
    .optionsGroup("Options:");

type OpenOptions = CommonOptions & Partial<AppOptions> & { plugin?: string[] };

async function openApp(options: OpenOptions): Promise<App> {
  const { App, defaultHome } = await import("../app.js");
  const tools = options.plugin && (await (await import("./plugins.js")).loadPlugins(options.plugin));
  return App.open({
    database: process.env.MILLWRIGHT_DATABASE_URL,
    ...options,
    tools,
    home: options.home || defaultHome(),
  });
}

export async function withApp<T>(options: OpenOptions, work: (app: App) => Promise<T>): Promise<T> {
  const app = await openApp(options);
  try {
    return await work(app);
  } finally {
    await app.close();
  }
}

/** Runs the unlisted tool behind a command, through the gate, showing its progress. */
export async function callAsOperator<Reply>({ gate, tenant }: App, tool: string, input: object): Promise<Reply> {
  const { data, error } = await gate.callUnlisted({ caller: localOperator(tenant.id) }, tool, input, progressLine());
  if (error) throw error;
  return data as Reply;
}

/** Does a command's own administration, and audits it under the name that its route has or would have. */
export const administer = <Reply extends object>(
  { gate, tenant }: Pick<App, "gate" | "tenant">,
  name: string,
  work: () => Promise<Reply>,
) => gate.record({ caller: localOperator(tenant.id) }, `admin:${name}`, work);

/** Makes what `read` refuses a wrong call, with exit status 2. */
export const parsedBy =
  <T>(read: (text: string) => T) =>
  (text: string): T => {
    try {
      return read(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error).replace("Validation failed: ", ""));
    }
  };

export const repeated =
  <T>(read: (text: string) => T) =>
  (text: string, earlier: T[] = []) => [...earlier, parsedBy(read)(text)];

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
};

export function pastMoment(text: string): string {
  const moment = readMoment(text, "ago");
  if (!moment) throw new InvalidArgumentError(`Expected ${MOMENT_FORMS}.`);
  return moment;
}

export const portOption = () =>
  new Option("--port <number>", "the port; 0 takes a free one").default(8081).argParser(wholeNumber(0, 65535));

export const toolsetsOption = () =>
  new Option("--toolsets <a,b>", "offer only these of docs, browse, setup and edit").argParser(parsedBy(readToolsets));

export const pluginOption = () =>
  new Option("--plugin <file>", "a module whose default export is a list of tools (repeatable)").argParser(
    repeated(String),
  );
