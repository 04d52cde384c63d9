export const ERRORS = {
  "“{0}” has been merged into “{1}”, which saving would change.":
    "«\u00a0{0}\u00a0» a été fusionné avec «\u00a0{1}\u00a0», que l’enregistrement modifierait.",
  "“{0}” no longer has a unit. Check your numbers.": "«\u00a0{0}\u00a0» n’a plus d’unité. Vérifiez vos nombres.",
  "The unit of “{0}” is now “{1}”, and your numbers would be saved in it.":
    "L’unité de «\u00a0{0}\u00a0» est maintenant «\u00a0{1}\u00a0», et vos nombres seraient enregistrés dans celle-ci.",
  "Your earlier attempt was saved, and has since been undone.":
    "Votre tentative précédente a été enregistrée, puis annulée.",
  "It would no longer do what the preview showed. Preview it again.":
    "Le résultat ne serait plus celui de l’aperçu. Prévisualisez à nouveau.",
  "The form that you closed could not be saved. {0}":
    "Le formulaire que vous avez fermé n’a pas pu être enregistré. {0}",
  "“{0}” already has it.": "Déjà pris par «\u00a0{0}\u00a0».",
  "“{0}” is not a scope.": "«\u00a0{0}\u00a0» n’est pas une portée.",
  "“{0}” is there twice.": "«\u00a0{0}\u00a0» figure deux fois.",
  "“{0}” keeps “{1}”, though its model type has no place for it.":
    "«\u00a0{0}\u00a0» garde «\u00a0{1}\u00a0», bien que son type de modèle ne le prévoie pas ainsi.",
  "{0} has only {1} of {2}.": "{2}\u00a0: il n’en reste que {1} à {0}.",
  "and {0} more": "et {0} de plus",
  "Check this date.": "Vérifiez cette date.",
  "Choose another record than this one.": "Choisissez une autre fiche que celle-ci.",
  "Choose another site than the one that it leaves.": "Choisissez un autre site que celui de départ.",
  "Choose the site whose stock is meant.": "Choisissez le site dont le stock est concerné.",
  "Fill this in.": "À renseigner.",
  "Give an interval in days, on the meter, or both.": "Indiquez un intervalle en jours, au compteur, ou les deux.",
  "It can have {0} characters at most.": "{0} caractères au plus.",
  "It can have {0} decimal places at most.": "{0} décimales au plus.",
  "It cannot be in the future.": "La date ne peut pas être dans le futur.",
  "It cannot start or end with a space.": "Pas d’espace au début ni à la fin.",
  "It has already been undone.": "Cette modification a déjà été annulée.",
  "It has been deleted, or merged into another.": "Cet élément a été supprimé, ou fusionné avec un autre.",
  "It has repairs, stock or other records of its own.": "Des interventions, du stock ou d’autres données en dépendent.",
  "It is still used by {0}.": "Cette fiche sert encore à\u00a0: {0}.",
  "It must be at least {0}.": "Il faut au moins {0}.",
  "It must be at most {0}.": "Il faut au plus {0}.",
  "It must be over {0}.": "Il faut plus de {0}.",
  "It must be under {0}.": "Il faut moins de {0}.",
  "It needs {0} characters at least.": "{0} caractères au moins.",
  "It no longer fits the data, so it must be mended by hand.":
    "Les données ne le permettent plus\u00a0: il faut corriger à la main.",
  "It was counted later, and that count stands: there are {0}.":
    "Ce stock a été compté depuis, et ce comptage fait foi\u00a0: il y en a {0}.",
  "Items that no longer follow the model type “{0}”: {1}. Apply its structure again.":
    "Articles qui ne suivent plus le type de modèle «\u00a0{0}\u00a0»\u00a0: {1}. Appliquez à nouveau sa structure.",
  "Its routines still count from the old meter. Give each the reading at which it was last done.":
    "Ses entretiens comptent encore depuis l’ancien compteur. Indiquez pour chacun le relevé de sa dernière réalisation.",
  "Later changes stand in the way.": "Des modifications ultérieures y font obstacle.",
  "Leave these out, to count them again": "Les écarter, pour les recompter",
  Loading: "Chargement",
  "Merge of “{0}”. {1}": "Fusion de «\u00a0{0}\u00a0». {1}",
  "No answer came, so this may or may not be saved. Send it again: it will not be done twice.":
    "Aucune réponse\u00a0: on ne sait pas si c’est enregistré. Renvoyez\u00a0: ce ne sera pas fait deux fois.",
  "No meter reading was given, so the routine counts from the last one known.":
    "Sans relevé de compteur, l’entretien compte à partir du dernier relevé connu.",
  "No site is named any longer, so this person may write at every site.":
    "Plus aucun site n’est indiqué\u00a0: cette personne peut écrire sur tous les sites.",
  "No stock moved for {0}: the part or its store has been deleted.":
    "Aucun mouvement de stock pour {0}\u00a0: la pièce ou son magasin n’existe plus.",
  "No tool here is named {0}.": "Aucun outil ne s’appelle {0}.",
  "No tool here is named {0}. The nearest: {1}.": "Aucun outil ne s’appelle {0}. Noms proches\u00a0: {1}.",
  "None of the routine’s parts was taken from stock: {0}.":
    "Aucune pièce de l’entretien n’a été sortie du stock\u00a0: {0}.",
  "Nothing is called “{0}”. Pick one of the suggestions.":
    "Rien ne s’appelle «\u00a0{0}\u00a0». Choisissez parmi les suggestions.",
  "Only records of the same kind can be merged.": "Seules des fiches de même nature peuvent être fusionnées.",
  "Places nest {0} deep at most.": "Les lieux s’emboîtent sur {0} niveaux au plus.",
  "Reload the page": "Recharger la page",
  "Save mine anyway": "Enregistrer quand même",
  "Save this one as well": "Enregistrer aussi celle-ci",
  "Say what to change.": "Indiquez ce qui doit changer.",
  "Say which items to change.": "Indiquez les articles à modifier.",
  "Several records match “{0}”. Pick one of the suggestions.":
    "Plusieurs fiches répondent à «\u00a0{0}\u00a0». Choisissez parmi les suggestions.",
  "Someone changed this while you were working on it.": "Quelqu’un a modifié ceci pendant votre saisie.",
  "Something here needs correcting.": "Un élément est à corriger.",
  "Something went wrong.": "Une erreur est survenue.",
  "Technical details": "Détails techniques, en anglais",
  "That does not fit “{0}”.": "Cela ne convient pas à «\u00a0{0}\u00a0».",
  "That model type is for another kind of item.": "Ce type de modèle concerne une autre nature d’article.",
  "That would make a loop: {0}.": "Cela ferait une boucle\u00a0: {0}.",
  "The cost leaves out what has no price: {0}.": "Le coût ne compte pas ce qui n’a pas de prix\u00a0: {0}.",
  "The count of “{0}” is not a quantity.": "Le comptage de «\u00a0{0}\u00a0» n’est pas une quantité.",
  "The file is larger than {0} MB.": "Le fichier dépasse {0} Mo.",
  "The maximum would be under the minimum.": "Le maximum serait sous le minimum.",
  "The meter read {0} on {1}, and cannot run backwards. If it was replaced, first empty the machine’s meter.":
    "Le compteur indiquait {0} le {1}, et ne peut pas reculer. S’il a été remplacé, videz d’abord le compteur de la machine.",
  "The period ends before it starts.": "La période finit avant de commencer.",
  "The server cannot be reached.": "Le serveur est injoignable.",
  "The server is busy or unavailable. Try again in a moment.":
    "Le serveur est occupé ou indisponible. Réessayez dans un instant.",
  "The stock would fall below zero.": "Le stock deviendrait négatif.",
  "The two passwords differ.": "Les deux mots de passe diffèrent.",
  "There are now {0}, but it may have been counted since. Count it again.":
    "Il y en a maintenant {0}, mais un comptage a pu avoir lieu depuis. Recomptez.",
  "There can be {0} at most.": "Il peut y en avoir {0} au plus.",
  "There is more at {0}.": "Il y en a ailleurs\u00a0: {0}.",
  "There was not that much at that date. Check the date, or enter the receipt before it.":
    "Il n’y en avait pas autant à cette date. Vérifiez la date, ou saisissez la réception qui la précède.",
  "They have different units. Give both the same unit first, and convert the stock and price of the one that changes.":
    "Leurs unités diffèrent. Donnez-leur d’abord la même, et convertissez le stock et le prix de celle qui change.",
  "This conflicts with other data.": "D’autres données s’y opposent.",
  "This is outside the sites where you may write.": "Ceci est hors des sites où vous pouvez écrire.",
  "This is the last administrator. Make another one first.":
    "C’est le dernier administrateur. Nommez-en d’abord un autre.",
  "This machine has no meter reading yet. The routine will count from the first.":
    "Cette machine n’a pas encore de relevé de compteur. L’entretien comptera à partir du premier.",
  "This machine is retired.": "Cette machine est hors service.",
  "This may be a duplicate of “{0}”.": "C’est peut-être un doublon de «\u00a0{0}\u00a0».",
  "This number can be read in two ways. Type it with no thousands separator, and with a point for decimals.":
    "Ce nombre peut se lire de deux façons. Saisissez-le sans séparateur de milliers, avec un point pour les décimales.",
  "This page cannot be shown": "Cette page ne peut pas s’afficher",
  "This page could not be shown.": "Cette page n’a pas pu s’afficher.",
  "This date is not complete. Fill in all its parts, or empty it.":
    "Cette date est incomplète. Remplissez-la en entier, ou videz-la.",
  "This profile is disabled. Ask an administrator.": "Ce profil est désactivé. Adressez-vous à un administrateur.",
  "This stock was first recorded after that date, and is now {0}. If that first figure already allowed for this, count it.":
    "Ce stock a été ouvert après cette date, et vaut maintenant {0}. Si le stock initial en tenait déjà compte, recomptez-le.",
  "This stock was first recorded on {0}. Give a later date.":
    "Ce stock a été ouvert le {0}. Indiquez une date ultérieure.",
  "This value cannot be used here.": "Cette valeur ne convient pas ici.",
  "This was not found.": "Élément introuvable.",
  "Too many attempts. Try again in a minute.": "Trop de tentatives. Réessayez dans une minute.",
  "Type a number, such as {0}.": "Saisissez un nombre, par exemple {0}.",
  "Type a whole number.": "Saisissez un nombre entier.",
  "What is left of “{0}” in stock is written off.": "Ce qu’il reste de «\u00a0{0}\u00a0» en stock passe en perte.",
  "What is on order was set again later, and that stands.":
    "La quantité en commande a été saisie à nouveau depuis, et reste telle quelle.",
  "What moved later that day applies on top of the count: there are now {0}.":
    "Les mouvements du reste de la journée s’ajoutent au comptage\u00a0: il y en a maintenant {0}.",
  "What this person’s applications did is not undone: {0}. Undo each under “Tokens and grants”.":
    "Ce qu’ont fait les applications de cette personne n’est pas annulé\u00a0: {0}. Annulez-le pour chacune dans «\u00a0Jetons et autorisations\u00a0».",
  "Where no model type defines “{0}”, it is free text.":
    "Là où aucun type de modèle ne définit «\u00a0{0}\u00a0», c’est un texte libre.",
  "You do not have the right to do this.": "Vous n’avez pas les droits nécessaires.",
  "Your earlier attempt was saved after all. Anything that you have changed since is not.":
    "Votre envoi précédent a bien été enregistré. Ce que vous avez changé depuis ne l’est pas.",
  "Your session had ended, so this was not done. Try again.":
    "Votre session avait pris fin : rien n’a été fait. Réessayez.",
  "Yours is not saved yet. Where you both changed the same thing, saving replaces theirs.":
    "Votre saisie n’est pas encore enregistrée. Là où vous avez modifié la même chose, enregistrer remplace sa valeur.",
};
