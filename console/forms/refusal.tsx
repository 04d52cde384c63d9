import { causeIn } from "../api/client";
import { isUnanswered } from "../api/writer";
import { Lines } from "../parts/diff";
import { inWords, shiftInWords } from "../text/causes";
import { moment } from "../text/format";
import { type Phrase, t } from "../text/translate";
import { Notes, Rows } from "../ui/layout";
import { More, Notice, Problem } from "../ui/states";
import { DeliberateButton } from "./buttons";
import { type Field, placeOf, textOf } from "./fields";
import type { Clash, Saving } from "./saving";

const TheirWork = ({ edits, total }: Clash) => (
  <>
    <Rows className="records" of={edits}>
      {({ entityName, actor, at, diff }) => (
        <>
          <Notes of={[entityName, actor, at && moment(at)]} />
          <Lines action="update" diff={diff} />
        </>
      )}
    </Rows>
    <More shown={edits.length} total={total} />
  </>
);

interface RefusalProps {
  saving: Saving;
  fields?: Field[];
  /** Sends the form again, over what stopped it. */
  insist(): void;
  verb?: Phrase;
}

/** Why a form was not saved, and the way on where that is the person's to choose. */
export function Refusal({ saving: { error, clash, question }, fields = [], insist, verb }: RefusalProps) {
  const reused = causeIn(error, "KEY_REUSED");
  const isPlain = error && !reused && !causeIn(error, "CHANGED_SINCE");
  const isInDoubt = reused !== undefined || (error !== undefined && isUnanswered(error));
  return (
    <>
      {clash && (
        <Notice key={clash.lastChange} tone="warn" isNews={question === "CHANGED_SINCE"}>
          <strong>{inWords(clash)}</strong>
          {clash.shifts?.map(shiftInWords).map((sentence) => (
            <p key={sentence}>
              <b>{sentence}</b>
            </p>
          ))}
          <TheirWork {...clash} />
          {!isInDoubt && (
            <p>{t("Yours is not saved yet. Where you both changed the same thing, saving replaces theirs.")}</p>
          )}
          {question === "CHANGED_SINCE" && (
            <DeliberateButton onClick={insist}>{t(verb ?? "Save mine anyway")}</DeliberateButton>
          )}
        </Notice>
      )}
      {reused && (
        <Notice tone="warn" isNews>
          <strong>{inWords(reused)}</strong>
          {question && <DeliberateButton onClick={insist}>{t(verb ?? "Save this one as well")}</DeliberateButton>}
        </Notice>
      )}
      {isPlain && (
        <Problem
          error={error}
          fieldOf={(cause) => {
            const place = placeOf(fields, cause);
            return place && textOf(place.field);
          }}
        />
      )}
    </>
  );
}
