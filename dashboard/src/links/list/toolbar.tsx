import { Link } from "@tanstack/react-router";
import { ArrowUpDown, Globe, Tag } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/button";
import { Combobox, toggled } from "@/ui/combobox";
import { SearchInput } from "@/ui/field";
import { Menu, MenuChoice } from "@/ui/menu";
import { Segmented } from "@/ui/tabs";
import { useDomains, useTags } from "../api";
import { orders, shelves, type ListView } from "../views";
import { optionsOf, RemovableTag } from "../tags";
import { useLinkText } from "../text";
import { useListText } from "./text";
import { WhoClicked } from "./who-clicked";

export function Toolbar({ view, onChange }: { view: ListView; onChange: (change: ListView) => void }) {
  const t = useListText();
  const words = useLinkText();
  const tags = useTags();
  const domains = useDomains();
  // The address follows a moment later, which would break an input method's composition if it fed the box.
  const [typing, setTyping] = useState<string>();
  const { tag = [], sort = "newest", status: shelf = "active", domain = "" } = view;
  const toggleTag = (name: string) => onChange({ tag: toggled(tag, name) });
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
          className="grow basis-full sm:max-w-72 sm:basis-40"
        />
        <Combobox
          multiple
          label={words.tags}
          options={optionsOf(tags)}
          selected={tag}
          onPick={toggleTag}
          trigger={
            <Button icon={Tag} className="max-sm:grow">
              {words.tags}
            </Button>
          }
        />
        {domains.length > 1 && (
          <Menu
            align="start"
            trigger={
              <Button icon={Globe} className="max-w-56 max-sm:grow">
                <span className="truncate">{domain || words.domain}</span>
              </Button>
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
            <Button icon={ArrowUpDown} aria-label={`${t.sort}: ${t.orders[sort]}`} className="max-sm:grow">
              {t.orders[sort]}
            </Button>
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
      {tag.length > 0 && (
        <div className="flex flex-wrap items-center gap-2">
          {tag.map((name) => (
            <RemovableTag key={name} tag={name} onRemove={() => toggleTag(name)} />
          ))}
          {tag.length === 1 && (
            <Link to="/analytics" search={{ tag }} className="link ml-1 text-[13px]">
              {t.tagAnalytics}
            </Link>
          )}
          {tag.length === 1 && <WhoClicked tag={tag[0]!} />}
        </div>
      )}
    </div>
  );
}
