/**
 * Notes on many unrelated jobs, in both languages. A model finds any two texts on maintenance somewhat alike, and each
 * model by its own measure, so a text is near a question only if it is well nearer than those of its language are.
 */
export const USUAL_NOTES = {
  fr: [
    "Remplacement d'un tube d'éclairage dans le local.",
    "Reprise de peinture sur le bâti.",
    "Sauvegarde du programme de l'automate.",
    "Poignée de porte cassée, changée.",
    "Nettoyage général et rangement du poste.",
    "Ajout d'une prise de courant.",
    "Étalonnage de la balance, certificat classé.",
    "Soudure d'un support de goulotte.",
    "Changement de format et réglage des guides.",
    "Pile de l'écran remplacée, heure remise.",
    "Vérification des extincteurs.",
    "Roulette de chariot remplacée.",
  ],
  en: [
    "Fitted a new label on the cabinet.",
    "Updated the recipe for the new product.",
    "Replaced a cracked window in the guard.",
    "Moved the network cable to another port.",
    "Trained the night shift on start-up.",
    "Levelled the feet after the move.",
    "Printer ribbon changed.",
    "Quarterly walk-round, nothing to report.",
    "Cleared the drain under the floor grating.",
    "Ordered a spare key for the selector.",
    "Added a step and a handrail for access.",
    "Sharpened the knives.",
  ],
};
