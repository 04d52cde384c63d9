import { childOf, childrenOf, type Element, settingOf, switchOf } from "../office/xml.js";
import { fraction, inSequence, root, withScripts } from "../writing/formulas.js";

/** Word's equation (OMML), in one line. `textOfRun` reads a run as any other, with its symbols and strikes. */
export function equationText(equation: Element, textOfRun: (run: Element) => string): string {
  const inside = (element: Element | undefined): string => inSequence(element?.children.map(termOf) ?? []);

  function termOf(element: Element): string {
    const part = (name: string) => inside(childOf(element, `m:${name}`));
    const properties = childOf(element, `${element.name}Pr`);
    const sign = (name: string, usual: string) => settingOf(properties, `m:${name}`) ?? usual;
    const all = (parent = element) => childrenOf(parent, "m:e").map(inside);
    if (childOf(childOf(properties, "m:ctrlPr"), "w:del")) return inside(element);
    switch (element.name) {
      case "m:r":
      case "w:r":
        return textOfRun(element);
      case "w:del":
      case "w:moveFrom":
        return "";
      case "m:f":
        return sign("type", "bar") === "noBar" ? `${part("num")}; ${part("den")}` : fraction(part("num"), part("den"));
      case "m:rad":
        return root(part("e"), switchOf(properties, "m:degHide") ? "" : part("deg"));
      case "m:sSup":
      case "m:sSub":
      case "m:sSubSup":
        return withScripts(part("e"), part("sub"), part("sup"));
      case "m:sPre":
        return ` ${withScripts("", part("sub"), part("sup"))}${part("e")}`;
      case "m:limLow":
        return withScripts(part("e"), part("lim"), "");
      case "m:limUpp":
        return withScripts(part("e"), "", part("lim"));
      case "m:nary":
        return `${withScripts(sign("chr", "∫"), part("sub"), part("sup"))}(${part("e")})`;
      case "m:d":
        return sign("begChr", "(") + all().join(sign("sepChr", "|")) + sign("endChr", ")");
      case "m:func": {
        const argument = part("e");
        return ` ${part("fName")}${argument.startsWith("(") ? argument : `(${argument})`}`;
      }
      case "m:acc":
        return part("e") + sign("chr", "\u0302");
      case "m:bar":
        return `${part("e")}\u0305`;
      case "m:eqArr":
        return all().join("; ");
      case "m:m":
        return `[${childrenOf(element, "m:mr")
          .map((row) => all(row).join(", "))
          .join("; ")}]`;
      case "m:phant":
        return switchOf(properties, "m:show") === false ? "" : part("e");
      default:
        return element.name.endsWith("Pr") ? "" : inside(element);
    }
  }
  return inside(equation);
}
