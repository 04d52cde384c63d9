import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bearer, overHttp } from "./support/clients.js";
import { signInToConsole } from "./support/holding.js";
import { newFolder, newPlace } from "./support/places.js";
import { run, serve } from "./support/program.js";

const inProject = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(inProject(path), "utf8");

const ENGLISH = read("docs/first-week.md");
const FRENCH = read("docs/premiere-semaine.md");
const SHOWN_URL = "http://127.0.0.1:8081";
const [TYPO, MENDED] = ["64,5O", "64,50"];

/** Each `$ millwright …` or `token> tool {…}` of a page, with the answer that is shown beneath it. */
function stepsOf(page) {
  const blocks = [...page.matchAll(/^```console\n(.*?)^```/gms)].map(([, block]) => block);
  return blocks
    .flatMap((block) => block.split(/^(?=\$ |\w+> )/m))
    .map((step) => {
      const [, caller, command, shown] = /^(?:\$ millwright|(\w+)>) ([^\n]+)\n(.+)$/s.exec(step);
      return { caller, command, shown };
    });
}

const wordsOf = (command) => command.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));

/** The pages fold JSON and cut answers, so spacing is free, and anything may stand at a `…` or between two lines. */
function patternOf(shown) {
  const literal = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+");
  const cuts = (line) => line.trim().split("…").map(literal).join(".*?");
  // Without these edges, "5 rows" would be found in "15 rows".
  const edged = (line) => line.replace(/^\w/, "\\b$&").replace(/\w$/, "$&\\b");
  return new RegExp(shown.trim().split("\n").map(cuts).map(edged).join(".*?"), "s");
}

test("both pages show the same commands and answers", () => {
  const blocksOf = (page) => page.match(/^```.*?^```/gms);
  expect(blocksOf(FRENCH)).toEqual(blocksOf(ENGLISH));
});

test("the words in bold are the console's, in each language", () => {
  const folder = "console/text/french";
  const texts = readdirSync(inProject(folder)).map((name) => read(`${folder}/${name}`));
  const labelsOf = (page) => [...page.matchAll(/\*\*(.+?)\*\*/g)].map(([, label]) => label);
  const [english, french] = [ENGLISH, FRENCH].map(labelsOf);
  expect(french).toHaveLength(english.length);
  for (const [index, label] of english.entries())
    expect(texts.join("\n")).toMatch(new RegExp(`^ +"?${label}"?: "${french[index]}"`, "m"));
});

test("the old system's stock value is that of its export", () => {
  const rows = read("examples/first-week/articles.csv").replace(TYPO, MENDED).trim().split("\n").slice(1);
  const cells = rows.map((row) => row.replaceAll(",", ".").split(";"));
  const value = cells.reduce((sum, [, , , price, , , stock]) => sum + price * stock, 0);
  const written = (locale) => value.toLocaleString(locale, { minimumFractionDigits: 2 }).replace(/\s/g, " ");
  expect(ENGLISH).toContain(written("en"));
  expect(FRENCH).toContain(written("fr"));
  expect(ENGLISH).toContain(`"value": "${value.toFixed(2)}"`);
});

test("the week, played in order, gives the answers that the pages show", async () => {
  // The guide's backup is of SQLite.
  const place = await newPlace({ postgres: false });
  const folder = newFolder();
  cpSync(inProject("examples/first-week"), folder, { recursive: true });
  const paths = [...readdirSync(folder), "usine.sqlite", "essai"];
  const latest = {};
  const tokens = {};
  let url = SHOWN_URL;
  let password;

  async function typed(command) {
    // As a reader does, take the last id or token of that kind that was printed.
    const filled = command.replace(/([a-z]+)_…/g, (_, kind) => latest[kind]).replace(SHOWN_URL, url);
    const words = wordsOf(filled).map((word) => (paths.includes(word) ? join(folder, word) : word));
    if (command === "serve") {
      ({ url } = await serve(place));
      return url;
    }
    const { stdout, stderr, status } = await run(place, words);
    // The only dry run is the one that meets the bad cell.
    expect(status, `${command}\n${stdout}${stderr}`).toBe(words.includes("--dry-run") ? 1 : 0);
    // A terminal shows both, and the remarks on stderr come first.
    return stderr + stdout;
  }

  async function called(caller, command) {
    const [, tool, json] = /^(\w+) (.+)$/.exec(command);
    const { attempt } = await overHttp(`${url}/mcp`, bearer({ token: tokens[caller] }));
    const { data, message } = await attempt(tool, JSON.parse(json));
    return message ?? JSON.stringify(data, null, 2);
  }

  /** The pages offer the console as the other way to decide, with Monday's password. */
  async function expectPendingInConsole() {
    const request = (path, options) => fetch(url + path, options);
    const camille = await signInToConsole(request, { id: "camille", password });
    expect(await camille.show(latest.prp)).toMatchObject({ http: 200, status: "pending" });
  }

  function mend() {
    for (const page of [ENGLISH, FRENCH]) expect(page).toMatch(new RegExp(`\`${TYPO}\`\\s\\w+\\s\`${MENDED}\``));
    const file = join(folder, "articles.csv");
    writeFileSync(file, readFileSync(file, "utf8").replace(TYPO, MENDED));
  }

  for (const { caller, command, shown } of stepsOf(ENGLISH)) {
    if (command === "import articles.csv --as pieces") mend();
    if (command.startsWith("proposal approve")) await expectPendingInConsole();
    const answer = await (caller ? called(caller, command) : typed(command));
    expect(answer.replaceAll(url, SHOWN_URL), command).toMatch(patternOf(shown));

    for (const [id, kind] of answer.matchAll(/\b(chg|prp|mw)_[\w-]+/g)) latest[kind] = id;
    if (command.startsWith("token create")) tokens[wordsOf(command)[2]] = latest.mw;
    password ??= /shown only now: (\S+)/.exec(answer)?.[1];
  }
  // A page whose blocks were no longer recognised would otherwise pass with nothing played.
  expect(Object.keys(tokens)).toEqual(["lecteur", "assistant"]);
});
