// The workshop's words in French and English. A general model knows few of them, and a name has no other translation.
import { groupBy } from "../../core/lists.js";
import { singular } from "./words.js";

/** Folded. Each entry is words for one thing, and a word may be in several. */
const MACHINES = `
  pompe pump, convoyeur transporteur transporteuse conveyor, compresseur compressor, ventilateur fan blower, chaudiere boiler, four oven
  furnace, presse press, doseuse doseur doser filler depositor, remplisseuse soutireuse filler, operculeuse scelleuse
  soudeuse sealer, etiqueteuse labeller labeler, encaisseuse packer, emballeuse enrubanneuse banderoleuse filmeuse wrapper,
  ensacheuse bagger, palettiseur palletiser palletizer, pasteurisateur pasteuriser pasteurizer, homogeneisateur homogeniser
  homogenizer, melangeur malaxeur petrin mixer blender, agitateur agitator stirrer, broyeur grinder crusher shredder,
  secheur sechoir dryer, refroidisseur chiller cooler, echangeur exchanger, cuve reservoir tank, ecremeuse separateur
  separator, boucheuse capsuleuse visseuse capper, laveuse washer, trieuse sorter, peseuse balance weigher checkweigher
  scale, detecteur detector, dateuse codeur coder, imprimante printer, fraiseuse mill, scie saw, perceuse drill, trancheuse
  slicer, thermoformeuse thermoformer, extrudeuse extruder, elevateur elevator, palan hoist, chariot forklift`;

const QUALIFIERS = `
  transfert transfer, quai dock, vide vacuum, nep cip, froid frigo refrigeration, metal metaux, eau water, vapeur steam,
  ligne line, inox inoxydable stainless, inductif inductive`;

const PARTS = `
  roulement bearing, palier bearing, courroie belt, bande tapis belt, chaine chain, pignon sprocket, poulie pulley, joint
  garniture seal gasket, sonde capteur probe sensor, detecteur capteur sensor, cellule photocell, resistance heater, moteur motor, reducteur
  motoreducteur gearbox, variateur inverter vfd, verin cylinder, vanne electrovanne soupape clapet valve, electrovanne solenoid, motoreducteur gearmotor, buse gicleur
  nozzle, filtre filter, crepine strainer, tuyau flexible hose pipe, raccord fitting, accouplement coupling, arbre shaft,
  tambour drum, rouleau galet roller, ressort spring, lame couteau blade knife, vis boulon screw bolt, ecrou nut, fusible
  fuse, disjoncteur breaker, contacteur contactor, relais relay, cable fil wire, frein brake, embrayage clutch, roue
  turbine impeller, membrane diaphragm, ventouse suction, huile oil, graisse grease, opercule couvercle lid, carter guard,
  ecran screen, automate plc, porte door, etiquette label`;

const SYMPTOMS = `
  fuite fuit fuir goutte coule suinte leak leaking leaky drip dripping, bruit bruyant noise noisy, grince siffle squeal
  squealing squeak whistling, claque cogne knock knocking rattle rattling, vibration vibre vibrating shake shaking, chauffe
  surchauffe echauffement overheat overheating hot, patine glisse patinage slip slipping, bloque coince bourrage blocage
  grippe jam jammed jamming stuck seized, bouche colmate obstrue blocked clogged, casse rompu rupture broken snapped, use
  usure worn wear, fissure cracked crack, dechire tear torn tearing, desserre loose, brule grille burnt burned, fumee fume
  smoke smoking, odeur smell, disjoncte declenche trip tripped tripping, demarre demarrage start starting, pression
  pressure, debit flow, niveau level, vitesse speed, lent slow, decentre deporte tracking misaligned, encrasse sale dirty,
  rouille corrosion rust, soudure scellage soude sealing, poids weight, irregulier erratic uneven`;

const entriesIn = (list: string) => list.split(",").map((entry) => entry.trim().split(/\s+/));
const entries = [MACHINES, QUALIFIERS, PARTS, SYMPTOMS].flatMap(entriesIn);
const entriesOf = groupBy(
  entries.flatMap((entry) => entry.map((word) => ({ key: singular(word), entry }))),
  ({ key }) => key,
);

const machineWords = new Set(entriesIn(MACHINES).flat().map(singular));
export const isKindOfMachine = (word: string) => machineWords.has(singular(word));

/** A folded word, then the others for the same thing. */
export const synonymsOf = (word: string): string[] => [
  ...new Set([word, ...(entriesOf.get(singular(word)) ?? []).flatMap(({ entry }) => entry)]),
];
