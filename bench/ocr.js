// Scans full pages of prose at 200 dpi, and reads them back. Usage: npm run bench:ocr -- [DIR...]
// Each DIR holds Markdown pages in one language. Without any, it takes this project's docs, which are in English.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runIsolated } from "../dist/search/isolation/run.js";
import { compareWords, scan, scannedPdf } from "../test/support/scans.js";
import { machine, median, rounded, scratchFolder, seededRandom, writeFile } from "./support.js";

const TURNS = {
  upright: [0, 0, 0],
  skewed: [1.5, -5, 10],
  turned: [90, 180, 270],
  "skewed and turned": [97, 176, 261],
};
const FONTS = ["Helvetica", "Times-Roman", "Courier"];
const LIMITS = { seconds: 180, megabytes: 1024 };

const scratch = scratchFolder();
const measuring = join(scratch, "measuring.mjs");
writeFile(
  measuring,
  `import recognize from "${new URL("../dist/search/ocr/recognize.js", import.meta.url)}";
  export default async (page) => ({ ...(await recognize(page)), megabytes: await peak() });
  // On Linux, maxRSS starts from that of the parent process.
  const peak = () => import("node:fs/promises").then((fs) => fs.readFile("/proc/self/status", "utf8")).then(
    (status) => status.match(/VmHWM:\\s*(\\d+)/)[1] / 1024, () => process.resourceUsage().maxRSS / 1024);`,
);

/** Lines of prose with no markup, in the characters that the standard fonts have. */
function proseIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".md"))
    .sort()
    .flatMap((path) => readFileSync(join(folder, path), "utf8").split("\n"))
    .map((line) => line.replace(/[*`]/g, "").replace(/\s+/g, " ").trim())
    .filter((line) => line.length > 80 && /^\p{Lu}/u.test(line) && !/[^ -~À-ÿœ’°«»]|[[\]<>{}|]/.test(line));
}

async function readBack(lines, random, turn, font) {
  const words = Array.from({ length: 60 }, () => lines[Math.floor(random() * lines.length)]).join(" ");
  let written;
  const write = (pen) => {
    written = pen.prose(words, 60, 70, 475, { size: 11, bottom: 780 });
  };
  const path = join(scratch, "page.pdf");
  writeFile(path, await scannedPdf([await scan(write, { turn, font })]));
  const started = performance.now();
  const { text, megabytes } = await runIsolated(pathToFileURL(measuring), { path, page: 1 }, { limits: LIMITS });
  const seconds = (performance.now() - started) / 1000;
  const { share, invented } = compareWords(written, text);
  const wrongFigures = invented.filter((word) => /\d/.test(word) && !word.includes("[?]")).length;
  const figures = written.split(" ").filter((word) => /\d/.test(word)).length;
  return { share, seconds, megabytes, words: written.split(" ").length, figures, wrongFigures };
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : [fileURLToPath(new URL("../docs", import.meta.url))];
console.log(`${machine()}. Each row is a page in each of ${FONTS.join(", ")}.\n`);
console.log(
  "| Text | Pages | Words | Read exactly | Worst page | Figures wrong and unmarked | Seconds a page | Peak MB |",
);
console.log("|---|---|---|---|---|---|---|---|");
for (const folder of folders) {
  const [lines, random] = [proseIn(folder), seededRandom()];
  for (const [name, turns] of Object.entries(TURNS)) {
    const pages = [];
    for (const [at, turn] of turns.entries()) pages.push(await readBack(lines, random, turn, FONTS[at]));
    const all = (key) => pages.map((page) => page[key]);
    const sum = (values) => values.reduce((total, value) => total + value);
    const share = sum(pages.map((page) => page.share * page.words)) / sum(all("words"));
    const cells = [
      basename(folder),
      name,
      sum(all("words")),
      `${rounded(100 * share)}%`,
      `${rounded(100 * Math.min(...all("share")))}%`,
      `${sum(all("wrongFigures"))} of ${sum(all("figures"))}`,
      rounded(median(all("seconds"))),
      Math.round(Math.max(...all("megabytes"))),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
