import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical, Trophy } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { FormDialog } from "@/ui/dialog";
import { Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Card } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { readable, refreshLinks, type ShortLink } from "../api";
import { useReportText } from "./report-text";
import { VariantName } from "./variants";

type Result = Schemas["VariantResult"];
type Outcome = Schemas["VariantResults"];
type Test = Schemas["ABTest"];

/** How the variants have done in one of a link's A/B tests, at first the latest. */
export function Results({ link, readOnly }: { link: ShortLink; readOnly: boolean }) {
  const t = useReportText();
  const [number, setNumber] = useState<number>();
  // The test goes along, since a colleague may start another while the question is open.
  const [picking, setPicking] = useState<{ variant: Result; test: number }>();
  const results = useQuery({
    queryKey: queryKeys.linkVariants(link.id, number),
    refetchInterval: 10_000,
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/stats/variants", { signal, params: { query: { link: [link.id], test: number } } })),
  });
  const stale = results.isPlaceholderData;
  return (
    <Loaded query={results}>
      {(outcome) => {
        const { items, winner, test, tests } = outcome;
        if (!test) {
          return (
            <Card>
              <Empty icon={FlaskConical} title={t.noTest}>
                {t.noTestHint}
              </Empty>
            </Card>
          );
        }
        return (
          <div aria-busy={stale} className={cn("flex flex-col gap-4", stale && "opacity-60")}>
            <TestChoice tests={tests} shown={test} chosen={number} onChange={setNumber} />
            <Verdict outcome={outcome} test={test} tracked={link.pass_click_id} />
            {items.map((result, place) => (
              <Card
                key={result.name}
                aria-label={result.name}
                className={cn(result.name === winner && "border-success/50")}
              >
                <div className="flex min-h-13 flex-wrap items-center gap-x-3 gap-y-1 border-b py-2 pr-2.5 pl-4">
                  <VariantName name={result.name} place={place} />
                  {result.name === winner && (
                    <Badge tone="success" icon={Trophy}>
                      {t.leader}
                    </Badge>
                  )}
                  <span className="truncate text-[13px] text-muted max-sm:order-last max-sm:w-full sm:w-0 sm:grow">
                    {readable(result.destination)}
                  </span>
                  {!readOnly && !test.ended_at && (
                    <Button
                      size="sm"
                      variant={result.name === winner ? "primary" : "secondary"}
                      onClick={() => setPicking({ variant: result, test: test.number })}
                      className="ml-auto"
                    >
                      {t.pick}
                    </Button>
                  )}
                </div>
                <Figures result={result} scale={Math.max(...items.map((each) => each.rate_high)) || 1} />
              </Card>
            ))}
            <p className="max-w-3xl text-xs/normal text-muted">{t.method}</p>
            {picking && <PickWinner id={link.id} {...picking} onClose={() => setPicking(undefined)} />}
          </div>
        );
      }}
    </Loaded>
  );
}

interface ChoiceProps {
  tests: Test[];
  shown: Test;
  chosen?: number;
  onChange: (number: number) => void;
}

function TestChoice({ tests, shown, chosen, onChange }: ChoiceProps) {
  const t = useReportText();
  const format = useFormat();
  const started = format.dateTime(shown.started_at);
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-[13px] text-muted">
      {tests.length > 1 && (
        <Select
          aria-label={t.whichTest}
          value={chosen ?? shown.number}
          onChange={(event) => onChange(Number(event.target.value))}
          className="w-48 text-ink"
        >
          {tests.map(({ number, ended_at }) => (
            <option key={number} value={number}>
              {t.testName(number, !ended_at)}
            </option>
          ))}
        </Select>
      )}
      {shown.ended_at ? t.ran(started, format.dateTime(shown.ended_at)) : t.since(started)}
    </div>
  );
}

/** Rounds up to two significant digits, since more would claim a precision that the estimate lacks. */
function roughly(count: number) {
  const step = 10 ** Math.max(String(count).length - 2, 0);
  return Math.ceil(count / step) * step;
}

function Verdict({ outcome, test, tracked }: { outcome: Outcome; test: Test; tracked: boolean }) {
  const t = useReportText();
  const format = useFormat();
  const { items, winner, visitors_needed: needed } = outcome;
  if (test.ended_at) {
    const verdict = winner ? t.led(winner) : t.undecided;
    return <Notice>{t.ended(verdict, test.picked)}</Notice>;
  }
  if (winner) return <Notice tone="success">{t.leads(winner)}</Notice>;
  if (!tracked) return <Notice tone="warning">{t.untracked}</Notice>;
  if (items.every((each) => each.converting_visitors === 0)) return <Notice>{t.noConversions}</Notice>;
  return <Notice>{needed ? t.needs(format.number(roughly(needed)), needed) : t.tooClose}</Notice>;
}

/** scale is the rate at the right end of the bar. All variants share it, so that an overlap can be seen. */
function Figures({ result, scale }: { result: Result; scale: number }) {
  const t = useReportText();
  const format = useFormat();
  const at = (rate: number) => `${(rate / scale) * 100}%`;
  const revenue = Object.entries(result.revenue).map(([currency, amount]) => format.money(amount, currency));
  const figures = [
    [t.visitors, format.number(result.visitors)],
    [t.clicks, format.number(result.clicks)],
    [t.conversions, format.number(result.conversions)],
    [t.revenue, revenue.join("\n") || "–"],
  ];
  return (
    <dl className="grid grid-cols-2 gap-4 p-4 sm:grid-cols-4 lg:grid-cols-[1fr_1fr_1fr_1.5fr_3fr]">
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="text-lg font-semibold whitespace-pre-line tabular-nums">{value}</dd>
        </div>
      ))}
      <div className="max-lg:col-span-full">
        <dt className="text-xs text-muted">{t.rate}</dt>
        <dd>
          <span className="mr-2 text-lg font-semibold tabular-nums">
            {result.visitors > 0 ? format.percent(result.conversion_rate) : "–"}
          </span>
          {result.visitors > 0 && (
            <>
              <span className="text-xs text-muted">
                {t.range(format.percent(result.rate_low), format.percent(result.rate_high))}
              </span>
              <div className="relative mt-1.5 h-2 rounded-full bg-subtle">
                <span
                  className="absolute h-full rounded-full bg-chart-1/40"
                  style={{ left: at(result.rate_low), width: at(result.rate_high - result.rate_low) }}
                />
                <span
                  className="absolute -top-0.5 size-3 -translate-x-1/2 rounded-full border-2 border-surface bg-chart-1"
                  style={{ left: at(result.conversion_rate) }}
                />
              </div>
              <p className="mt-1.5 text-xs text-muted">
                {t.converted(format.number(result.converting_visitors), format.number(result.visitors))}
              </p>
            </>
          )}
        </dd>
      </div>
    </dl>
  );
}

interface PickProps {
  id: string;
  variant: Result;
  test: number;
  onClose: () => void;
}

function PickWinner({ id, variant, test, onClose }: PickProps) {
  const t = useReportText();
  const pick = useMutation({
    meta: { inline: true },
    mutationFn: () =>
      api.POST("/api/v1/links/{id}/winner", { params: { path: { id } }, body: { variant: variant.name, test } }),
    onError: () => void refreshLinks(),
    async onSuccess() {
      await refreshLinks();
      toast(t.picked(variant.name));
      onClose();
    },
  });
  return (
    <FormDialog
      title={t.pickTitle(variant.name)}
      description={t.pickHint(readable(variant.url))}
      action={t.pickAction}
      status={pick}
      onSubmit={pick.mutate}
      onClose={onClose}
    />
  );
}
