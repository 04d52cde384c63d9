import { expect, test } from "vitest";
import readHtml from "../../../dist/search/extraction/html/read.js";
import { readWith } from "./reading.js";

const read = (html, encoding) => readWith(readHtml, html, encoding);

test.each([
  [
    "text as typed",
    "<h2>Lid<br>bolts</h2>M4*10 and\n M5*20, a_b, &lt;5 bar<p># 1",
    "## Lid bolts\n\nM4*10 and M5*20, a_b, <5 bar\n\n\\# 1",
  ],
  [
    "exponents and strikes",
    '10<sup>-3</sup> P<sub>max</sub> 2<sup>nd</sup> <del>16</del>10 <i style="text-decoration: line-through">9</i>',
    "10^-3 P_max 2nd ~~16~~ 10 ~~9~~",
  ],
  ["marks of notes", "45<sup>1)</sup> Nm, 10<sup>2), a)</sup>, 2<sup>(n)</sup>", "45 [1] Nm, 10 [2] [a], 2^(n)"],
  [
    "classes",
    "<style>/* a */ .c1{vertical-align:super} div > .c2, #x{text-decoration:line-through}</style><div>10<span class=c1>6</span> <b class=c2>4</b></div><b class=c2>5</b>",
    "10^6 ~~4~~\n\n5",
  ],
  [
    "what is hidden",
    '<title>t</title><style>.h{display:none} .h.on{display:inline} @media print{b{display:none}}</style><script>1</script><p hidden>2</p><i class=h>3</i><i style="visibility:hidden">4</i><!-- 5 --><b class="h on">seen</b>',
    "seen",
  ],
  [
    "lists",
    "<ol start=3><li><p>a<ol type=i><li>b<li value=4>c</ol><li hidden>x<li>d</ol><ul><li>e</ul>",
    "3. a\n\n   i. b\n\n   iv. c\n\n4. d\n- e",
  ],
  [
    "merged cells with no end tags",
    "<table><caption>Nm<tr><th rowspan=2>Bolt<th colspan=2>Torque<tr><th>Dry<th>Oiled<tr><td><p>M8<td rowspan=2><b>25<td>20<tr><td>M9<td>22</table>",
    "Nm\n\n| Bolt | Torque / Dry | Torque / Oiled |\n|---|---|---|\n| M8 | 25 | 20 |\n| M9 | 25 | 22 |",
  ],
  [
    "a foot that is written first, and a hidden row",
    "<table><thead><tr><td>A<td>B<tfoot><tr><td>Sum<td>3<tbody><tr hidden><td>x<td>9<tr><td>y<td>3</table>",
    "| A | B |\n|---|---|\n| y | 3 |\n| Sum | 3 |",
  ],
  [
    "a layout table",
    "<table><tr><td>Logo<td>ACME<tr><td>Menu<td><h1>Pump</h1><table><tr><td>A<td>B<tr><td>1<td>2</table></table>",
    "Logo\n\nACME\n\nMenu\n\n# Pump\n\n| A | B |\n|---|---|\n| 1 | 2 |",
  ],
  [
    "forms",
    "<input type=checkbox checked>Oil<input type=radio>No<input value=ZK-1><input type=hidden value=9><select><option>230<option selected>400</select>",
    "☒ Oil ☐ No ZK-1 400",
  ],
  ["preformatted text", "<pre>a   b\n# 1  2</pre>", "```\na   b\n# 1  2\n```"],
  [
    "boxes side by side",
    '<div style="display:flex"><span>12</span><span>45</span></div><b>1</b><b>2</b>',
    "12 45\n\n12",
  ],
  ["pictures", '<img alt="The pump"><img alt="">', "[picture: The pump]"],
  ["MathML", "<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>", "a/(b^2)"],
  [
    "a page that Word saved",
    "<!--[if gte mso 9]><xml>x</xml><![endif]--><p class=MsoNormal><![if !supportLists]><span style='mso-list:Ignore'>1.<span>&nbsp;&nbsp; </span></span><![endif]>25 <span style='font-family:Symbol'>m</span>m<o:p></o:p></p>",
    "1. 25 µm",
  ],
])("%s", async (_, html, text) => {
  expect((await read(html)).pages).toEqual([{ heading: null, text }]);
});

test("what is not read is said", async () => {
  const { pages } = await read('See <img src="a.png"><iframe></iframe>');
  expect(pages[0].problem).toBe("A picture with no alt text was not read. An embedded page was not read.");
});

const windows = (start) => Buffer.from(`${start}\xb5 \x80`, "latin1");

test.each([
  ["its mark", Buffer.from("\ufeff<meta charset=windows-1252>µ €", "utf16le"), "koi8-r"],
  ["its charset", windows("<meta charset=iso-8859-1>"), "utf-8"],
  ["its content type", windows('<meta http-equiv=Content-Type content="text/html; charset=windows-1252">')],
  ["the name given", windows(""), "windows-1252"],
  ["the name given, if its own is wrong", windows("<meta charset=utf-8>"), "windows-1252"],
  ["UTF-8", "<!-- <meta charset=koi8-r> -->µ €"],
])("is decoded by %s", async (_, bytes, encoding) => {
  expect((await read(bytes, encoding)).text).toBe("µ €");
});

test.each([
  [windows(""), /naming its `encoding`/],
  ["<div>".repeat(300), /nested over 250/],
  ["<script>draw()</script>", /no text/],
])("is refused: %#", async (content, reason) => {
  expect(await read(content)).toMatchObject({ pages: [], problem: expect.stringMatching(reason) });
});
