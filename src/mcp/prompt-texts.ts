export type PromptLanguage = "en" | "fr";

export interface Prompt {
  name: string;
  title: string;
  description: string;
  /** It is offered to those who may run this tool. */
  needs: string;
  /** What a person may add, each with its label in the text. */
  details: { name: string; description: string; label: Record<PromptLanguage, string> }[];
  text: Record<PromptLanguage, string>;
}

const site = {
  name: "site",
  description: "The site or store. By default, the whole plant",
  label: { en: "Site", fr: "Site" },
};

export const PROMPTS: Prompt[] = [
  {
    name: "breakdown",
    title: "Breakdown / Panne",
    description: "Find the page, the last repairs and the part for a fault, then log the repair.",
    needs: "troubleshoot",
    details: [
      { name: "machine", description: "The machine, as people call it", label: { en: "Machine", fr: "Machine" } },
      { name: "symptom", description: "The fault code, or what is wrong", label: { en: "Symptom", fr: "Symptôme" } },
    ],
    text: {
      en: `A machine has broken down. If I have not said which, or what is wrong, ask me. Then call troubleshoot with my words; if it gives candidates, ask me which.
Tell me briefly, in English: any safety warning, what the manual says (with its page and link), what fixed it before, and the part with its stock and bin, or what can replace it. Say which values come from OCR. Where a section is empty, say so, and invent nothing.
When I tell you what I did, call log_intervention with the parts that I used and the downtime, and resolve the comments that it settles.`,
      fr: `Une machine est en panne. Si je n'ai pas dit laquelle, ou ce qui ne va pas, demande-le-moi. Appelle ensuite troubleshoot avec mes mots ; s'il donne des candidates, demande-moi laquelle.
Dis-moi brièvement, en français : les consignes de sécurité, ce que dit la notice (avec la page et le lien), ce qui a réparé les fois précédentes, et la pièce avec son stock et son emplacement, ou ce qui peut la remplacer. Signale les valeurs lues par OCR. Si une rubrique est vide, dis-le, et n'invente rien.
Quand je t'aurai dit ce que j'ai fait, appelle log_intervention avec les pièces utilisées et le temps d'arrêt, et clos les commentaires réglés.`,
    },
  },
  {
    name: "shift_handover",
    title: "Shift handover / Relève",
    description:
      "What the next shift must know: repairs, open comments, routines that are due, and stock that ran low.",
    needs: "list_interventions",
    details: [
      site,
      { name: "since", description: "When the shift began. By default 8h", label: { en: "Since", fr: "Depuis" } },
    ],
    text: {
      en: `Write the handover for the next shift, in English, on half a page. Keep to the site below, if there is one.
Call list_interventions with since (8h unless I say otherwise), list_comments for what is open, list_due with withinDays 2, and list_stock with toOrder.
Start with what is stopped or unsafe. Then give what was repaired, with its downtime; what is left to do; and the parts that are short. Use the totals that the tools give. Change nothing.`,
      fr: `Rédige la relève pour l'équipe suivante, en français, sur une demi-page. Limite-toi au site ci-dessous, s'il y en a un.
Appelle list_interventions avec since (8h sauf indication contraire), list_comments pour ce qui reste ouvert, list_due avec withinDays 2, et list_stock avec toOrder.
Commence par ce qui est à l'arrêt ou dangereux. Donne ensuite ce qui a été réparé, avec le temps d'arrêt ; ce qui reste à faire ; et les pièces qui manquent. Reprends les totaux des outils. Ne modifie rien.`,
    },
  },
  {
    name: "reorder",
    title: "Reorder / Réapprovisionnement",
    description: "What to order, by supplier, with a draft of each order.",
    needs: "list_stock",
    details: [
      site,
      { name: "supplier", description: "One supplier only", label: { en: "Supplier", fr: "Fournisseur" } },
    ],
    text: {
      en: `Prepare the orders for spare parts, in English. Keep to the site or supplier below, if there is one.
Call list_stock with toOrder and groupBy constructeur for the suppliers and their totals, then with constructeurId for each one's lines. Call list_due for the parts that coming routines lack.
Draft one message for each supplier, with its references, the quantities and the prices. Point out what has no supplier or no price. Send nothing. Only once I confirm an order, record it with onOrder in adjust_stock, added to what is already on order, as one apply_changes.`,
      fr: `Prépare les commandes de pièces, en français. Limite-toi au site ou au fournisseur ci-dessous, s'il y en a un.
Appelle list_stock avec toOrder et groupBy constructeur pour les fournisseurs et leurs totaux, puis avec constructeurId pour les lignes de chacun. Appelle list_due pour les pièces qui manqueront aux prochains entretiens.
Rédige un message par fournisseur, avec ses références, les quantités et les prix. Signale ce qui n'a pas de fournisseur ou pas de prix. N'envoie rien. Quand j'aurai confirmé une commande, enregistre-la par onOrder dans adjust_stock, en plus de ce qui est déjà commandé, en un seul apply_changes.`,
    },
  },
  {
    name: "stock_take",
    title: "Stock take / Inventaire",
    description: "Count a store bin by bin, and record the gaps.",
    needs: "list_stock",
    details: [
      site,
      {
        name: "bin",
        description: "The start of the bins to count, such as A-12",
        label: { en: "Bins", fr: "Emplacements" },
      },
    ],
    text: {
      en: `Guide me through a stock take, in English. If I have not said which site or bins, ask me.
Call list_stock with siteId and bin, which sorts by bin. Name a few parts at a time, without their expected quantities, and take my counts. Have me count again where the gap is large.
Then preview all the counts as adjust_stock steps with count, in one apply_changes with dryRun, and show me the gaps and their value. Apply it once I agree, and give me its changeId.`,
      fr: `Guide-moi pour un inventaire, en français. Si je n'ai pas dit quel site ni quels emplacements, demande-le-moi.
Appelle list_stock avec siteId et bin, qui trie par emplacement. Annonce quelques articles à la fois, sans leur quantité attendue, et note mes comptages. Fais-moi recompter quand l'écart est grand.
Simule ensuite tous les comptages, en étapes adjust_stock avec count, dans un seul apply_changes avec dryRun, et montre-moi les écarts et leur valeur. Applique-le après mon accord, et donne-moi son changeId.`,
    },
  },
];
