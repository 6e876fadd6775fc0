import { ArrowUpDown, Globe } from "lucide-react";
import { useState } from "react";
import { SearchInput } from "@/ui/field";
import { Menu, MenuChoice } from "@/ui/menu";
import { Segmented } from "@/ui/tabs";
import { useDomains } from "../api";
import { orders, shelves } from "../views";
import { optionsOf } from "../tags";
import { useLinkText } from "../text";
import { BrokenFilter } from "./broken-filter";
import { Chosen, FolderFilter, MineFilter, TagFilter, ToolButton, type FilterProps } from "./filters";
import { useListText } from "./text";

export function Toolbar({ view, onChange }: FilterProps) {
  const t = useListText();
  const words = useLinkText();
  const domains = useDomains();
  // The address follows a moment later, which would break an input method's composition if it fed the box.
  const [typing, setTyping] = useState<string>();
  const { sort = "newest", status: shelf = "active", domain = "" } = view;
  return (
    <div className="flex flex-col gap-2.5">
      <div className="flex flex-wrap gap-2">
        <SearchInput
          label={t.search}
          value={typing ?? view.search ?? ""}
          onChange={(event) => {
            setTyping(event.target.value);
            onChange({ search: event.target.value || undefined });
          }}
          onBlur={() => setTyping(undefined)}
          className="grow basis-28 sm:max-w-72 sm:basis-40"
        />
        <FolderFilter view={view} onChange={onChange} />
        <TagFilter view={view} onChange={onChange} />
        <MineFilter view={view} onChange={onChange} />
        <BrokenFilter view={view} onChange={onChange} />
        {domains.length > 1 && (
          <Menu
            align="start"
            trigger={
              <ToolButton icon={Globe} on={domain !== ""}>
                {words.domain}
              </ToolButton>
            }
          >
            <MenuChoice
              value={domain}
              options={[{ value: "", label: t.allDomains }, ...optionsOf(domains)]}
              onChange={(host) => onChange({ domain: host || undefined })}
            />
          </Menu>
        )}
        <Menu
          align="start"
          trigger={
            <ToolButton icon={ArrowUpDown} aria-label={`${t.sort}: ${t.orders[sort]}`}>
              {t.orders[sort]}
            </ToolButton>
          }
        >
          <MenuChoice
            value={sort}
            options={orders.map((value) => ({ value, label: t.orders[value] }))}
            onChange={(next) => onChange({ sort: next })}
          />
        </Menu>
        <Segmented
          label={t.shelf}
          value={shelf}
          options={shelves.map((value) => ({ value, label: t.shelves[value] }))}
          onChange={(next) => onChange({ status: next === "active" ? undefined : next })}
          className="max-sm:w-full sm:ml-auto"
        />
      </div>
      <Chosen view={view} onChange={onChange} />
    </div>
  );
}
