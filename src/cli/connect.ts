import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Argument, type Command } from "commander";
import { CLIENTS, type ClientName, type Local, setUpFor } from "../access/client-setup.js";
import { PROXY_SETTINGS } from "../core/outbound.js";
import { publicOrigin } from "../http/known-hosts.js";
import { type CommonOptions, dataCommand, parsedBy } from "./options.js";
import { note, report } from "./output.js";

const BIN = fileURLToPath(new URL("../../bin/millwright.js", import.meta.url));
const NO_TOKEN = "YOUR_TOKEN";

const PASSED_ON = [
  ...["DATABASE_URL", "EMBEDDINGS", "EMBEDDINGS_MODEL", "EMBEDDINGS_KEY"].map((name) => `MILLWRIGHT_${name}`),
  "HF_ENDPOINT",
  "HF_TOKEN",
  ...PROXY_SETTINGS,
  "NODE_EXTRA_CA_CERTS",
];
const MAY_BE_PATHS = ["MILLWRIGHT_EMBEDDINGS", "NODE_EXTRA_CA_CERTS"];

type ConnectOptions = CommonOptions & { url?: string; token?: string };

/** With whole paths: a desktop client has neither the terminal's PATH nor its settings. */
async function localServer({ home, token = NO_TOKEN }: ConnectOptions): Promise<Local> {
  const { defaultHome } = await import("../app.js");
  const settings = PASSED_ON.flatMap((name) => {
    const value = process.env[name];
    if (!value) return [];
    // The client starts the server in another folder.
    return [[name, MAY_BE_PATHS.includes(name) && existsSync(value) ? resolve(value) : value]];
  });
  return {
    command: process.execPath,
    args: [BIN, "stdio", "--home", resolve(home || defaultHome())],
    env: { MILLWRIGHT_TOKEN: token, ...Object.fromEntries(settings) },
  };
}

export function connectCommand(program: Command): void {
  dataCommand(program, "connect", "Print a client's set-up, ready to paste")
    .addArgument(new Argument("<client>").choices(CLIENTS))
    .option(
      "--url <url>",
      "a running server; without it, the client starts its own on this machine",
      parsedBy(publicOrigin),
    )
    .option("--token <token>", "the token to put in; with --url and no token, the person signs in by OAuth")
    .action(async (client: ClientName, options: ConnectOptions) => {
      const { url, token } = options;
      const setUp = setUpFor(client, url ? { url: `${url}/mcp`, token } : await localServer(options));
      note(setUp.where);
      report({ client, ...setUp }, setUp.text);
      if (!url && !token) note(`For ${NO_TOKEN}, run: millwright token create ${client} --role gestionnaire`);
      if (url && !token) note("The server must run with --public-url for that. Otherwise, give --token.");
    });
}
