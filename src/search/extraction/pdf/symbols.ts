/** Stands for a character that the file does not name. */
export const UNKNOWN = "\ufffd";

const from = (first: number, characters: string) =>
  [...characters].map((character, index): [number, string] => [first + index, character]);

const SYMBOL = new Map([
  ...from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_�αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"),
  ...from(0xa0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…��↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑�����������⟩∫"),
]);

const ZAPF_DINGBATS = new Map([
  ...from(0x20, " ✁✂✃✄☎✆✇✈✉☛☞✌✍✎✏✐✑✒✓✔✕✖✗✘✙✚✛✜✝✞✟✠✡✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❐❑❒▲▼◆❖◗❘❙❚❛❜❝❞"),
  ...from(0xa1, "❡❢❣❤❥❦❧♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿➀➁➂➃➄➅➆➇➈➉➊➋➌➍➎➏➐➑➒➓➔→↔↕➘➙➚➛➜➝➞➟➠➡➢➣➤➥➦➧➨➩➪➫➬➭➮➯�➱➲➳➴➵➶➷➸➹➺➻➼➽➾"),
]);

const WINGDINGS = new Map([
  ...from(0x20, " ✏✂"),
  ...from(0x28, "☎✆✉✉"),
  ...from(0x36, "⌛⌨"),
  ...from(0x3f, "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄"),
  ...from(0x6c, "●❍■☐☐❑❒⬧⧫◆❖⬥☒"),
  ...from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
  ...from(0x9e, "·•▪○○○◉◎○▪☐▲✦★"),
  ...from(0xd7, "◀➢▲▼"),
  ...from(0xdf, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
  ...from(0xfb, "✗✓☒☑"),
]);

const WINGDINGS_2 = new Map([...from(0x4f, "✗✓☒☑☒☒"), ...from(0x97, "•●"), ...from(0xa2, "■☐")]);
const WEBDINGS = new Map([...from(0x33, "◀▶▲▼"), ...from(0x61, "✓"), ...from(0x63, "☐"), ...from(0x72, "✗")]);

/** For a font that stands in for Symbol or Wingdings: codes that are common in one and all but unused in the other. */
const USUAL_IN_ANY_FONT = new Map([...from(0xb7, "•"), ...from(0xa7, "▪☐"), ...from(0xfb, "✗✓☒☑")]);

/** LibreOffice draws both Symbol and Wingdings in OpenSymbol, and names each sign by its code in those fonts. */
const OPEN_SYMBOL = new Map([
  ...SYMBOL,
  ...from(0xd8, "➢"),
  ...from(0xe0, "→"),
  ...from(0xe8, "→"),
  ...USUAL_IN_ANY_FONT,
]);
const SQUARE_OR_GREEK = new Map([..."λνοπθρυϖ"].map((greek, index) => [greek, [..."●■☐☐❑❒◆❖"][index]]));

/** Where the two share a code, the bullet of Wingdings is wider than the Greek letter. `width` is in sizes of type. */
export const signByWidth = (sign: string, width: number, signs: Map<number, string>) =>
  (signs === OPEN_SYMBOL && width > 0.72 && SQUARE_OR_GREEK.get(sign)) || sign;

/** These fonts draw signs in the place of letters: an `m` set in Symbol is a µ. */
export function signsOf(fontName: string): Map<number, string> | undefined {
  const name = fontName.replace(/^[A-Z]{6}\+/, "").replace(/[ _-]/g, "");
  if (/^(?:Symbol(?:MT|Std|PS)?|StandardSym(?:L|bolsPS))(?:$|,|Regular|Bold|Italic|Identity)/i.test(name))
    return SYMBOL;
  if (/^(?:ITC)?(?:Zapf)?Dingbats|^D050000L/i.test(name)) return ZAPF_DINGBATS;
  if (/^Wingdings2/i.test(name)) return WINGDINGS_2;
  if (/^Wingdings3/i.test(name)) return new Map();
  if (/^Wingdings/i.test(name)) return WINGDINGS;
  if (/^(?:Open|Star)Symbol/i.test(name)) return OPEN_SYMBOL;
  if (/^Webdings/i.test(name)) return WEBDINGS;
}

/** `isNamed` is whether the file says which character it is: otherwise `code` is only its place in the font. */
export function characterOf(code: number, isNamed: boolean, signs?: Map<number, string>): string {
  if (code === 0x20) return " ";
  const isSignCode = code >= 0xf020 && code <= 0xf0ff;
  if (isSignCode) return (signs ?? USUAL_IN_ANY_FONT).get(code - 0xf000) ?? UNKNOWN;
  const isAlreadySign =
    (signs === SYMBOL || signs === OPEN_SYMBOL) && isNamed && "¬°±µ×÷®©·\u00a0".includes(String.fromCharCode(code));
  if (signs && code <= 0xff && !isAlreadySign) return signs.get(code) ?? UNKNOWN;
  if (code === 0x09 || code === 0x0a || code === 0x0d) return isNamed ? " " : UNKNOWN;
  const isPrivate = (code >= 0xe000 && code <= 0xf8ff) || code >= 0xf0000;
  if (isPrivate || code < 0x20 || (code >= 0x7f && code < 0xa0)) return UNKNOWN;
  const character = String.fromCodePoint(code);
  return code >= 0xfb00 && code <= 0xfb06 ? character.normalize("NFKC") : character;
}
