export const ACCESS = {
  "A deleted site": "Un site supprimé",
  "A grant follows its profile. Change its approval under Profiles.":
    "Une autorisation suit son profil. Son approbation se règle dans Profils.",
  "Add a custom connector with this address, then sign in.":
    "Ajoutez un connecteur personnalisé avec cette adresse, puis connectez-vous.",
  "Add this to ~/.codex/config.toml. Without a token, then run: codex mcp login millwright":
    "Ajoutez ceci à ~/.codex/config.toml. Sans jeton, lancez ensuite\u00a0: codex mcp login millwright",
  "Add this to ~/.cursor/mcp.json.": "Ajoutez ceci à ~/.cursor/mcp.json.",
  "Add this to the file that “MCP: Open User Configuration” opens.":
    "Ajoutez ceci au fichier qu’ouvre «\u00a0MCP: Open User Configuration\u00a0».",
  "Agents and applications can write again at once. Revoke first any that you do not trust.":
    "Les agents et les applications pourront aussitôt écrire de nouveau. Révoquez d’abord ceux dont vous doutez.",
  "Agents cannot write, and no proposal can be approved. People in the console can still write.":
    "Les agents ne peuvent pas écrire, et aucune proposition ne peut être approuvée. Les personnes peuvent toujours écrire depuis la console.",
  "All that it did since {0}, and that still stands.":
    "Tout ce qu’il a fait depuis le {0}, et qui n’est pas déjà annulé.",
  "Approval and limits hold for this person’s applications, and not for their console.":
    "L’approbation et les limites valent pour les applications de cette personne, pas pour sa console.",
  Calls: "Appels",
  "Calls over time": "Appels dans le temps",
  "Company account": "Compte d’entreprise",
  "Copy this now for {0}. It will not be shown again.": "Copiez ceci maintenant pour {0}. Il ne sera plus affiché.",
  "Create a token to get these lines with it filled in.": "Créez un jeton pour obtenir ces lignes déjà complétées.",
  Duration: "Durée",
  "Each person signs in with their own profile.": "Chacun se connecte avec son propre profil.",
  "Every call by a known caller.": "Chaque appel d’un appelant connu.",
  "Export as CSV": "Exporter en CSV",
  "For all its OAuth grants together. Leave empty for no limit.":
    "Pour l’ensemble de ses autorisations OAuth. Laissez vide pour ne pas limiter.",
  "Freeze now": "Geler maintenant",
  "Freeze the agents": "Geler les agents",
  "Frozen since {0}, by {1}": "Inventaire gelé depuis le {0}, par {1}",
  "Held for approval": "Retenu pour approbation",
  "I have copied it": "C’est copié",
  "In developer mode, add an MCP server with this address and OAuth.":
    "En mode développeur, ajoutez un serveur MCP avec cette adresse et OAuth.",
  "It can still write: to stop it, revoke it or freeze the agents first.":
    "Il peut encore écrire\u00a0: pour l’arrêter, révoquez-le ou gelez d’abord les agents.",
  "It stops working at its next call. This cannot be undone.":
    "Il cesse de fonctionner dès son prochain appel. C’est définitif.",
  "Leave empty to have one made up": "Laissez vide pour en générer un",
  "Leave empty to keep it": "Laissez vide pour le conserver",
  Never: "Jamais",
  "New profile": "Nouveau profil",
  "New token": "Nouveau jeton",
  "No agent or application can change the inventory until an administrator unfreezes it.":
    "Aucun agent ni aucune application ne pourra modifier l’inventaire tant qu’un administrateur n’aura pas levé le gel.",
  "No limit": "Sans limite",
  "No token yet.": "Aucun jeton pour l’instant.",
  "Nobody has signed in from an application yet.": "Personne ne s’est encore connecté depuis une application.",
  "OAuth grants": "Autorisations OAuth",
  "Or with a password:": "Ou avec un mot de passe\u00a0:",
  "Past this many records changed in an hour without approval, a write is risky too.":
    "Au-delà de ce nombre de fiches modifiées en une heure sans approbation, une écriture est aussi à risque.",
  "People, who sign in with a password or their company account.":
    "Les personnes, qui se connectent avec un mot de passe ou leur compte d’entreprise.",
  "Records an hour: {0}": "Fiches par heure\u00a0: {0}",
  Revoke: "Révoquer",
  "Run this in a terminal. Without a token, then type /mcp to sign in.":
    "Lancez ceci dans un terminal. Sans jeton, tapez ensuite /mcp pour vous connecter.",
  "Set-up": "Configuration",
  "Sign in": "Se connecter",
  "Stopped by the freeze": "Bloqué par le gel",
  "Such as tool:search_inventory or project:manuals. A star stands for all.":
    "Par exemple tool:search_inventory ou project:notices. L’étoile vaut pour tout.",
  "The password of {0} is changed.": "Le mot de passe de {0} est changé.",
  "They can still read, and people in the console can still write.":
    "Ils pourront toujours le lire, et les personnes pourront toujours écrire depuis la console.",
  "This assistant connects from the internet. The server needs a tunnel, and --public-url with its HTTPS address.":
    "Cet assistant se connecte depuis Internet. Il faut au serveur un tunnel, et --public-url avec son adresse HTTPS.",
  "This person’s groups at the company set their role, at each sign-in.":
    "Les groupes de cette personne dans l’entreprise fixent son rôle, à chaque connexion.",
  Tokens: "Jetons",
  "Undo its changes": "Annuler ses modifications",
  Unfreeze: "Lever le gel",
  "Unknown profile or wrong password.": "Profil inconnu ou mot de passe incorrect.",
  "Use your company account": "Compte d’entreprise",
  "What agents and applications use to reach the plant.":
    "Ce qui donne accès à l’usine aux agents et aux applications.",
  "Which writes wait for a person. Risky ones delete, merge, replace or undo another’s change.":
    "Les écritures qui attendent une personne. À risque\u00a0: supprimer, fusionner, remplacer, annuler le travail d’autrui.",
  "With no site, it writes anywhere. It always reads the whole plant.":
    "Sans site, l’écriture est permise partout. La lecture porte toujours sur toute l’usine.",
  "Writes only at": "N’écrit que sur",
  "Your plant’s equipment, and what was done to it.": "Les équipements de votre usine, et leur historique.",
  "Your session has ended. What you typed is kept.": "Votre session a pris fin. Votre saisie est conservée.",
};
