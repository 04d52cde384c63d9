// An invented catalogue. A part follows from its index alone, so a benchmark can ask for any part without storing them.

/** Numbers in [0, 1). Neighbouring seeds give unrelated ones. */
export function randomAt(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

export function diceOf(random) {
  const below = (limit) => Math.floor(random() * limit);
  /** By Zipf's law: the tenth is a tenth as frequent as the first, past a head that `offset` flattens. */
  const rank = (count, offset) => Math.floor(offset * (count / offset + 1) ** random() - offset);
  return {
    below,
    rank,
    chance: (share) => random() < share,
    anyOf: (list) => list[below(list.length)],
    oftenFirst: (list) => list[rank(list.length, 3)],
  };
}

const NOUNS =
  `Joint Roulement Courroie Capteur Filtre Bearing Gasket Contacteur Pignon Vérin Galet Clapet Ressort Raccord
  Fusible Relais Coupling Sprocket Nozzle Flange Bracket Bushing Washer Palier Chaîne Moteur Réducteur Pompe Vanne Flexible
  Disjoncteur Variateur Sonde Lame Bague Écrou Goupille Clavette Poulie Tendeur Membrane Bobine Distributeur Manomètre
  Pressostat Résistance Ventouse Racleur Rouleau Tambour Garniture Accouplement Cartouche Silencieux Amortisseur Butée
  Entretoise Charnière Encoder Gearbox Impeller Solenoid Thermostat Transformer Actuator Brush Clutch Cylinder Damper
  Heater Hinge Piston Regulator Shaft Spindle Switch Terminal Trap Wheel Wiper`.split(/\s+/);

const TRAITS =
  `inox étanche renforcé conique inductif hydraulique pneumatique sealed brass heavy flanged threaded torique
  plat double gauche droit alimentaire nitrile silicone viton bronze nylon acier galvanisé cranté lisse fendu coudé
  femelle mâle rapide réglable compact miniature optique magnétique thermique triphasé blindé upper lower inner outer
  front rear spare hardened coated tapered`.split(/\s+/);

const SYLLABLES = [..."bcdfglmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const ENDINGS = ["", "r", "n", "x", "l", "tec", "lon", "m"];
const RARE_WORDS = 50_000;

/** The name of a range, a model or a maker. No two ranks have the same. */
export function rareWord(rank) {
  const { length } = SYLLABLES;
  const number = (rank * 7919 + 104_729) % length ** 3;
  const stem = [0, 1, 2].map((place) => SYLLABLES[Math.floor(number / length ** place) % length]).join("");
  return stem[0].toUpperCase() + stem.slice(1) + ENDINGS[rank % ENDINGS.length];
}

const SIZES = [
  ({ anyOf, rank }) => `M${anyOf([4, 5, 6, 8, 10, 12, 16, 20])}x${10 + 5 * rank(40, 5)}`,
  ({ below, rank }) => `${10 + rank(140, 20)}x${20 + below(160)}x${4 + rank(30, 5)}`,
  ({ below }) => `${10 + below(390)}x${2 + below(60)}`,
  ({ oftenFirst }) => `DN${oftenFirst([50, 25, 40, 80, 100, 65, 32, 15, 150, 200])}`,
  ({ oftenFirst, rank }) => `${oftenFirst([24, 230, 400, 48, 12, 110])}V ${1 + rank(125, 5)}A`,
  ({ oftenFirst }) => `${oftenFirst(["1,5", "0,75", "2,2", "4", "5,5", "0,37", "7,5", "11", "15"])} kW`,
  ({ below }) => `${100 + 5 * below(900)} mm`,
];

const LETTERS = "ABCDEFGHJKLMNPRSTUVWXYZ";

/** As makers and stores write them. Each holds the seven digits of one part, which keeps it unique. */
const REFERENCES = [
  (digits) => `1${digits}`,
  (digits) => `ART-${digits}`,
  (digits, { anyOf }) => `${digits.slice(0, 4)}-${anyOf(["2RS", "ZZ", "2RSH", "C3"])}/${digits.slice(4)}`,
  (digits, { anyOf }) => `3R${anyOf(LETTERS)}${digits.slice(0, 4)}-${digits[4]}${anyOf(LETTERS)}B${digits.slice(5)}`,
  (digits, { oftenFirst }) =>
    `${oftenFirst(["DSBC", "ADN", "VUVG", "QSL", "DSNU"])}-${digits.slice(0, 3)}-${digits.slice(3)}-PPV`,
  (digits, { anyOf }) => `${anyOf(LETTERS)}${anyOf(LETTERS)}${digits.slice(0, 2)}.${digits.slice(2)}`,
];

const SUPPLIERS = 400;
export const SITES = Array.from({ length: 12 }, (_, rank) => `Usine ${rareWord(RARE_WORDS + SUPPLIERS + rank)}`);
export const MODEL_TYPES = NOUNS.slice(0, 20).map((noun) => `Gamme ${noun}`);

export const supplierAt = (rank) => `${rareWord(RARE_WORDS + rank)} SA`;

export function partAt(index) {
  const dice = diceOf(randomAt(index));
  const { anyOf, below, chance, oftenFirst, rank } = dice;
  const words = {
    noun: oftenFirst(NOUNS),
    trait: chance(0.6) ? oftenFirst(TRAITS) : undefined,
    range: chance(0.75) ? rareWord(rank(RARE_WORDS, 30)) : undefined,
    size: chance(0.7) ? anyOf(SIZES)(dice) : undefined,
  };
  return {
    ...words,
    name: Object.values(words).filter(Boolean).join(" "),
    reference: anyOf(REFERENCES)(String((index * 7_368_787) % 9_999_991).padStart(7, "0"), dice),
    price: `${rank(2000, 5)}.${10 + below(90)}`,
    supplier: supplierAt(rank(SUPPLIERS, 5)),
    site: anyOf(SITES),
    bin: `${anyOf(LETTERS)}-${1 + below(40)}-${1 + below(9)}`,
    stock: chance(0.1) ? 5 + below(400) / 8 : 5 + below(30),
    minimum: below(8),
    modelType: chance(0.02) ? anyOf(MODEL_TYPES) : undefined,
    pressure: chance(0.05) ? 1 + below(4000) : undefined,
  };
}

const MACHINE_KINDS = "Convoyeur Remplisseuse Étiqueteuse Palettiseur Compresseur Mélangeur Four Operculeuse".split(
  " ",
);

export const machineAt = (index) => ({
  name: `${MACHINE_KINDS[index % MACHINE_KINDS.length]} ${index + 1}`,
  site: SITES[index % SITES.length],
  assemblies: Array.from({ length: 5 }, (_, place) => `SE-${index + 1}-${place + 1}`),
});

export const FAULT_CODES = Array.from({ length: 60 }, (_, place) => `E-${100 + place}`);
