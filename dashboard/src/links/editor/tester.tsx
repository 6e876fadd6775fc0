import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { tones } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { Combobox } from "@/ui/combobox";
import { Field, Input } from "@/ui/field";
import { ErrorNotice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { useDebounced } from "@/ui/use-debounced";
import { readable, type ShortLink } from "../api";
import { useAppText } from "./app-text";
import { useChoices } from "./choices";
import { ruleOf, type RuleDraft } from "./draft";
import { MomentInput } from "./inputs";
import { instantOf } from "./moment";
import { defaultNumber, isUnfinished } from "./rule-checks";
import { useRuleText } from "./rule-text";

const traits = { os: "os", device: "devices", language: "languages", country: "countries" } as const;

interface TesterProps {
  link: ShortLink;
  rules: RuleDraft[];
  zone: string;
  unsaved: boolean;
}

// A rule that is still being written cannot be saved, so it is not tried either.
function isComplete({ url, countries, regions, devices, os, apps, languages, query, time }: RuleDraft) {
  const conditions = [countries, regions, devices, os, apps, languages, query, time];
  return url.trim() !== "" && conditions.some(Boolean) && !conditions.some(isUnfinished);
}

/** Asks the server where a described visitor would go. */
export function Tester({ link, rules, zone, unsaved }: TesterProps) {
  const t = useRuleText();
  const choices = useChoices();
  const [visitor, setVisitor] = useState({
    os: "",
    device: "",
    language: "",
    country: "",
    region: "",
    app: "",
    query: "",
    time: "",
  });
  const set = (change: Partial<typeof visitor>) => setVisitor({ ...visitor, ...change });
  const visit = {
    ...visitor,
    device: visitor.device || undefined,
    query: visitor.query.replace(/^\?/, ""),
    time: instantOf(visitor.time, zone),
    rules: rules
      .map((rule, place) => ({ ...rule, name: rule.name || t.rule(defaultNumber(rules, place)) }))
      .filter(isComplete)
      .map((rule) => ruleOf(rule, zone)),
  };
  const asked = useDebounced(JSON.stringify(visit), 400);
  const trial = useQuery({
    queryKey: queryKeys.linkTrial(link.id, asked),
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) =>
      body(
        api.POST("/api/v1/links/{id}/test", {
          signal,
          params: { path: { id: link.id } },
          body: JSON.parse(asked) as Schemas["TestVisit"],
        }),
      ),
  });
  return (
    <Card aria-label={t.tester} className="top-4 lg:sticky">
      <CardHeader title={t.tester} description={t.testerHint} />
      <div className="grid grid-cols-2 gap-3 p-4">
        {Object.entries(traits).map(([trait, kind]) => (
          <Field key={trait} label={t.conditions[kind]}>
            <Combobox
              label={t.conditions[kind]}
              creatable={kind === "languages"}
              options={[{ value: "", label: t.unknown }, ...choices[kind]]}
              selected={[visitor[trait as keyof typeof traits]]}
              onPick={(value) => set({ [trait]: value })}
            />
          </Field>
        ))}
        {rules.some((rule) => rule.apps) && (
          <Field label={t.conditions.apps} className="col-span-2">
            <Combobox
              creatable
              label={t.conditions.apps}
              options={[{ value: "", label: t.unknown }, ...choices.apps]}
              selected={[visitor.app]}
              onPick={(app) => set({ app })}
            />
          </Field>
        )}
        {rules.some((rule) => rule.regions) && (
          <Field label={t.conditions.regions} className="col-span-2">
            <Input
              placeholder={t.regionExample}
              value={visitor.region}
              onChange={(event) => set({ region: event.target.value })}
            />
          </Field>
        )}
        {rules.some((rule) => rule.query) && (
          <Field label={t.conditions.query} className="col-span-2">
            <Input
              placeholder="utm_source=poster"
              value={visitor.query}
              onChange={(event) => set({ query: event.target.value })}
            />
          </Field>
        )}
        <Field label={t.conditions.time} hint={t.timeHint(zone)} className="col-span-2">
          <MomentInput zone={zone} value={visitor.time} onChange={(time) => set({ time })} />
        </Field>
        <div role="status" className="col-span-2 flex flex-col gap-2">
          {trial.error ? <ErrorNotice error={trial.error} /> : trial.data && <Verdict result={trial.data} />}
          {unsaved && <p className="text-xs/normal text-muted">{t.unsaved}</p>}
        </div>
      </div>
    </Card>
  );
}

function Verdict({
  result: { outcome, rule, variant, url, app_url, has_password },
}: {
  result: Schemas["TestResult"];
}) {
  const appText = useAppText();
  const t = useRuleText();
  return (
    <div
      className={cn(
        "rounded-lg px-3 py-2.5 text-[13px] wrap-anywhere",
        outcome === "redirect" ? tones.accent : tones.warning,
      )}
    >
      <p className="font-medium">{rule ? t.byRule(rule) : variant ? t.byVariant(variant) : t.outcomes[outcome]}</p>
      {url && <p className="mt-0.5 line-clamp-4 text-ink">{readable(url)}</p>}
      {app_url && <p className="mt-0.5">{appText.triesApp(app_url)}</p>}
      {has_password && <p className="mt-0.5">{t.locked}</p>}
    </div>
  );
}
