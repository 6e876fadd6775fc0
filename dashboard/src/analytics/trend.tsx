import { ChartLine, ChevronDown, MessageSquarePlus, Table2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/ui/button";
import { Menu, MenuChoice } from "@/ui/menu";
import { Failed, Skeleton } from "@/ui/states";
import { Buckets } from "./buckets";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { CurrencyPicker } from "./currency-picker";
import { Dimmed } from "./dimmed";
import { NoClicks } from "./empty";
import { WhyButton } from "./explanation";
import { Legend } from "./legend";
import { NoteDialog } from "./note-dialog";
import { useNoteText } from "./note-text";
import { useNotes, type Note } from "./notes";
import { useSeries, useSummary } from "./queries";
import { useStale } from "./stale";

/** The chosen metric over time, as a chart or a table, under its legend and controls. */
export function Trend() {
  const t = useCardText();
  const { view, metric, interval, intervals, reader, comparing, change } = useAnalytics();
  const series = useSeries();
  const summary = useSummary().data;
  const [asTable, setAsTable] = useState(false);
  const words = useNoteText();
  const notes = useNotes();
  const stale = useStale(series);
  const [writing, setWriting] = useState<{ note?: Note }>();
  let content = series.error ? <Failed error={series.error} retry={series.refetch} /> : <Skeleton className="h-full" />;
  if (series.data && summary) {
    const empty = series.data.items.every((bucket) => bucket.clicks === 0 && !bucket.compared?.clicks);
    content = empty ? (
      <NoClicks />
    ) : (
      <Buckets
        {...series.data}
        summary={summary}
        asTable={asTable}
        notes={notes.data}
        onEditNote={(note) => setWriting({ note })}
      />
    );
  }
  return (
    <div className="px-3 pt-2.5 pb-3 sm:px-5">
      <div className="flex flex-wrap items-center gap-x-1">
        <Legend />
        {metric === "revenue" && <CurrencyPicker className="h-8" />}
        <div className="ml-auto flex items-center gap-1">
          {notes.error && (
            <Button size="sm" variant="ghost" onClick={() => void notes.refetch()}>
              {words.failed}
            </Button>
          )}
          {comparing && metric !== "visitors" && <WhyButton />}
          <Menu
            trigger={
              <Button size="sm" variant="ghost">
                {t.intervals[interval]}
                <ChevronDown />
              </Button>
            }
          >
            <MenuChoice
              label={t.interval}
              value={interval}
              options={intervals.map((value) => ({ value, label: t.intervals[value] }))}
              onChange={(next) => change({ interval: next === view.interval ? undefined : next })}
            />
          </Menu>
          {reader.canEdit && <IconButton icon={MessageSquarePlus} label={words.add} onClick={() => setWriting({})} />}
          <IconButton
            icon={asTable ? ChartLine : Table2}
            label={asTable ? t.showChart : t.showTable}
            onClick={() => setAsTable(!asTable)}
            className="-mr-1.5"
          />
        </div>
      </div>
      <Dimmed stale={stale} className="mt-1 h-64">
        {content}
      </Dimmed>
      {writing && <NoteDialog note={writing.note} onClose={() => setWriting(undefined)} />}
    </div>
  );
}
