// Writes the demo's PDF manual. Usage: node scripts/demo-manual.js
import { writeFileSync } from "node:fs";
import { PDFDocument, PDFHexString, PDFName, StandardFonts } from "pdf-lib";

const PAGES = [
  {
    title: "Operculeuse OP 400 : notice d'entretien",
    lines: [
      "Notice inventée pour la démonstration. Ne l'utilisez pas sur une vraie machine.",
      "Avant toute intervention, consignez la machine et purgez l'air comprimé.",
      "La plaque de scellage reste brûlante trente minutes après l'arrêt.",
    ],
  },
  {
    title: "Réglages",
    lines: ["Les valeurs dépendent du film. Laissez chauffer dix minutes avant de régler."],
    widths: [130, 130, 110, 110],
    rows: [
      ["Film", "Température (°C)", "Temps (s)", "Pression (bar)"],
      ["PET 45 µm", "165", "0,8", "4,5"],
      ["Aluminium 30 µm", "190", "1,1", "5"],
    ],
  },
  {
    title: "Codes de défaut",
    lines: ["Acquittez le défaut seulement après en avoir supprimé la cause."],
    widths: [60, 200, 235],
    rows: [
      ["Code", "Cause", "Remède"],
      ["E-104", "Rupture ou fin de film", "Remettre une bobine, nettoyer la cellule"],
      ["E-216", "Chauffe trop lente", "Mesurer la résistance, la changer si coupée"],
      ["E-217", "Mesure de température interrompue", "Contrôler le câble, changer la sonde PT100"],
      ["E-305", "Pression d'air insuffisante", "Chercher une fuite, régler le détendeur"],
    ],
  },
  {
    title: "Entretien périodique",
    lines: [
      "Chaque semaine, brossez la plaque tiède à la brosse en laiton.",
      "Tous les 90 jours, remplacez le joint silicone du contre-outil.",
      "Serrez les vis de la plaque à 12 N·m, à froid.",
    ],
  },
];

const pdf = await PDFDocument.create({ updateMetadata: false });
const [plain, bold] = await Promise.all(
  [StandardFonts.Helvetica, StandardFonts.HelveticaBold].map((font) => pdf.embedFont(font)),
);
const bookmarks = PAGES.map(({ title, lines, widths = [], rows = [] }) => {
  const page = pdf.addPage();
  page.drawText(title, { x: 50, y: 770, size: 16, font: bold });
  for (const [index, line] of lines.entries())
    page.drawText(line, { x: 50, y: 730 - 26 * index, size: 11, font: plain });
  for (const [row, cells] of rows.entries()) {
    let x = 50;
    for (const [column, cell] of cells.entries()) {
      const y = 670 - 22 * row;
      page.drawRectangle({
        x,
        y,
        width: widths[column],
        height: 22,
        borderWidth: 0.5,
        opacity: 0,
        borderColor: { type: "Grayscale", gray: 0 },
      });
      page.drawText(cell, { x: x + 5, y: y + 7, size: 10, font: row === 0 ? bold : plain });
      x += widths[column];
    }
  }
  return pdf.context.obj({ Title: PDFHexString.fromText(title), Dest: [page.ref, "Fit"] });
});
const refs = bookmarks.map((bookmark) => pdf.context.register(bookmark));
for (const [index, ref] of refs.slice(1).entries()) bookmarks[index].set(PDFName.of("Next"), ref);
pdf.catalog.set(PDFName.of("Outlines"), pdf.context.register(pdf.context.obj({ First: refs[0], Last: refs.at(-1) })));
writeFileSync(new URL("../demo/notice-op400.pdf", import.meta.url), await pdf.save());
