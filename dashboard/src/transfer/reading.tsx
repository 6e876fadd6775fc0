import { ChevronDown } from "lucide-react";
import { useId, useState } from "react";
import { useDomains } from "@/links/api";
import { TagsInput } from "@/links/tags";
import { useTrackingDefault, useTrackingText } from "@/links/tracking";
import { cn } from "@/ui/cn";
import { Field, Input, Select } from "@/ui/field";
import { Card } from "@/ui/page";
import { Switch } from "@/ui/switch";
import { ZonePicker } from "@/ui/zone-picker";
import { useFieldName } from "./fields";
import { mappingOf, mapWith } from "./mapping";
import type { Kind, Options, Survey } from "./run";
import { useText } from "./text";

interface Props {
  kind: Kind;
  survey?: Survey;
  options: Options;
  onChange: (next: Options) => void;
}

/** The choices of how a file is read. They are folded away unless the file needs a look. */
export function Reading({ needed, disabled, ...props }: Props & { needed: boolean; disabled: boolean }) {
  const t = useText();
  const nameOf = useFieldName();
  const id = useId();
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? needed;
  const used = props.survey?.columns.flatMap(({ field }) => (field ? [nameOf(field)] : []));
  const onChange = (next: Options) => {
    setChosen(true);
    props.onChange(next);
  };
  return (
    <Card>
      <h2>
        <button
          type="button"
          aria-expanded={open}
          aria-controls={id}
          onClick={() => setChosen(!open)}
          className="flex w-full items-center gap-3 rounded-xl px-4 py-3.5 text-left"
        >
          <span className="min-w-0 grow">
            <span className="block font-semibold">{t.reading}</span>
            <span className={cn("mt-0.5 block text-[13px] text-muted", !open && "truncate")}>
              {open || !used?.length ? t.readingHint : used.join(" · ")}
            </span>
          </span>
          <ChevronDown className={cn("text-muted transition-transform", open && "rotate-180")} />
        </button>
      </h2>
      <fieldset id={id} hidden={!open} disabled={disabled} className="min-w-0">
        <Columns {...props} onChange={onChange} />
        <Settings {...props} onChange={onChange} />
      </fieldset>
    </Card>
  );
}

function Columns({ kind, survey, options, onChange }: Props) {
  const t = useText();
  const nameOf = useFieldName();
  if (!survey) return null;
  const { fields, offered } = mappingOf(kind, survey, options);
  const choose = (column: number, chosen: string) => onChange({ map: mapWith(kind, survey, options, column, chosen) });
  return (
    <ul className="divide-y border-t">
      {survey.columns.map((column, at) => (
        <li key={at} className="flex items-center gap-3 px-4 py-2.5">
          <div className="min-w-0 grow sm:flex sm:items-baseline sm:gap-3">
            <p className={cn("truncate font-medium sm:w-40 sm:shrink-0", !fields[at] && "text-muted")}>{column.name}</p>
            <p className="truncate text-[13px] text-muted">{column.samples.join(", ")}</p>
          </div>
          <Select
            aria-label={t.readAs(column.name)}
            value={fields[at] ?? ""}
            onChange={(event) => choose(at, event.target.value)}
            className="w-40 shrink-0 sm:w-52"
          >
            <option value="">{t.skip}</option>
            {offered.map((field) => (
              <option key={field} value={field}>
                {nameOf(field)}
              </option>
            ))}
          </Select>
        </li>
      ))}
    </ul>
  );
}

function Settings({ kind, survey, options: chosen, onChange }: Props) {
  const t = useText();
  const remembered = survey?.remembered;
  const options = { ...remembered, ...chosen };
  const domains = useDomains();
  const tracking = useTrackingText();
  const trackByDefault = useTrackingDefault();
  const sheets = survey?.worksheet && survey.other_worksheets && [survey.worksheet, ...survey.other_worksheets].sort();
  const select = (name: "domain" | "encoding" | "date_order", choices: [value: string, label: string][]) => (
    <Select value={options[name] ?? ""} onChange={(event) => onChange({ [name]: event.target.value || undefined })}>
      {choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
  return (
    <div className="grid gap-4 border-t p-4 sm:grid-cols-2 lg:grid-cols-4">
      <Field label={t.domain} hint={t.domainHint}>
        {select(
          "domain",
          // To send no domain would mean the remembered one.
          domains.map((host, at) => [at === 0 && !remembered?.domain ? "" : host, host]),
        )}
      </Field>
      <Field label={t.dateOrder}>{select("date_order", [["", t.fromFile], ...Object.entries(t.orders)])}</Field>
      <Field label={t.zone} hint={t.zoneHint}>
        <ZonePicker value={options.tz ?? "UTC"} onChange={(tz) => onChange({ tz })} />
      </Field>
      {survey?.format !== "xlsx" && (
        <Field label={t.encoding}>{select("encoding", [["", "UTF-8"], ...Object.entries(t.encodings)])}</Field>
      )}
      {sheets && (
        <Field label={t.worksheet}>
          <Select
            value={options.worksheet ?? survey.worksheet}
            onChange={(event) => onChange({ worksheet: event.target.value, map: undefined })}
          >
            {sheets.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      {kind === "links" && (
        <>
          <Field label={t.tags} className="sm:col-span-2 sm:col-start-1">
            {/* A blank tag is dropped, while to send none would mean the remembered ones. */}
            <TagsInput
              value={options.tag?.filter((tag) => tag.trim()) ?? []}
              onChange={(tag) => onChange({ tag: tag.length === 0 && remembered?.tag ? [" "] : tag })}
            />
          </Field>
          <div className="flex flex-col gap-4 sm:col-span-2">
            <Switch
              label={t.linkPerRow}
              hint={t.linkPerRowHint}
              checked={options.link_per_row ?? false}
              disabled={remembered?.link_per_row}
              onCheckedChange={(on) => onChange({ link_per_row: on || undefined })}
            />
            <Switch
              label={tracking.track}
              hint={tracking.importHint}
              checked={options.track_conversions ?? trackByDefault}
              onCheckedChange={(on) => onChange({ track_conversions: on })}
            />
          </div>
        </>
      )}
      {kind === "clicks" && (
        <Field label={t.slug} hint={t.slugHint}>
          <Input
            placeholder={remembered?.slug}
            onBlur={(event) => onChange({ slug: event.target.value.trim() || undefined })}
          />
        </Field>
      )}
    </div>
  );
}
