import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findDuplicates, likelyTwins, probesOf } from "../../../dist/inventory/duplicates/pairs.js";
import { catalogue } from "./catalogue.js";

const supply = (constructeur, reference = null, role = "maker") => ({
  constructeurId: constructeur,
  constructeur,
  reference,
  role,
});
const from = (name, ...details) => ({ name, supplies: [supply(...details)] });
const company = (name) => ({ name, kind: "constructeur" });

const listingsOf = (...entries) =>
  entries.map((entry, at) => ({
    id: `id${at}`,
    kind: "piece",
    reference: `ART-${1000 + at}`,
    description: null,
    unit: null,
    supplies: [],
    ...(typeof entry === "string" ? { name: entry } : entry),
  }));
const pairsOf = (...entries) => findDuplicates(listingsOf(...entries));
const warningsOf = (...entries) => {
  const [created, ...candidates] = listingsOf(...entries);
  return likelyTwins(created, candidates);
};

const PREAMBLE = "Ensemble complet livré monté avec sa notice ".repeat(10);

describe.each([
  ["a catalogue's check", pairsOf],
  ["the warning for a new record", warningsOf],
])("%s", (_, find) => {
  test.each([
    ["an abbreviation and a maker", "Rlt 6205 2RS SKF", from("Roulement à billes 6205-2RS", "SKF")],
    ["word order", "Vanne papillon inox DN40", "VANNE INOX DN 40 PAPILLON"],
    ["a code without separators", "Roulement 62052RS", "Roulement 6205 2RS"],
    ["a spaced dimension", "Vis CHC M8x20", "Vis CHC M8 x 20"],
    ["a decimal comma", "Moteur 5,5kW", "Moteur 5.5 kW"],
    ["spaced thousands", "Moteur 1 500 tr/min", "Moteur 1500tr/min"],
    ["a kind of current", "Bobine 24VDC", "Bobine 24 V CC"],
    ["a hyphen", "Cellule photo-électrique", "Cellule photoelectrique"],
    ["plurals", "Joints toriques 20x2", "Joint torique 20x2"],
    ["a typo", "Courroie crantée HTD 800", "Couroie crantée HTD 800"],
    ["two languages", "Ball bearing 6205-2Z", "Roulement à billes 6205 ZZ"],
    ["a maker's reference", from("Cellule", "Sick", "WL12-3P2431"), from("Barrière reflex", "Sick", "wl12 3p2431")],
    ["a reference and two traits", from("Contacteur 9A", "ABB", "AF09-30"), from("Contacteur 24V", "ABB", "AF0930")],
    ["a reference in a name", "Contacteur LC1-D09BD", from("Contacteur tripolaire", "Schneider", "LC1D09BD")],
    ["two kinds of part", "Pompe doseuse", { name: "Pompe doseuse", kind: "composant" }],
    ["long names", `${PREAMBLE}M8x20`, `${PREAMBLE}M8 x 20`],
    ["a country", company("RUBIX FRANCE"), company("Rubix")],
    ["a longer trade name", company("Schneider"), company("Schneider Electric S.A.S.")],
    ["a misspelt firm", company("Siemens"), company("Seimens")],
  ])("sees through %s", (_, a, b) => {
    expect(find(a, b)).toMatchObject([{ a: "id0", b: "id1" }]);
  });

  test.each(
    [
      ["Roulement 6205-2RS", "Roulement 6206-2RS"],
      ["Moteur 1,5 kW", "Moteur 5,5 kW"],
      ["Moteur 1,5 kW", "Moteur 15 kW"],
      ["Vis CHC ISO4762 M8x20", "Vis CHC ISO4762 M8x25"],
      ["Bobine 24V", "Bobine 230V"],
      ["Alimentation 24V 5A", "Alimentation 5V 24A"],
      ["Joint 35x52x7", "Joint 35x7x52"],
      ["Écrou M2.5", "Écrou M25"],
      ["Raccord 1/2", "Raccord 12"],
      ["Vérin DSBC-50-80", "Vérin DSBC-80-50"],
      ["Vérin DSBC-50-50", "Vérin DSBC-40-50"],
      ["Roulement 6205-2RS", "Roulement 6205-ZZ"],
      ["Carter gauche", "Carter droit"],
      ["Bobine 24VDC", "Bobine 24VAC"],
      ["Vanne avec volant", "Vanne sans volant"],
      ["Contacteur LC1D09BD", "Contacteur LC1D09P7"],
      ["Raccord mâle 1/2", "Raccord femelle 1/2"],
      ["Contact auxiliaire NO", "Contact auxiliaire NF"],
      ["Disjoncteur 2P 16A courbe C", "Disjoncteur 2P 16A courbe D"],
      ["Courroie inox 120x45", "Pignon inox 120x45"],
      [`${PREAMBLE}M8x20`, `${PREAMBLE}M8x25`],
      [from("Vis M8x20", "Bossard", "BN610"), from("Vis M8x25", "Bossard", "BN610")],
      [from("Filtre à huile", "Pall", "HC9600"), from("Filtre à huile", "Pall", "HC9800")],
      [from("Filtre", "Rubix", "N/A"), from("Courroie", "Rubix", "N/A")],
      [
        { name: "Vis CHC", description: "M8x20" },
        { name: "Vis CHC", description: "M8x25" },
      ],
      [company("SKF"), company("SEW")],
      [company("Rexel France"), company("Rubix France")],
      [company("Transports"), company("Transports Morel")],
      [company("Festo"), "Festo"],
      ["---", "???"],
    ].map(([a, b], at) => [at, a.name ?? a.slice(-40), a, b]),
  )("tells apart pair %i: %s", (_, __, a, b) => {
    expect(find(a, b)).toEqual([]);
  });
});

test("a pair says why it is one", () => {
  const whyOf = (a, b) => pairsOf(a, b)[0].why;
  expect(whyOf(from("Palier", "SKF", "6205-2RSH"), from("Roulement", "SKF", "6205-2RSH"))).toBe(
    "Same reference at SKF: 6205-2RSH",
  );
  expect(whyOf("Rlt 6205", "Roulement 6205")).toBe('Same words and numbers; "rlt" may stand for "roulement"');
});

test("among families of siblings, nearly all twins are listed, and little else", () => {
  const listings = catalogue(1);
  const pairs = findDuplicates(listings);
  const found = pairs.filter(({ a, b }) => b === `${a} again`).length;
  expect(found / listings.filter(({ id }) => id.endsWith("again")).length).toBeGreaterThan(0.95);
  expect(found / pairs.length).toBeGreaterThan(0.9);
});

test("twins are found when all of their words are common", () => {
  const sizes = Array.from({ length: 70 }, (_, size) => size + 1);
  const names = sizes.flatMap((width) => sizes.map((length) => `Cale acier ${width}x${length}`));
  expect(pairsOf(...names, "Acier cale 1 x 2")).toMatchObject([{ a: "id1", b: "id4900" }]);
});

test("each of many identical names is listed, in a few pairs only", () => {
  const counts = new Map();
  for (const { a, b } of pairsOf(...Array(2000).fill("Joint"))) {
    for (const id of [a, b]) counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  expect(counts.size).toBe(2000);
  expect(Math.max(...counts.values())).toBeLessThanOrEqual(10);
});

test("probes begin with the maker's reference, and keep decimals whole", () => {
  const [motor, firm] = listingsOf(from("Moteur frein 5,5kW", "SEW", "DRN132S4"), company("RUBIX FRANCE"));
  expect(probesOf(motor)).toEqual([["drn132s4"], ["5.5"], ["moteur", "5.5"]]);
  expect(probesOf(firm)).toEqual([["rubix"]]);
});

test("the order of the listings changes nothing", () => {
  const listings = catalogue(2).slice(0, 150);
  const expected = findDuplicates(listings);
  const shuffled = fc.shuffledSubarray(listings, { minLength: listings.length });
  fc.assert(
    fc.property(shuffled, (reordered) => void expect(findDuplicates(reordered)).toEqual(expected)),
    { seed: 1, numRuns: 10 },
  );
});

test("any names give distinct pairs, the likeliest first, and at most three probes", () => {
  const word = fc.oneof(fc.constantFrom("Vis", "M8x20", "6205-2RS", "5,5kW", "à", "Ø"), fc.string({ unit: "binary" }));
  const name = fc.array(word, { maxLength: 3 }).map((words) => words.join(" "));
  const entry = fc.record({ name, kind: fc.constantFrom("piece", "constructeur"), description: fc.option(name) });
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 30, size: "max" }), (entries) => {
      const pairs = pairsOf(...entries);
      const scores = pairs.map(({ score }) => score);
      expect(pairs.every(({ a, b, score, why }) => a < b && score > 0 && score <= 1 && why)).toBe(true);
      expect(new Set(pairs.map(({ a, b }) => a + b)).size).toBe(pairs.length);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      for (const listing of listingsOf(...entries)) expect(probesOf(listing).length).toBeLessThanOrEqual(3);
    }),
    { seed: 1, numRuns: 100 },
  );
});
