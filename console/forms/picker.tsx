import { useCombobox } from "downshift";
import { useTool } from "../api/client";
import type { Brief, Page } from "../api/types";
import { Reference } from "../ui/layout";
import type { Field } from "./fields";

interface PickerProps {
  id: string;
  field: Field;
  value?: Brief | null;
  onChange(value: Brief | null): void;
}

/** Suggests records. What is typed and not picked is sent as it is, since the server also takes names and references. */
export function Picker({ id, field: { kinds = [], among, required }, value, onChange }: PickerProps) {
  const typed = value?.id === value?.name ? (value?.name ?? "") : "";
  const searches = typed.trim() !== "" && !among;
  const { data, isPlaceholderData } = useTool<Page<Brief>>(
    searches ? "search_inventory" : `list_${kinds[0]}s`,
    searches ? { query: typed, types: kinds, limit: 8 } : { name: typed, ...among, limit: 8 },
  );
  const items = data?.items ?? [];
  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items,
    inputId: id,
    labelId: `${id}-label`,
    inputValue: value?.path ?? value?.name ?? "",
    selectedItem: null,
    // Suggestions for the earlier text are about to move, and a click could land on another record.
    isItemDisabled: () => isPlaceholderData,
    // Downshift reports from an effect, by when the pointer leaving the list can have erased a click's choice.
    onSelectedItemChange({ type, selectedItem }) {
      if (selectedItem && type !== useCombobox.stateChangeTypes.ItemClick) onChange(selectedItem);
    },
  });
  const takeTyping = ({ currentTarget: { value: name } }: { currentTarget: HTMLInputElement }) =>
    onChange(name ? { id: name, name } : null);
  return (
    <div className="picker">
      <input {...getInputProps({ required, onChange: takeTyping })} />
      <ul {...getMenuProps()}>
        {isOpen &&
          items.map((item, index) => (
            <li
              key={item.id}
              className={index === highlightedIndex ? "current" : undefined}
              {...getItemProps({ item, index, onClick: () => onChange(item) })}
            >
              {item.path ?? item.name}
              <Reference>{item.reference}</Reference>
            </li>
          ))}
      </ul>
    </div>
  );
}
