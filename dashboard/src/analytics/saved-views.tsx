import { useQuery } from "@tanstack/react-query";
import { Bookmark, BookmarkCheck, Pencil, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { Button, IconButton } from "@/ui/button";
import { Popover } from "@/ui/popover";
import { Loaded } from "@/ui/states";
import { useAnalytics } from "./context";
import { isSameView, viewOf } from "./saved-view";
import { DeleteView, RenameView, SaveView } from "./saved-view-dialogs";
import { useSavedViewText } from "./saved-view-text";

/** Opens and keeps the workspace's saved views. The button names the one that the page shows. */
export function SavedViews() {
  const t = useSavedViewText();
  const { view, reader, change } = useAnalytics();
  const [open, setOpen] = useState(false);
  const [dialog, setDialog] = useState<ReactNode>();
  const views = useQuery({
    queryKey: queryKeys.savedViews,
    queryFn: ({ signal }) => body(api.GET("/api/v1/views", { signal })),
  });
  const all = views.data?.items ?? [];
  if (all.length === 0 && !reader.canEdit) return null;

  const shown = all.find((saved) => isSameView(viewOf(saved), view));
  const toggle = (next: boolean) => {
    setOpen(next);
    // A colleague may have changed them.
    if (next) void views.refetch();
  };
  const ask = (next: ReactNode) => {
    setOpen(false);
    setDialog(next);
  };
  const close = () => setDialog(undefined);
  const trigger = (
    <Button icon={shown ? BookmarkCheck : Bookmark} aria-label={shown && `${t.views}: ${shown.name}`}>
      <span className="max-w-40 truncate">{shown?.name ?? t.views}</span>
    </Button>
  );
  return (
    <>
      <Popover trigger={trigger} label={t.savedViews} open={open} onOpenChange={toggle} className="w-80 p-1">
        <Loaded query={views} rows={2}>
          {({ items }) => (
            <>
              {items.length === 0 && <p className="p-2 text-[13px] text-muted">{t.none}</p>}
              {items.map((saved) => (
                <div key={saved.id} className="flex items-center">
                  <button
                    type="button"
                    aria-current={saved === shown}
                    onClick={() => {
                      setOpen(false);
                      change({ ...viewOf(saved), tabs: view.tabs, workspace: view.workspace });
                    }}
                    className="h-8 min-w-0 grow truncate rounded-md px-2 text-left -outline-offset-2 hover:bg-subtle aria-[current=true]:font-medium aria-[current=true]:text-accent"
                  >
                    {saved.name}
                  </button>
                  {reader.canEdit && (
                    <>
                      <IconButton
                        icon={Pencil}
                        label={t.rename(saved.name)}
                        onClick={() => ask(<RenameView saved={saved} onClose={close} />)}
                      />
                      <IconButton
                        icon={Trash2}
                        label={t.remove(saved.name)}
                        onClick={() => ask(<DeleteView saved={saved} onClose={close} />)}
                      />
                    </>
                  )}
                </div>
              ))}
              {reader.canEdit && (
                <div className="-mx-1 mt-1 border-t px-1 pt-1">
                  <Button
                    size="sm"
                    variant="ghost"
                    icon={Plus}
                    onClick={() => ask(<SaveView others={items} onClose={close} />)}
                    className="w-full justify-start px-2"
                  >
                    {t.saveThis}
                  </Button>
                </div>
              )}
            </>
          )}
        </Loaded>
      </Popover>
      {dialog}
    </>
  );
}
