import type { PlainField } from "../../sheets/fields.js";

/** Folded, in the singular, and without the small words. After "|" come those that give way to a clearer header. */
export const USUAL: Partial<Record<PlainField, string>> = {
  id: "id, identifiant",
  type: "type, kind, entity type",
  name: `name, nom, designation, libelle, intitule, denomination, raison sociale, item name, part name, product name,
    component name, nom piece, nom article, nom produit, nom composant
    | article, item, part, piece, component, composant, product, produit, label, title, titre, material, materiel`,
  reference: `reference, ref, part number, part no, part num, partnumber, pn, p n, ipn, sku, item code, part code,
    product code, code article, code piece, code produit, internal reference, reference interne, ref interne,
    numero piece, n piece, no piece, numero article, n article, stock code, stock number, stock no, asset tag,
    itemnum, material number, material no, component number
    | code, asset number, asset no, asset id, equipment id, equipment number`,
  description: "description, descriptif, desc | detail",
  prix: `prix, price, unit price, prix unitaire, pu, p u, unit cost, cout unitaire, cost per unit, price per unit,
    prix achat, purchase price, puht, unit rate | cost, cout, tarif, pmp, cump, pump, avg cost, average cost, rate`,
  unit: `unit, unite, uom, unit measure, unite mesure, part unit, unite stock, stock unit, issue unit, unite gestion,
    base unit, base unit measure, component unit`,
  quantity: "quantity, quantite, qty, qte, qt, qnty, quant, qtte | number, nombre, nb, nbre, count, pc, amount",
  stock: `stock, on hand, qoh, stock quantity, quantity stock, qty stock, stock qty, quantite stock, qte stock,
    quantity on hand, qty on hand, on hand quantity, stock level, current stock, stock actuel, stock physique, current balance,
    curbal | unrestricted, available, disponible, inventory`,
  minimum: `minimum, min, mini, minamount, min amount, min stock, stock min, stock mini, stock minimum, minimum stock,
    min qty, qty min, min quantity, minimum quantity, quantite minimale, quantite minimum, quantite mini, qte min,
    qte mini, reorder point, reorder level, point commande, seuil, stock alerte, stock securite, safety stock,
    seuil alerte, seuil reappro, seuil reapprovisionnement, min level | reorder`,
  bin: `bin, emplacement, casier, storage location, bin location, stock location, emplacement stock, lieu stockage,
    binnum, gisement
    | location, localisation, zone, shelf, etagere, rayon, area`,
  level: "level, niveau, niv, lvl, bom level, indent | depth",
  machine: `machine, equipement, equipment, asset, machine name, nom machine, equipment name, asset name,
    nom equipement, libelle equipement, designation equipement, libelle machine, designation machine`,
  site: "site, usine, plant, site name, nom site | etablissement, facility, atelier",
  modelType: "model type, type modele",
  constructeur: `constructeur, manufacturer, fabricant, maker, mfr, mfg, supplier, fournisseur, vendor, distributor,
    distributeur | marque, brand, make`,
  supplierReference: "mpn, spn, order code, code commande",
  maximum: `maximum, max, maxi, max stock, stock max, stock maxi, stock maximum, maximum stock, max qty, qty max,
    max quantity, maximum quantity, quantite maximale, quantite maximum, quantite maxi, qte max, qte maxi, max level`,
  onOrder: `on order, qty on order, quantity on order, on order qty, on order quantity, qte commande,
    quantite commande, en cours commande, encours commande, stock commande | commande`,
  leadTimeDays: `lead time, lead time day, delai, delai livraison, delai appro, delai approvisionnement,
    delai reappro, delivery time`,
  packSize: `pack size, pack qty, pack quantity, package quantity, qty per pack, conditionnement, colisage,
    qte conditionnement | cdt, packaging`,
  supplierPrix: "supplier price, supplier cost, vendor price, vendor cost, prix fournisseur, tarif fournisseur",
  status: "status, statut, etat, lifecycle, life cycle, lifecycle status, cycle vie, asset status, part status | state",
  replacedBy: "replaced by, superseded by, remplace par, remplacee par, successor, successeur | remplacant",
  substitutes: "substitute, substitut | equivalent, alternate",
  position: "position, repere, rep, repere topo, repere topologique, repere plan | pos, find number, find no",
  serialNumber: `serial number, serial no, serial, serial num, sn, numero serie, n serie, no serie, num serie`,
  parent: `parent, pere, parent item, parent part, parent part number, parent reference, parent ref, parent code,
    parent item code, parent name, parent id, parent assembly, next assembly, parent site, site parent, site pere,
    article parent, article pere, ensemble parent, ensemble pere, code parent, code pere, reference parent,
    ref parent, reference pere, ref pere, code article pere, equipement pere, equipement parent, parent asset`,
  address: "address, adresse | street, rue",
  city: "city, ville, town, commune",
  contact: "contact | responsable, manager",
  email: "email, e mail, mail, courriel, adresse mail, adresse email, adresse e mail, email address, e mail address",
  phone: "phone, telephone, tel, phone number, numero telephone",
  website: "website, web site, site web, site internet | web, url",
};

/** The machine of a parts list, and the reference in a list of machines. */
export const MACHINE_CODES = `code equipement, n equipement, no equipement, numero equipement, ref equipement,
  reference equipement, code machine, n machine, numero machine, machine code, machine number, machine no,
  equipment code, equipment id, equipment number, equipment no, asset code, asset id, asset number, asset no, assetnum`;

/** A site, or a place in one where the table has sites too. */
export const STOREROOMS = "magasin, code magasin, storeroom, store room, store, warehouse, entrepot, depot";

/** A model type, where the plant has or may make it. */
export const FAMILIES = `famille, famille article, famille piece, famille produit, famille equipement, categorie,
  groupe article, family, product family, part family, category, category name, part category, item category,
  item group`;

/** What a list of machines keeps as custom fields. */
export const MACHINE_DETAILS = `modele, model, model number, model no, mise service, date mise service, annee,
  annee fabrication, commissioned, commissioning date, in service date, install date, installation date,
  date installation, criticite, criticality`;
