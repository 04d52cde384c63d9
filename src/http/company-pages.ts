import type { Context } from "hono";
import { accepts } from "hono/accepts";
import { html } from "hono/html";
import { PAGE_HEADERS, page } from "./page-frame.js";

const STATUSES = { expired: 400, declined: 403, noGroup: 403, overage: 403, disabled: 403, failed: 503 } as const;

export type Problem = keyof typeof STATUSES;

const ENGLISH = {
  language: "en",
  title: "You are not signed in",
  back: "Back to the sign-in page",
  expired: "This sign-in took too long, was already used, or began in another browser. Start again.",
  declined: "Your company’s sign-in service refused, or you cancelled.",
  noGroup: "None of your groups gives access to Millwright. Ask an administrator.",
  overage:
    "You are in too many groups for your company’s sign-in service to list them. Tell an administrator: this is a “groups overage”.",
  disabled: "Your access is disabled. Ask an administrator.",
  failed:
    "Your company’s sign-in service did not answer as it should. Try again in a moment. If it goes on, an administrator will find the cause in the server’s log.",
};

const FRENCH: typeof ENGLISH = {
  language: "fr",
  title: "La connexion n’a pas abouti",
  back: "Revenir à la page de connexion",
  expired: "Cette connexion a pris trop de temps, a déjà servi ou a commencé dans un autre navigateur. Recommencez.",
  declined: "Le service de connexion de votre entreprise a refusé, ou vous avez annulé.",
  noGroup: "Aucun de vos groupes ne donne accès à Millwright. Adressez-vous à un administrateur.",
  overage:
    "Vous appartenez à trop de groupes pour que le service de connexion de votre entreprise les transmette. Signalez à un administrateur ce « groups overage ».",
  disabled: "Votre accès est désactivé. Adressez-vous à un administrateur.",
  failed:
    "Le service de connexion de votre entreprise n’a pas répondu comme prévu. Réessayez dans un instant. Si cela persiste, un administrateur en trouvera la cause dans le journal du serveur.",
};

/** In the browser's language. */
export function showProblem(context: Context, problem: Problem, backTo: string) {
  const language = accepts(context, {
    header: "Accept-Language",
    supports: [],
    default: "en",
    match: (asked) => asked.toSorted((a, b) => b.q - a.q).find(({ type }) => /^(en|fr)\b/i.test(type))?.type ?? "en",
  });
  const words = /^fr/i.test(language) ? FRENCH : ENGLISH;
  const content = html`<p role="alert">${words[problem]}</p><p><a href="${backTo}">${words.back}</a></p>`;
  return context.html(page(words, words.title, content), STATUSES[problem], PAGE_HEADERS);
}
