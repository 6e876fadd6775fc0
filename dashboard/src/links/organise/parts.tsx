import { useMutation, type QueryKey } from "@tanstack/react-query";
import { Pencil, Trash2, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { queries } from "@/api/client";
import { useSession } from "@/app/session";
import { IconButton } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Card, CardHeader } from "@/ui/page";
import { Empty, Loaded, type Loadable } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { useOrganiseText } from "./text";

interface ListCardProps<T> {
  title: string;
  hint: string;
  /** Shown only to those who may edit. */
  action?: ReactNode;
  query: Loadable<T[]>;
  icon: LucideIcon;
  empty: string;
  children: (item: T) => ReactNode;
}

/** A list of named things, with its loading, empty and error states. */
export function ListCard<T extends { name: string }>(props: ListCardProps<T>) {
  const { title, hint, action, query, icon, empty, children } = props;
  const { canEdit } = useSession();
  return (
    <Card>
      <CardHeader title={title} description={hint} actions={canEdit && action} />
      <Loaded query={query}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon={icon} title={empty} />
          ) : (
            <ul className="divide-y">
              {items.map((item) => (
                <li key={item.name} className="flex min-h-12 items-center gap-2 py-2 pr-2.5 pl-4">
                  {children(item)}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

interface EditAndDeleteProps {
  name: string;
  onEdit: () => void;
  remove: () => Promise<unknown>;
  /** The key of the list, which is loaded again after a deletion. */
  list: QueryKey;
  /** What the question before a deletion explains. */
  hint: string;
}

export function EditAndDelete({ name, onEdit, remove, list, hint }: EditAndDeleteProps) {
  const t = useOrganiseText();
  const ui = useUiText();
  const { canEdit } = useSession();
  const [asking, setAsking] = useState(false);
  const removal = useMutation({
    meta: { inline: true },
    mutationFn: remove,
    onSuccess: () => queries.invalidateQueries({ queryKey: list }),
  });
  const close = () => {
    removal.reset();
    setAsking(false);
  };
  if (!canEdit) return null;
  return (
    <div className="ml-auto flex">
      <IconButton icon={Pencil} label={t.edit(name)} onClick={onEdit} />
      <IconButton icon={Trash2} label={t.delete(name)} onClick={() => setAsking(true)} />
      {asking && (
        <FormDialog
          danger
          title={t.deleteTitle(name)}
          description={hint}
          action={ui.delete}
          status={removal}
          onSubmit={() => removal.mutate()}
          onClose={close}
        />
      )}
    </div>
  );
}
