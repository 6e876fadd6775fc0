import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Combobox, toggled, type Option } from "@/ui/combobox";
import { Field, Input } from "@/ui/field";
import { optionsOf } from "../tags";
import { useChoices } from "./choices";
import type { RuleDraft } from "./draft";
import { MomentInput, ZoneField } from "./inputs";
import { isUnfinished } from "./rule-checks";
import { useRuleText } from "./rule-text";

/** Each kind of condition, as it starts. */
export const blankConditions = {
  os: [],
  devices: [],
  apps: [],
  languages: [],
  countries: [],
  regions: [],
  query: [{ key: "" }],
  time: { from: "", until: "" },
} satisfies Partial<RuleDraft>;

export type ConditionKind = keyof typeof blankConditions;

interface ConditionProps {
  kind: ConditionKind;
  rule: RuleDraft;
  zone: string;
  onChange: (change: Partial<RuleDraft>) => void;
}

/** The inputs of one condition of a rule. */
export function Condition({ kind, rule, zone, onChange }: ConditionProps) {
  const t = useRuleText();
  const choices = useChoices();
  if (kind === "query") return <Params params={rule.query ?? []} onChange={(query) => onChange({ query })} />;
  if (kind === "time") {
    const { time = blankConditions.time } = rule;
    return (
      <div className="grid gap-2 sm:pt-2 xl:grid-cols-2">
        {(["from", "until"] as const).map((end) => (
          <Field key={end} label={t[end]}>
            <MomentInput
              zone={zone}
              value={time[end]}
              onChange={(moment) => onChange({ time: { ...time, [end]: moment } })}
            />
          </Field>
        ))}
        <ZoneField />
      </div>
    );
  }
  const values = { kind, selected: rule[kind] ?? [], onChange };
  return kind === "regions" ? (
    <Regions {...values} />
  ) : (
    <Values {...values} options={choices[kind]} placeholder={t.choose} />
  );
}

// Safari on an iPad sends a Mac's user agent, so rules with these values can miss an iPad or catch one.
const unsureOfIPads: Partial<Record<ConditionKind, unknown[]>> = {
  os: ["iOS", "macOS"],
  devices: ["tablet", "desktop"],
};

/** What to know about a condition as it stands. An unfinished one also keeps the form from being sent. */
export function ConditionNote({ kind, rule }: Pick<ConditionProps, "kind" | "rule">) {
  const t = useRuleText();
  const [refused, setRefused] = useState(false);
  const condition = rule[kind];
  if (isUnfinished(condition)) {
    return (
      <label className={cn("relative text-xs/normal", refused ? "text-danger" : "text-muted")}>
        {/* A combobox is a button, which the browser does not validate, so this input is invalid in its place. */}
        <input
          ref={(input) => input?.setCustomValidity(t.unfinished)}
          tabIndex={-1}
          inputMode="none"
          className="sr-only"
          onInvalid={() => setRefused(true)}
        />
        {t.unfinished}
      </label>
    );
  }
  const unsure = Array.isArray(condition) && condition.some((value) => unsureOfIPads[kind]?.includes(value));
  return unsure && <p className="text-xs/normal text-muted">{t.iPad}</p>;
}

interface ValuesProps extends Pick<ConditionProps, "kind" | "onChange"> {
  selected: string[];
}

function Values({
  kind,
  selected,
  onChange,
  options,
  placeholder,
}: ValuesProps & { options: Option[]; placeholder: string }) {
  const t = useRuleText();
  const unlisted = selected.filter((value) => !options.some((option) => option.value === value));
  return (
    <Combobox
      multiple
      creatable={kind === "languages" || kind === "regions" || kind === "apps"}
      label={t.conditions[kind]}
      placeholder={placeholder}
      options={[...optionsOf(unlisted), ...options]}
      selected={selected}
      onPick={(value) => onChange({ [kind]: toggled(selected, value) })}
    />
  );
}

/** Offers the regions that this workspace's visitors have come from, since their spelling is the GeoIP file's. */
function Regions(props: ValuesProps) {
  const t = useRuleText();
  const { data } = useQuery({
    queryKey: queryKeys.knownRegions,
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/stats/breakdown", { signal, params: { query: { by: "region", limit: 500 } } })),
  });
  const known = data?.items.map(({ value }) => value).filter(Boolean) ?? [];
  return <Values {...props} options={optionsOf(known)} placeholder={t.regionExample} />;
}

function Params({ params, onChange }: { params: Schemas["Param"][]; onChange: (params: Schemas["Param"][]) => void }) {
  const t = useRuleText();
  return (
    <div className="flex flex-col gap-2">
      {params.map((param, place) => (
        <div key={place} className="flex items-center gap-2">
          <Input
            aria-label={t.key}
            placeholder="utm_source"
            value={param.key}
            onChange={(event) => onChange(params.with(place, { ...param, key: event.target.value }))}
          />
          =
          <Input
            aria-label={t.value}
            placeholder={t.value}
            value={param.value ?? ""}
            onChange={(event) => onChange(params.with(place, { ...param, value: event.target.value }))}
          />
          <IconButton
            icon={Plus}
            label={t.addParameter}
            disabled={params.length >= 10}
            onClick={() => onChange(params.toSpliced(place + 1, 0, { key: "" }))}
          />
        </div>
      ))}
    </div>
  );
}
