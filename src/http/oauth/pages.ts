import { html } from "hono/html";
import type { KoaContextWithOIDC } from "oidc-provider";
import type { SignInMethods } from "../../access/company-settings.js";
import { type Markup, PAGE_HEADERS, page } from "../page-frame.js";

const ENGLISH = {
  language: "en",
  title: "Connect an application",
  asks: "asks to use Millwright in your name.",
  returns: "You will then be sent back to",
  thisComputer: "an application on this computer",
  caution: "The application chose its own name. Go on only if you started this yourself and know that address.",
  profile: "Profile",
  password: "Password",
  readOnly: "Read-only: it cannot change anything",
  allow: "Sign in and allow",
  allowByCompany: "Allow with your company account",
  passwordsOff: "Passwords are off here. Use your company account.",
  unreachable: "Your company’s sign-in service does not answer. Try again in a moment.",
  deny: "Refuse",
  wrong: "Unknown profile or wrong password.",
  disabled: "This profile is disabled. Ask an administrator.",
  tooMany: "Too many wrong passwords. Try again in a minute.",
  failed: "The connection did not go through",
  startAgain: "Go back to the application and connect it again.",
};

export type Words = typeof ENGLISH;

const FRENCH: Words = {
  language: "fr",
  title: "Connecter une application",
  asks: "demande à utiliser Millwright en votre nom.",
  returns: "Vous reviendrez ensuite vers",
  thisComputer: "une application de cet ordinateur",
  caution:
    "L’application a choisi elle-même son nom. Ne continuez que si la demande vient de vous et si vous connaissez cette adresse.",
  profile: "Profil",
  password: "Mot de passe",
  readOnly: "Lecture seule : elle ne pourra rien modifier",
  allow: "Se connecter et autoriser",
  allowByCompany: "Autoriser avec votre compte d’entreprise",
  passwordsOff: "Les mots de passe sont désactivés ici. Utilisez votre compte d’entreprise.",
  unreachable: "Le service de connexion de votre entreprise ne répond pas. Réessayez dans un instant.",
  deny: "Refuser",
  wrong: "Profil inconnu ou mot de passe incorrect.",
  disabled: "Ce profil est désactivé. Adressez-vous à un administrateur.",
  tooMany: "Trop de mots de passe incorrects. Réessayez dans une minute.",
  failed: "La connexion n’a pas abouti",
  startAgain: "Revenez à l’application et connectez-la de nouveau.",
};

export const problemPage = (words: Words, detail: string) =>
  page(words, words.failed, html`<p>${words.startAgain}</p><p lang="en"><small>${detail}</small></p>`);

export interface Asking {
  application: string;
  returnsTo: string;
  isLocal: boolean;
  profile: string;
  readOnly: boolean;
  problem?: keyof Words;
}

/** Enter presses a form's first button, so an unseen one sends the password when the company's stands above it. */
function choices(words: Words, { profile, readOnly }: Asking, { company, passwords }: SignInMethods) {
  const readOnlyBox = html`<label><input name="readOnly" type="checkbox" ${readOnly && "checked"}> ${words.readOnly}</label>`;
  const deny = html`<button name="deny" value="1" formnovalidate>${words.deny}</button>`;
  const byCompany = html`<button class="primary" name="company" value="1" formnovalidate>${words.allowByCompany}</button>`;
  if (!passwords) return html`${readOnlyBox}${byCompany}${deny}`;
  const fields = html`<label>${words.profile}<input name="profile" value="${profile}" autocomplete="username" autocapitalize="none" required ${!company && "autofocus"}></label>
<label>${words.password}<input name="password" type="password" autocomplete="current-password" required></label>`;
  if (!company) return html`${fields}${readOnlyBox}<button class="primary">${words.allow}</button>${deny}`;
  return html`<button class="unseen" tabindex="-1" aria-hidden="true"></button>${readOnlyBox}${byCompany}<hr>${fields}<button>${words.allow}</button>${deny}`;
}

export const signInPage = (words: Words, asking: Asking, methods: SignInMethods) =>
  page(
    words,
    words.title,
    html`<p><strong>${asking.application}</strong> ${words.asks}
${words.returns} <strong>${asking.returnsTo}</strong>${asking.isLocal && `, ${words.thisComputer}`}.</p>
<p><small>${words.caution}</small></p>
${asking.problem && html`<p role="alert">${words[asking.problem]}</p>`}
<form method="post">${choices(words, asking, methods)}</form>`,
  );

export type PageContext = Pick<KoaContextWithOIDC, "acceptsLanguages" | "set" | "type" | "body">;

/** In the browser's language. */
export function showPage(context: PageContext, render: (words: Words) => Markup): void {
  context.set(PAGE_HEADERS);
  context.type = "html";
  context.body = String(render(context.acceptsLanguages("en", "fr") === "fr" ? FRENCH : ENGLISH));
}
