import { randomBytes } from "node:crypto";
import { Document, FootnoteReferenceRun, Header, Packer, Paragraph, SymbolRun, TextRun } from "docx";
import { expect, test } from "vitest";
import readDocx from "../../../dist/search/extraction/docx/read.js";
import { docxWith, p, read, run, set, style, textOf, zipOf } from "./docx-files.js";
import { readWith } from "./reading.js";

const up = (text) => run(text, set("vertAlign", "superscript"));
const down = (text) => run(text, set("vertAlign", "subscript"));
const inFont = (text, font) => run(text, `<w:rFonts w:ascii="${font}" w:hAnsi="${font}"/>`);
const sym = (font, code) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
const boundary = (type, inside = "") => `<w:r><w:fldChar w:fldCharType="${type}">${inside}</w:fldChar></w:r>`;
const code = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
const field = (inside, result) =>
  boundary("begin") + inside + (result ? boundary("separate") + run(result) : "") + boundary("end");
const form = (data) => boundary("begin", `<w:ffData>${data}</w:ffData>`) + code("FORM") + boundary("end");
const m = (name, ...inside) =>
  `<m:${name}>${inside.map((part) => (part.startsWith("<") ? part : `<m:r><m:t>${part}</m:t></m:r>`)).join("")}</m:${name}>`;
const styles =
  style("Old", "<w:rPr><w:strike/></w:rPr>") +
  style("Older", set("basedOn", "Old")) +
  style("Greek", '<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr>') +
  style("Secret", "<w:rPr><w:vanish/></w:rPr>");

test.each([
  ["text as typed", ["M4*10 and M5*20, 2~3 bar, a_b, &lt;5 bar"], "M4*10 and M5*20, 2~3 bar, a_b, <5 bar"],
  ["what would open a block", ["# 3", "<w:r><w:br/></w:r>", "---", "<w:r><w:br/></w:r>", "#3"], "\\# 3\n\\---\n#3"],
  ["struck text", [run("1", "<w:strike/>"), run("6", "<w:dstrike/>"), "10 bar"], "~~16~~ 10 bar"],
  ["text struck by an inherited style", [run("16", set("rStyle", "Older")), "10"], "~~16~~ 10"],
  ["a strike that is switched off", [run("16", set("rStyle", "Old") + set("strike", "0"))], "16"],
  ["a strike that was taken back", [run("16", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>")], "16"],
  [
    "tracked changes",
    [`<w:del>${run("16")}</w:del><w:moveFrom>${run("7")}</w:moveFrom><w:ins>${run("10")}</w:ins>`],
    "10",
  ],
  ["hidden text", ["4", run("9", "<w:vanish/>"), run("8", set("rStyle", "Secret")), run("5", "<w:webHidden/>")], "45"],
  ["exponents", ["10", up("6"), " m", up("2"), " 10", up("−"), up("3"), " 2", up("n+1")], "10^6 m^2 10^-3 2^(n+1)"],
  ["a figure after an exponent", ["10", up("3"), "5"], "10^3 5"],
  [
    "ordinals and signs",
    ["1", up("er"), " 2", up("nd"), " Viton", up("®"), " 20", up("o"), "C"],
    "1er 2nd Viton® 20°C",
  ],
  ["subscripts", ["H", down("2"), "O P", down("max"), " 10", down("2")], "H2O P_max 10_2"],
  ["a typed fraction", ["1", up("1"), "/", down("2"), " in"], "1 1/2 in"],
  ["an exponent moved by hand", ["10", run("6", set("position", 3) + set("sz", 14))], "10^6"],
  ["a line that is raised as a whole", [run("1", set("position", 6)), run("06", set("position", 6))], "106"],
  ["the Symbol font", [inFont("m", "Symbol"), "m ", run("W", set("rStyle", "Greek")), sym("Symbol", "F0B1")], "µm Ω±"],
  [
    "ticks",
    [inFont("ü", "Wingdings"), sym("Wingdings", "F0FE"), inFont("\uf0a8", "Wingdings"), inFont("ü", "Segoe UI Symbol")],
    "✓☑☐ü",
  ],
  [
    "hyphens and tabs",
    ["QF", "<w:r><w:noBreakHyphen/></w:r>", "1", "<w:r><w:tab/></w:r>", "re", "<w:r><w:softHyphen/></w:r>", "set"],
    "QF-1\treset",
  ],
  ["a simple field", [`<w:fldSimple w:instr="REF a">${run("QF12")}</w:fldSimple>`], "QF12"],
  ["a field in a field's code", [field(code("IF ") + field(code("REF a"), "99") + code("= 99"), "45 Nm")], "45 Nm"],
  ["a symbol field, and an index entry", [field(code('SYMBOL 109 \\f "Symbol"')), field(code('XE "pump"')), "m"], "µm"],
  [
    "check boxes",
    [
      form("<w:checkBox><w:checked/></w:checkBox>"),
      form(`<w:checkBox>${set("default", 1)}${set("checked", 0)}</w:checkBox>`),
    ],
    "☒☐",
  ],
  [
    "a drop-down",
    [form(`<w:ddList>${set("result", 1)}${set("listEntry", "230 V")}${set("listEntry", "400 V")}</w:ddList>`)],
    "400 V",
  ],
  [
    "controls and links",
    [
      `<w:sdt><w:sdtPr>${set("alias", "x")}</w:sdtPr><w:sdtContent><w:hyperlink>${run("ZK-1")}</w:hyperlink></w:sdtContent></w:sdt>`,
    ],
    "ZK-1",
  ],
  [
    "an equation",
    [
      "Use",
      m(
        "oMath",
        "F=",
        m("f", m("num", "a+b"), m("den", "2")),
        m("rad", m("deg"), m("e", m("sSup", m("e", "x"), m("sup", "2")))),
      ),
      ".",
    ],
    "Use F= ((a+b)/2) √(x^2).",
  ],
  ["a mixed number", [m("oMath", "1", m("f", m("num", "1"), m("den", "2")))], "1 1/2"],
])("%s", async (_, runs, text) => {
  expect(await read(p(runs), { styles })).toMatchObject({ pages: [{ text }], problem: null });
});

test("every stretch of a long struck text shows that it is struck", async () => {
  const text = await textOf(p(run("Set it to 16 bar. ".repeat(100), "<w:strike/>")));
  expect(text.slice(700, 1100)).toContain("bar.~~ ~~Set");
});

test("a deleted paragraph mark joins two paragraphs", async () => {
  expect(await textOf(p("Set to ", "<w:rPr><w:del/></w:rPr>") + p("10 bar"))).toBe("Set to 10 bar");
});

const drawing = (inside, alt = "") =>
  `<w:r><w:drawing><wp:anchor><wp:docPr descr="${alt}"/>${inside}</wp:anchor></w:drawing></w:r>`;

test("a text box is read once, after its paragraph", async () => {
  const box = `<w:txbxContent>${p("DANGER")}</w:txbxContent>`;
  const both = `<mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent>`;
  expect(await textOf(p(["Open ", `<w:r>${both}</w:r>`, "it."]))).toBe("Open it.\n\nDANGER");
});

test("SmartArt is read in the order of its boxes", async () => {
  const point = (id) => `<dgm:pt modelId="${id}"><dgm:t><a:p><a:r><a:t>${id}</a:t></a:r></a:p></dgm:t></dgm:pt>`;
  const diagramData = `<dgm:pt modelId="0" type="doc"/>${point("Drain")}${point("Isolate")}<dgm:cxn srcId="0" destId="Drain" srcOrd="1"/><dgm:cxn srcId="0" destId="Isolate" srcOrd="0"/>`;
  expect(await textOf(p(drawing('<dgm:relIds r:dm="diagramData"/>')), { diagramData })).toBe("- Isolate\n- Drain");
});

test.each([
  [drawing("<c:chart/>"), "A chart was not read."],
  [drawing("<pic:pic/>"), "A picture with no alt text was not read."],
  [drawing("<pic:pic/>", "IMG_1.png"), "A picture with no alt text was not read."],
  [
    "<w:r><w:object><v:shape><v:imagedata/></v:shape><o:OLEObject/></w:object></w:r>",
    "An embedded object was not read.",
  ],
  [sym("Unknown", "F041"), "A symbol was not read."],
  [field(code("EQ \\f(1,2)")), "A field with no saved result was not read."],
  [drawing("<pic:pic/>", "The pump"), undefined],
  [drawing("<wps:wsp/>"), undefined],
])("what is not read is said on its own page: %#", async (content, problem) => {
  const { pages } = await read(p("word ".repeat(1000)).repeat(2) + p(["Here", content]));
  expect(pages.map((page) => page.problem)).toEqual([undefined, problem]);
});

test("notes and comments follow what cites them, on its page", async () => {
  const cite = (kind) => `<w:r><w:${kind}Reference w:id="7"/></w:r>`;
  const note = (kind, text, more = "") => `<w:${kind} w:id="7" ${more}>${p([text, cite(kind)])}</w:${kind}>`;
  const { pages } = await read(
    p(["45", cite("footnote"), cite("endnote"), cite("comment")]) + p("word ".repeat(1000)).repeat(2),
    {
      footnotes: note("footnote", "18 on aluminium"),
      endnotes: note("endnote", "Dry"),
      comments: note("comment", "Sure?", 'w:author="Luc"'),
    },
  );
  expect(pages[0].text).toContain(
    "45[note 1][endnote i][comment 1]\n\n[note 1] 18 on aluminium\n\n[endnote i] Dry\n\n[comment 1] Luc: Sure?\n\nword",
  );
  expect(pages[1].text).not.toContain("[");
});

test("headers and footers are read once, if a page shows them", async () => {
  const section = (id) =>
    `<w:sectPr><w:headerReference w:type="default" r:id="${id}"/><w:headerReference w:type="first" r:id="header3"/><w:footerReference w:type="default" r:id="footer"/></w:sectPr>`;
  const parts = { header1: p("Rev C"), header2: p("Rev C"), header3: p("Rev A"), footer: p("ACME") };
  expect(await textOf(p("Body", section("header1")) + section("header2"), parts)).toBe(
    "[page header] Rev C\n\nBody\n\n[page footer] ACME",
  );
});

test("a strict file is read, under any prefix and any name", async () => {
  const file = zipOf({
    "_rels/.rels":
      '<Relationships><Relationship Id="a" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="/Main.xml"/></Relationships>',
    "main.xml":
      '<document xmlns="http://purl.oclc.org/ooxml/wordprocessingml/main"><body><p><r><t>6 bar</t></r></p></body></document>',
  });
  expect((await readWith(readDocx, file)).text).toBe("6 bar");
});

test("a file that a library wrote", async () => {
  const children = [
    new TextRun({ text: "16", strike: true }),
    new TextRun("10"),
    new TextRun({ text: "3", superScript: true }),
    new FootnoteReferenceRun(1),
    new SymbolRun("F0FC"),
  ];
  const sections = [
    {
      headers: { default: new Header({ children: [new Paragraph("Rev C")] }) },
      children: [new Paragraph({ children })],
    },
  ];
  const file = await Packer.toBuffer(
    new Document({ footnotes: { 1: { children: [new Paragraph("Cold")] } }, sections }),
  );
  expect((await readWith(readDocx, file)).text).toBe("[page header] Rev C\n\n~~16~~ 10^3[note 1]✓\n\n[note 1] Cold");
});

function declaringSize(file, size) {
  const bytes = Buffer.from(file);
  bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02") + 24);
  return bytes;
}

test.each([
  ["no archive", "words", /damaged/],
  ["XML that is cut short", zipOf({ "word/document.xml": `<w:document><w:body>${p("4")}` }), /damaged/],
  ["too much XML", declaringSize(docxWith(p(randomBytes(40_000).toString("hex"))), 32_000_000), /more than 30 MB/],
  ["too deep", docxWith("<w:sdt>".repeat(300) + "</w:sdt>".repeat(300)), /nested over 250/],
  ["only a picture", docxWith(p(drawing("<pic:pic/>"))), /no text. A picture/],
])("%s is refused", async (_, file, reason) => {
  expect(await readWith(readDocx, file)).toMatchObject({ pages: [], problem: expect.stringMatching(reason) });
});
