// An invented, model-written catalogue: families of siblings, and a few parts entered twice as people would.
import { seededRandom } from "../../../bench/support.js";

/** Each family has its maker, the ways its names are written, and the values of each numbered place in them. */
const FAMILIES = [
  [
    "SKF",
    ["Roulement à billes {0}-{1}", "Rlt {0} {1} SKF", "ROULEMENT {0}{1}", "Ball bearing {0} {1}"],
    "6004 6005 6006 6203 6204 6205 6206 6207 6305 6306 6308",
    "2RS ZZ",
  ],
  [
    "Bossard",
    ["Vis {0} M{1}x{2} {3}", "VIS {3} {0} M{1} x {2}", "Vis M{1}X{2} {0} {3} ISO"],
    "CHC TH FHC",
    "2.5 4 6 8 10",
    "10 16 20 25",
    "inox zinguée",
  ],
  [
    "Leroy-Somer",
    ["Moteur asynchrone {0} kW {1} tr/min {2}", "Mot. async. {0}kW {1}tr/min {2}", "Moteur {2} {0}KW {1} rpm"],
    "0,75 1,5 2,2 5,5 7,5 15",
    "1500 3000",
    "B3 B5 B14",
  ],
  [
    "Schneider",
    ["Contacteur tripolaire LC1D{0}{1}", "Contacteur LC1-D{0}{1} Schneider", "LC1 D{0} {1} contacteur"],
    "09 12 18 25 32",
    "BD P7 B7",
  ],
  [
    "Schneider",
    ["Disjoncteur {0}P {1}A courbe {2}", "Disj. {1} A {0}P courbe {2}", "DISJONCTEUR COURBE {2} {0}P {1}A"],
    "1 2 3 4",
    "2 4 10 16 20",
    "B C D",
  ],
  [
    "Gates",
    ["Courroie trapézoïdale {0} {1}", "Courroie trap. {0}{1}", "Couroie {0}-{1} Gates"],
    "SPA SPB SPZ XPZ",
    "1000 1250 1320 1400 1600 2000",
  ],
  [
    "Trelleborg",
    ["Joint à lèvre {0}x{1}x{2} {3}", "Jt levre {0} x {1} x {2} {3}", "Joints à lèvres {3} {0}*{1}*{2}"],
    "25 30 35",
    "47 52 62",
    "7 10",
    "NBR Viton",
  ],
  [
    "IFM",
    ["Détecteur inductif M{0} {1} {2}", "Capteur inductif {1} {2} M{0}", "Detect. induct. M{0} {1}-{2}"],
    "8 12 18 30",
    "PNP NPN",
    "NO NF",
  ],
  [
    "Festo",
    ["Vérin pneumatique DSBC-{0}-{1}-PPVA", "Verin DSBC {0} {1} PPVA Festo", "Vérin pneum. DSBC-{0}-{1} PPVA"],
    "32 40 50 63 80",
    "25 50 80 100 200",
  ],
  [
    "Legris",
    ["Raccord {0} {1} G{2} Ø{3}", "Racc. {0} {1} G {2} diam {3}", "RACCORDS {1} {0} Ø {3} G{2}"],
    "coudé droit",
    "mâle femelle",
    "1/8 1/4 1/2",
    "6 8 10",
  ],
  [
    "Bürkert",
    ["Électrovanne {0} {1}V {2}", "Electro-vanne {0} {1} V {2}", "Electrovane {1}V{2} {0}"],
    "2/2 3/2 5/2",
    "24 48 230",
    "AC DC",
  ],
  [
    "Alfa Laval",
    ["Vanne {0} inox DN{1}", "Vanne inox {0} DN {1}", "VANNES {0} DN{1} INOX"],
    "papillon guillotine membrane",
    "25 32 40 50 65",
  ],
  [
    "Multivac",
    ["{0} de {1} {2}", "{0} {1} {2}", "{0} {2} {1} Multivac"],
    "Carter Support Guide Couteau Plaque",
    "soudure découpe formage convoyeur",
    "gauche droit",
  ],
  [
    "Siemens",
    ["Voyant lumineux {0} {1}V", "Voyant {0} {1} V", "Voyant lumin. {1}V {0}"],
    "rouge vert orange blanc",
    "24 230",
  ],
];

const combinations = ([first, ...rest]) =>
  first ? first.split(" ").flatMap((value) => combinations(rest).map((others) => [value, ...others])) : [[]];

/** A twin's id is that of its original, followed by " again". */
export function catalogue(seed) {
  const random = seededRandom(seed);
  const listings = [];
  for (const [maker, [usual, ...otherWays], ...places] of FAMILIES) {
    for (const values of combinations(places)) {
      const id = `P${1000 + listings.length}`;
      const reference = String(100_000 + Math.floor(random() * 900_000));
      const entered = (id, way, knowsMaker) => ({
        id,
        kind: "piece",
        name: way.replace(/\{(\d)\}/g, (_, place) => values[place]),
        reference: `ART-${listings.length}`,
        description: null,
        unit: null,
        supplies: knowsMaker ? [{ constructeurId: maker, constructeur: maker, reference, role: "maker" }] : [],
      });
      listings.push(entered(id, usual, random() < 0.5));
      const otherWay = otherWays[Math.floor(random() * otherWays.length)];
      if (random() < 0.1) listings.push(entered(`${id} again`, otherWay, random() < 0.2));
    }
  }
  return listings;
}
