import { expect, test } from "vitest";
import { outlineOf } from "../../dist/search/markdown.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";

const server = await openServer();
await server.project(
  "manual",
  newFolder({
    "glued.md": "Goujon M12x40, tamis 50µm, bride DN80, roulement 6308ZZ.",
    "spaced.md": "Boulon M16 × 70, toile 75 μm, vanne DN 65, tube 20*27.",
    "camel.md": "The inverter raises UndervoltAlarm. Lower `jogSpeedLimit`, or see HTTPBridge.",
    "powers.md": "Rated for 10⁷ cycles at 12&nbsp;m³/h, on a 2½ inch pipe. Then 10<sup>9</sup>.",
    "units.md": "It draws 3 kW and 20 mA. See the PDFs.",
    "guide.mdx":
      '---\ntitle: Wrapper\n---\nimport Steps from "@site/Steps";\n\n## Film\n\n<Steps>\n\nThread it. {/* draft */}\n\n</Steps>',
    "hugo.md": "+++\ntitle = 'Filler \"F2\"'\n[params]\ntitle = 'Other'\n+++\n\nRinse the nozzles.",
    "readme.md":
      '<div align="center">\n<img src="a.png">\n<h1>Labeller &amp; <b>coder</b></h1>\n</div>\n\n<h2 id="g">\nGlue pot</h2>\nScrape it.\n\n## Magazine\n\nLoad it.',
  }),
);
const { call } = await server.connect();
const search = async (query) => (await call("search_docs", { query })).hits;

test.each([
  ["glued.md", ["M12", "m12 x 40", "M12×40", "M12*40", "50 µm", "50 um", "50μm", "DN 80", "dn80", "6308"]],
  ["spaced.md", ["M16", "M16x70", "75µm", "75um", "DN65", "20x27"]],
  ["camel.md", ["undervolt", "jog speed limit", "jogspeedlimit", "jog_speed_limit", "UNDERVOLTALARM", "http bridge"]],
  ["powers.md", ["10^7", "m3/h", "m^3", "10⁹"]],
])("%s is found under each spelling", async (path, queries) => {
  for (const query of queries) expect((await search(query))[0]?.path, query).toBe(path);
});

test.each(["M1240", "M1", "M120", "107", "109", "21", "nbsp", "630", "PD"])(
  "%s is not another spelling of anything",
  async (query) => expect(await search(query)).toEqual([]),
);

test("pages are titled and cut as their site generator does", async () => {
  const { documents } = await call("list_docs");
  expect(documents.map(({ title }) => title)).toEqual(
    expect.arrayContaining(["Wrapper", 'Filler "F2"', "Labeller & coder"]),
  );
  expect(await search("import draft")).toEqual([]);
  expect(await search("thread")).toMatchObject([{ path: "guide.mdx", section: "Film" }]);
  expect(await search("scrape")).toMatchObject([{ section: "Glue pot", excerpt: "Scrape it." }]);
  const { content } = await call("read_doc", { path: "readme.md", section: "Glue pot" });
  expect(content).toBe('<h2 id="g">\nGlue pot</h2>\nScrape it.\n\n');
});

test.each([
  "<!-- <h1>Old</h1> -->",
  "<div>\n<!--\n<h1>Old</h1>\n-->\n</div>",
  "<pre>\n<h1>Sample</h1>\n</pre>",
  "```html\n<h1>Sample</h1>\n```",
  "Write `<h1>Sample</h1>`.",
  "<h1>Never closed",
  "+++\nJust a rule\n+++",
])("%j has no title", (page) => expect(outlineOf(page).title).toBeUndefined());

test("prose that starts with the word import is kept", () => {
  const text = "import duties are paid from the supplier's account";
  expect(outlineOf(text).sections[0].blocks).toMatchObject([{ text }]);
});

test.each([
  ["# Relief at ~~16~~ 10 bar", "Relief at ~~16~~ 10 bar"],
  ["<h1>Relief at <del>16</del>10 bar</h1>", "Relief at ~~16~~10 bar"],
  ["# After 10<sup>6</sup> *cycles*", "After 10^6 cycles"],
  ["# Oil { #oil .wide }", "Oil"],
  ["# Errors {/* #errors */}", "Errors"],
  ["# The set {a, b}", "The set {a, b}"],
  ["# M4*10 and M5*20", "M4*10 and M5*20"],
])("the heading %s keeps its meaning", (page, title) => expect(outlineOf(page).title).toBe(title));
