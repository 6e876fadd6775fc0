import { useMutation, useQuery } from "@tanstack/react-query";
import { Flag } from "lucide-react";
import { useEffect, useState } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { observable } from "@/app/preference";
import { useFormat } from "@/i18n/format";
import { Button, IconButton } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Loaded } from "@/ui/states";
import { Segmented } from "@/ui/tabs";
import { toast } from "@/ui/toast";
import { useAnalytics } from "./context";
import { useMarkText } from "./mark-text";

type Kind = Schemas["Mark"]["as"];

interface Proposal {
  as: Kind;
  query: { from: string; to: string; traffic: Kind | "all"; visitor?: string };
}

// The dialog belongs to the page and not to its button, since a live list may drop the button's row at any moment.
const proposal = observable<Proposal | undefined>(undefined);

/** Reloads every number, and the list of marks. */
export const reloadStats = () => void queries.invalidateQueries({ queryKey: queryKeys.allStats });

export function useUndoMark() {
  const t = useMarkText();
  return async (id: string) => {
    try {
      const { done } = await body(api.DELETE("/api/v1/marks/{id}", { params: { path: { id } } }));
      toast(done ? t.undone : t.waiting);
    } finally {
      reloadStats();
    }
  };
}

/** Offers an editor to mark the clicks of the view. */
export function MarkViewButton() {
  const t = useMarkText();
  const { reader, selection } = useAnalytics();
  if (!reader.canEdit) return null;
  const propose = () => proposal.set({ as: selection.traffic === "bot" ? "human" : "bot", query: selection });
  return (
    <Button size="sm" variant="ghost" icon={Flag} onClick={propose}>
      {t.markView}
    </Button>
  );
}

/** Offers an editor to mark all that a click's visitor did. */
export function MarkVisitorButton({ click }: { click: Schemas["ListedClick"] }) {
  const t = useMarkText();
  const { reader } = useAnalytics();
  const { visitor } = click;
  if (!reader.canEdit || !visitor) return null;
  const day = new Date(click.time).toISOString().slice(0, 10);
  const propose = () =>
    proposal.set({
      as: click.dimensions.bot ? "human" : "bot",
      query: { from: day, to: day, traffic: "all", visitor },
    });
  return (
    <IconButton
      icon={Flag}
      label={t.markVisitor}
      onClick={propose}
      className="ml-auto h-6 sm:mr-2.5 [&>svg]:size-3.5"
    />
  );
}

/** Shows the dialog that the two buttons open. */
export function ProposedMark() {
  const proposed = proposal.useValue();
  useEffect(() => () => proposal.set(undefined), []);
  return proposed && <MarkDialog {...proposed} onClose={() => proposal.set(undefined)} />;
}

function MarkDialog({ query, onClose, ...first }: Proposal & { onClose: () => void }) {
  const t = useMarkText();
  const f = useFormat();
  const undo = useUndoMark();
  const [as, setAs] = useState(first.as);
  const preview = useQuery({
    queryKey: queryKeys.stats("mark-preview", query),
    queryFn: ({ signal }) => body(api.GET("/api/v1/marks/preview", { params: { query }, signal })),
    gcTime: 0,
  });
  const create = useMutation({
    mutationFn: () => body(api.POST("/api/v1/marks", { params: { query }, body: { as } })),
    meta: { inline: true },
    onSuccess(mark) {
      onClose();
      const message = mark.state === "applied" ? t.marked[mark.as](f.number(mark.changed)) : t.waiting;
      toast(message, { undo: () => undo(mark.id) });
      reloadStats();
    },
  });
  return (
    <FormDialog
      title={query.visitor ? t.markVisitor : t.markView}
      description={query.visitor ? t.visitorHint : t.viewHint}
      action={t.action[as]}
      status={create}
      onSubmit={() => create.mutate()}
      onClose={onClose}
    >
      <Segmented
        label={t.countAs}
        value={as}
        options={(["bot", "human"] as const).map((value) => ({ value, label: t.kinds[value] }))}
        onChange={setAs}
      />
      <Loaded query={preview} rows={1}>
        {({ people, bots }) => {
          const [changing, staying] = as === "bot" ? [people, bots] : [bots, people];
          return (
            <div role="status">
              <p className="font-medium">{t.willChange[as](f.number(changing))}</p>
              {staying > 0 && <p className="mt-1 text-muted">{t.willStay(f.number(staying))}</p>}
            </div>
          );
        }}
      </Loaded>
    </FormDialog>
  );
}
