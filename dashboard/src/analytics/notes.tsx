import { useMutation, useQuery } from "@tanstack/react-query";
import { MessageSquareText, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { IconButton } from "@/ui/button";
import { Popover } from "@/ui/popover";
import { toast } from "@/ui/toast";
import { useAnalytics } from "./context";
import { LinkName } from "./filter-bar";
import { valuesOf } from "./filters";
import { useNoteText } from "./note-text";
import { datesOf } from "./range";
import { useTimes } from "./times";

export type Note = Schemas["Note"];

export const reloadNotes = () => queries.invalidateQueries({ queryKey: queryKeys.notes });

/** The notes on the view's days: the workspace's, and those of the links that the view is filtered by. */
export function useNotes() {
  const { view, span, zone, reader } = useAnalytics();
  const query = { ...datesOf(span, zone), link: valuesOf(view.filters, "link") };
  return useQuery({
    queryKey: queryKeys.notesOf(query),
    async queryFn({ signal }) {
      const { items } = await body(api.GET("/api/v1/notes", { params: { query }, signal }));
      return items.filter((note) => note.link_id === null || query.link.includes(note.link_id));
    },
    enabled: Boolean(reader.workspace),
  });
}

/** Sorts notes into buckets: each into the first one of its day, or else into the week or month that holds it. */
export function notesByBucket(notes: Note[], buckets: { time: string }[]) {
  const found = new Map<number, Note[]>();
  for (const note of notes) {
    const ofItsDay = buckets.findIndex(({ time }) => time.startsWith(note.date));
    const index = ofItsDay >= 0 ? ofItsDay : buckets.findLastIndex(({ time }) => time < note.date);
    if (index >= 0) found.set(index, [...(found.get(index) ?? []), note]);
  }
  return found;
}

/** The pin under a bucket that has notes. */
export function NotePin({ notes, when, onEdit }: { notes: Note[]; when: string; onEdit: (note: Note) => void }) {
  const t = useNoteText();
  const times = useTimes();
  const { reader } = useAnalytics();
  const [open, setOpen] = useState(false);
  const remove = useMutation({
    mutationFn: ({ id }: Note) => api.DELETE("/api/v1/notes/{id}", { params: { path: { id } } }),
    onSuccess(_answer, { date, text, link_id }) {
      const undo = () => api.POST("/api/v1/notes", { body: { date, text, link_id } }).then(reloadNotes, toast);
      toast(t.deleted, { undo });
    },
    onSettled: reloadNotes,
  });
  const edit = (note: Note) => {
    setOpen(false);
    onEdit(note);
  };
  const trigger = (
    <button
      type="button"
      aria-label={t.notesOn(when)}
      title={notes.map((note) => note.text).join("\n")}
      className="group grid size-6 place-items-center rounded-md"
    >
      <span className="grid size-5 place-items-center rounded-md border border-line-strong bg-surface text-ink shadow-xs transition-transform group-hover:scale-115">
        <MessageSquareText className="size-3" />
      </span>
    </button>
  );
  return (
    <Popover
      trigger={trigger}
      label={t.notesOn(when)}
      open={open}
      onOpenChange={setOpen}
      align="center"
      className="w-80"
    >
      <ul className="flex flex-col gap-3">
        {notes.map((note) => (
          <li key={note.id} className="flex items-start">
            <div className="min-w-0 grow wrap-anywhere">
              <p>{note.text}</p>
              <p className="mt-0.5 text-xs text-muted">
                {times.day(note.date)} · {note.created_by}
                {note.link_id && (
                  <>
                    {" · "}
                    <LinkName id={note.link_id} />
                  </>
                )}
              </p>
            </div>
            {reader.canEdit && (
              <>
                <IconButton icon={Pencil} label={t.edit} onClick={() => edit(note)} />
                <IconButton
                  icon={Trash2}
                  label={t.remove}
                  busy={remove.isPending && remove.variables === note}
                  onClick={() => remove.mutate(note)}
                />
              </>
            )}
          </li>
        ))}
      </ul>
    </Popover>
  );
}
