import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { RemovableTag } from "@/links/tags";
import { Button } from "@/ui/button";
import { OptionList, toggled } from "@/ui/combobox";
import { useField } from "@/ui/field";
import { Popover } from "@/ui/popover";
import { useDebounced } from "@/ui/use-debounced";
import { useWebhookText } from "./text";

/** The ids of some links, which are found by searching. */
export function LinksInput({ value, onChange }: { value: string[]; onChange: (ids: string[]) => void }) {
  const t = useWebhookText();
  const field = useField();
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed);
  const found = useQuery({
    queryKey: queryKeys.linkChoices(search),
    queryFn: () => body(api.GET("/api/v1/links", { params: { query: { search, limit: 20 } } })),
    placeholderData: keepPreviousData,
    enabled: open,
  });
  const options = (found.data?.items ?? []).map((link) => ({
    value: link.id,
    label: `${link.domain}/${link.slug} ${link.title}`,
  }));
  const trigger = (
    <Button size="sm" icon={Plus} {...field}>
      {t.pickLinks}
    </Button>
  );
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {value.map((id) => (
        <ChosenLink key={id} id={id} onRemove={() => onChange(toggled(value, id))} />
      ))}
      <Popover trigger={trigger} label={t.pickLinks} open={open} onOpenChange={setOpen} className="w-80 p-0">
        <OptionList
          label={t.pickLinks}
          options={options}
          selected={value}
          onSearch={setTyped}
          onPick={(id) => {
            onChange(toggled(value, id));
            setOpen(false);
          }}
        />
      </Popover>
    </div>
  );
}

function ChosenLink({ id, onRemove }: { id: string; onRemove: () => void }) {
  const link = useQuery({
    queryKey: queryKeys.link(id),
    queryFn: () => body(api.GET("/api/v1/links/{id}", { params: { path: { id } } })),
  });
  return <RemovableTag tag={link.data ? `/${link.data.slug}` : `#${id}`} onRemove={onRemove} />;
}
