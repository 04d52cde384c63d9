// What a storekeeper knows of French and English part names. Every word is folded and singular.

const setOf = (words: string) => new Set(words.split(" "));

export const FILLERS = setOf("de du des la le les en et au aux pour par sur the of for and in to ref type");

/** Each spelling of a unit, with the first of its entry. */
export const UNITS = new Map(
  [
    "v volt",
    "a amp ampere",
    "w watt",
    "rpm tr",
    "l litre liter",
    "m metre meter",
    "inch pouce",
    "ft foot feet",
    "p pole",
    "dent teeth",
    ..."mm cm kw kva kv ma ah mah hz khz mhz ghz bar psi kg g ml cl nm ohm uf cv hp lb oz".split(" "),
  ].flatMap((entry) => entry.split(" ").map((spelling, _, [unit = spelling]) => [spelling, unit])),
);

/** Letters that name the size written after them: M8, DN40, Ø25. */
export const SIZE_PREFIXES = setOf("m d dn pn ip ø");

/** Words for one thing, which no rule of spelling relates. */
const SYNONYMS = [
  "roulement bearing",
  "bille ball",
  "courroie belt",
  "vis screw",
  "ecrou nut",
  "rondelle washer",
  "boulon bolt",
  "joint seal gasket",
  "capteur detecteur sensor",
  "verin cylinder",
  "vanne valve",
  "pompe pump",
  "moteur motor",
  "filtre filter",
  "pignon sprocket",
  "poulie pulley",
  "ressort spring",
  "accouplement coupling",
  "raccord fitting",
  "tuyau hose",
  "fusible fuse",
  "relai relay",
  "graisse grease",
  "huile oil",
  "arbre shaft",
  "ventilateur fan",
  "ø diam diametre diameter dia",
];

/** In each family, a part is one choice and not the others. A choice may have several names. */
const VARIANT_FAMILIES = [
  "rs rsh rsr|zz",
  "gauche left lh|droite droit right rh",
  "male|femelle female",
  "no|nf nc",
  "pnp|npn",
  "ac ca|dc cc",
  "avec with|sans without",
  "avant front|arriere rear",
  "haut superieur superieure upper|bas inferieur inferieure lower",
  "entree inlet|sortie outlet",
  "interieur interieure inner|exterieur exterieure outer",
  "simple single|double|triple",
  "monophase|triphase",
  "horizontal horizontale|vertical verticale",
  "inox stainless|zingue zinguee galva galvanise|laiton brass|alu aluminium|bronze|pvc",
  "epdm|nbr nitrile|fkm fpm viton|ptfe teflon|silicone",
  "noir noire black|blanc blanche white|rouge red|vert verte green|bleu bleue blue|jaune yellow|gris grise grey gray|orange|rose pink|argent silver|marron brown|violet purple",
].map((family) => family.split("|"));

/** Each word, with the one that stands for all of its synonyms. */
export const USUAL_WORDS = new Map(
  [...SYNONYMS, ...VARIANT_FAMILIES.flat()].flatMap((entry) =>
    entry.split(" ").map((word, _, [usual = word]) => [word, usual]),
  ),
);

export const FAMILY_OF_VARIANT = new Map(
  VARIANT_FAMILIES.flatMap((choices, family) =>
    choices.flatMap((choice) => choice.split(" ")).map((word) => [word, family]),
  ),
);

/** Legal forms, and what a branch adds to its group's name. */
export const COMPANY_SUFFIXES = setOf(
  "sa sas sasu sarl eurl snc gmbh ag kg co cie ltd limited inc llc corp corporation company plc bv nv spa srl ab oy " +
    "ets etablissements ste societe groupe group holding international france europe deutschland uk usa et and the",
);

/** Words that begin the names of unrelated firms. */
export const TRADES = setOf(
  "atelier ateliers transport transports garage industrie industries service services maintenance electricite " +
    "mecanique hydraulique comptoir general generale fournisseur fabricant supplier maker",
);
