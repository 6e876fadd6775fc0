import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { EyeOff, Pencil, Tag } from "lucide-react";
import { useId, useState } from "react";
import { api, body, queries } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { refreshLinks, useTags } from "../api";
import { lastListView } from "../back";
import { useTagCounts } from "../tag-counts";
import { tagClass } from "../tags";
import { useLinkText } from "../text";
import { ListCard } from "./parts";
import { useOrganiseText } from "./text";

export function Tags() {
  const t = useOrganiseText();
  const words = useLinkText();
  const ui = useUiText();
  const { canEdit } = useSession();
  const tags = useTagCounts();
  const [renaming, setRenaming] = useState<string>();
  return (
    <div className="flex flex-col gap-3">
      <ListCard title={t.tabs.tags} hint={t.tagsHint} query={tags} icon={Tag} empty={t.noTags}>
        {({ name, count = 0, exact = true }) => (
          <>
            <Link to="/links" search={{ tag: [name] }} className={cn(tagClass(name), "h-6 max-w-80")}>
              <span className="truncate">{name}</span>
            </Link>
            <span className="mr-1.5 ml-auto shrink-0 text-[13px] text-muted tabular-nums">
              {words.count(count, exact)}
            </span>
            <IconButton asChild icon={EyeOff} label={words.hideTag(name)}>
              <Link to="/links" search={{ without: [name] }} />
            </IconButton>
            {canEdit && <IconButton icon={Pencil} label={t.rename(name)} onClick={() => setRenaming(name)} />}
          </>
        )}
      </ListCard>
      {tags.data && <ErrorNotice error={tags.error} />}
      {tags.hasNextPage && (
        <Button busy={tags.isFetchingNextPage} onClick={() => void tags.fetchNextPage()} className="self-center">
          {ui.loadMore}
        </Button>
      )}
      {renaming !== undefined && <RenameDialog from={renaming} onClose={() => setRenaming(undefined)} />}
    </div>
  );
}

function RenameDialog({ from, onClose }: { from: string; onClose: () => void }) {
  const t = useOrganiseText();
  const suggestions = useId();
  const others = useTags().filter((tag) => tag !== from);
  const [typed, setTyped] = useState(from);
  const [soFar, setSoFar] = useState(0);
  const to = typed.trim();
  const merging = others.includes(to);
  const rename = useMutation({
    meta: { inline: true },
    async mutationFn() {
      // The server changes some thousands of links in each request.
      for (let total = soFar; ;) {
        const { changed, done } = await body(api.POST("/api/v1/tags/rename", { body: { from: [from], to } }));
        total += changed;
        if (done) return total;
        setSoFar(total);
      }
    },
    onSuccess(total) {
      const { tag, without, ...view } = lastListView.get();
      const follow = (names?: string[]) => names && [...new Set(names.map((name) => (name === from ? to : name)))];
      lastListView.set({ ...view, tag: follow(tag), without: follow(without) });
      toast(t.renamed(total));
      onClose();
    },
    onSettled() {
      void refreshLinks();
      void queries.invalidateQueries({ queryKey: queryKeys.savedViews });
    },
  });
  return (
    <FormDialog
      title={t.rename(from)}
      action={merging ? t.merge : t.renameAction}
      status={rename}
      onSubmit={() => (to === from ? onClose() : rename.mutate())}
      onClose={onClose}
    >
      <Field label={t.newName} hint={t.newNameHint}>
        <Input
          required
          list={suggestions}
          autoComplete="off"
          readOnly={rename.isPending}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <datalist id={suggestions}>
        {others.map((tag) => (
          <option key={tag} value={tag} />
        ))}
      </datalist>
      {merging && <Notice tone="warning">{t.mergeHint(from, to)}</Notice>}
      {soFar > 0 && <Notice>{t.renamedSoFar(soFar)}</Notice>}
    </FormDialog>
  );
}
