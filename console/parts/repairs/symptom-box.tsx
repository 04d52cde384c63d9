import { Stethoscope } from "lucide-react";
import { useNavigate } from "react-router";
import { queryOf } from "../../api/client";
import type { Brief } from "../../api/types";
import { filterOn } from "../../forms/filters";
import { t } from "../../text/translate";

export const troubleshootAddress = (fault: unknown, machine?: Brief | null) =>
  `/troubleshoot?${queryOf({ fault, ...filterOn("machineId", machine) })}`;

export function SymptomBox({ machine, fault = "" }: { machine?: Brief | null; fault?: string }) {
  const navigate = useNavigate();
  return (
    <form
      className="asking"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(troubleshootAddress(new FormData(event.currentTarget).get("fault"), machine));
      }}
    >
      <label className="field">
        {t(machine ? "The symptom, or the fault code" : "The machine, and its symptom or fault code")}
        <input
          key={fault}
          name="fault"
          defaultValue={fault}
          maxLength={2000}
          autoComplete="off"
          enterKeyHint="search"
        />
      </label>
      <button type="submit">
        <Stethoscope /> {t("Look it up")}
      </button>
    </form>
  );
}
