import { useCombobox } from "downshift";
import { useState } from "react";
import { useTool } from "../api/reads";
import { useSession } from "../api/session";
import type { Brief, Page } from "../api/types";
import { isSameName } from "../text/format";
import { placeName, Reference } from "../ui/layout";
import type { ControlProps } from "./controls";
import type { Field } from "./fields";

const SUGGESTED = 8;

type Suggestion = Brief & { site?: Brief | null };

/** A text that was typed, and not picked, stands as its own id. */
export const isOnlyTyped = (value: Brief | null | undefined) => Boolean(value) && value?.id === value?.name;

function useSuggestions({ kinds = [], among, fittedTo }: Field, typed: string, enabled: boolean) {
  const { can } = useSession();
  const searches = typed !== "" && !among && can("search_inventory");
  const options = { enabled, keepsLast: true };
  const any = useTool<Page<Suggestion>>(
    searches ? "search_inventory" : `list_${kinds[0]}s`,
    searches ? { query: typed, types: kinds, limit: SUGGESTED } : { name: typed, ...among, limit: SUGGESTED },
    options,
  );
  const fitted = useTool<Page<Suggestion>>(
    "get_bom",
    { itemId: fittedTo, query: typed, limit: SUGGESTED },
    { ...options, enabled: enabled && Boolean(fittedTo) && can("get_bom") },
  );
  const own = (fittedTo && fitted.data?.items) || [];
  const others = (any.data?.items ?? []).filter(({ id }) => !own.some((each) => each.id === id));
  const isStale = any.isFetching || fitted.isFetching;
  return { items: typed || own.length === 0 ? [...own, ...others] : own, isStale };
}

/** Suggests records. What is typed and not picked is sent as it is, since the server also takes names and references. */
export function Picker({ field, value, onChange, described }: ControlProps<Brief | null>) {
  const typed = isOnlyTyped(value) ? (value?.name.trim() ?? "") : "";
  const [wasFocused, setFocused] = useState(false);
  const { items, isStale } = useSuggestions(field, typed, wasFocused);
  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items,
    inputId: described.id,
    labelId: `${described.id}-label`,
    inputValue: value ? placeName(value) : "",
    selectedItem: null,
    // Suggestions for the earlier text are about to move, and a click could land on another record.
    isItemDisabled: () => isStale,
    // Downshift reports from an effect, by when the pointer leaving the list can have erased a click's choice.
    onSelectedItemChange({ type, selectedItem }) {
      if (selectedItem && type !== useCombobox.stateChangeTypes.ItemClick) onChange(selectedItem);
    },
  });
  const takeTyping = ({ currentTarget: { value: name } }: { currentTarget: HTMLInputElement }) =>
    onChange(name.trim() ? { id: name, name } : null);

  function takeWholeName() {
    const [only, other] = items.filter((item) =>
      [placeName(item), item.reference].some((text) => isSameName(text, typed)),
    );
    if (typed && only && !other && !isStale) onChange(only);
  }

  return (
    <div className="picker">
      <input
        {...getInputProps({
          ...described,
          onChange: takeTyping,
          onFocus: () => setFocused(true),
          onBlur: takeWholeName,
        })}
      />
      <ul {...getMenuProps()}>
        {isOpen &&
          items.map((item, index) => (
            <li
              key={item.id}
              className={index === highlightedIndex ? "current" : undefined}
              {...getItemProps({ item, index, onClick: () => onChange(item) })}
            >
              {placeName(item)}
              <Reference>{item.reference}</Reference>
              {item.site && <small>{placeName(item.site)}</small>}
            </li>
          ))}
      </ul>
    </div>
  );
}
