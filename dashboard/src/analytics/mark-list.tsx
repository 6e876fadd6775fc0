import { useMutation, useQuery } from "@tanstack/react-query";
import { Flag } from "lucide-react";
import { useEffect, useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { useAnalytics } from "./context";
import { Quiet } from "./empty";
import { LinkName } from "./filter-bar";
import type { Dimension } from "./filters";
import { reloadStats, useUndoMark } from "./mark";
import { useMarkText } from "./mark-text";
import { useDimensionNames, useValueName } from "./names";
import { useToolText } from "./text";

type Mark = Schemas["Mark"];

const anyWaiting = (marks: Mark[] = []) => marks.some((mark) => mark.state !== "applied");

/** Opens the workspace's marks. It shows once there are any, so that every member can see what was overruled. */
export function MarksButton() {
  const t = useMarkText();
  const f = useFormat();
  const [open, setOpen] = useState(false);
  const { data } = useQuery({
    queryKey: queryKeys.stats("marks", {}),
    queryFn: ({ signal }) => body(api.GET("/api/v1/marks", { signal })),
    refetchInterval: ({ state }) => anyWaiting(state.data?.items) && 2000,
  });
  const marks = data?.items ?? [];
  // A slow mark changes the numbers after its request has returned.
  const waiting = anyWaiting(marks);
  useEffect(() => (waiting ? reloadStats : undefined), [waiting]);
  return (
    <>
      {marks.length > 0 && (
        <Button icon={Flag} onClick={() => setOpen(true)} className="max-sm:px-2.5">
          <span className="max-sm:sr-only">{t.marks}</span>{" "}
          <span className="text-muted tabular-nums">{f.number(marks.length)}</span>
        </Button>
      )}
      {open && (
        <Dialog title={t.marks} description={t.marksHint} size="md" onClose={() => setOpen(false)}>
          {marks.length === 0 ? (
            <Quiet>{t.noMarks}</Quiet>
          ) : (
            <ul className="divide-y">
              {marks.map((mark) => (
                <MarkRow key={mark.id} mark={mark} />
              ))}
            </ul>
          )}
        </Dialog>
      )}
    </>
  );
}

function MarkRow({ mark }: { mark: Mark }) {
  const t = useMarkText();
  const f = useFormat();
  const { reader, zone } = useAnalytics();
  const undo = useMutation({ mutationFn: useUndoMark() });
  // A visitor's day is UTC's, and would look like two in another zone.
  const rangeZone = mark.visitor ? "UTC" : zone;
  const days = new Set([f.date(mark.from, rangeZone), f.date(Date.parse(mark.to) - 1, rangeZone)]);
  const scope = [mark.visitor && t.visitor, t.among[mark.traffic], [...days].join(" – ")];
  return (
    <li className="flex items-center gap-3 py-3 first:pt-0 last:pb-0">
      <div className="min-w-0 grow wrap-anywhere">
        <p className="font-medium">
          {t.marked[mark.as](f.number(mark.changed))}{" "}
          {mark.state !== "applied" && <Badge>{t.states[mark.state]}</Badge>}
        </p>
        {mark.filters.map((filter) => (
          <FilterLine key={`${filter.dimension} ${filter.exclude}`} filter={filter} />
        ))}
        <p className="text-[13px]">{scope.filter(Boolean).join(" · ")}</p>
        <p className="mt-0.5 text-xs text-muted">
          {mark.created_by} · {f.dateTime(mark.created_at, zone)}
        </p>
      </div>
      {reader.canEdit && mark.state !== "undoing" && (
        <Button size="sm" busy={undo.isPending} onClick={() => undo.mutate(mark.id)}>
          {t.undo}
        </Button>
      )}
    </li>
  );
}

function FilterLine({ filter }: { filter: Mark["filters"][number] }) {
  const t = useToolText();
  const nameOf = useValueName();
  const dimension = filter.dimension as Dimension;
  return (
    <p className="line-clamp-2 text-[13px]">
      {useDimensionNames()[dimension][0]} {filter.exclude ? t.isNot : t.is}{" "}
      {filter.values.map((value, index) => (
        <span key={value}>
          {index > 0 && ", "}
          {dimension === "link" ? <LinkName id={value} /> : nameOf(dimension, value)}
        </span>
      ))}
    </p>
  );
}
