import { useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical, Trophy } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { FormDialog } from "@/ui/dialog";
import { Notice } from "@/ui/notice";
import { Card } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { readable, refreshLinks, type ShortLink } from "../api";
import { useReportText } from "./report-text";
import { VariantName } from "./variants";

type Result = Schemas["VariantResult"];

/** How the variants of a link's A/B test have done over its life. */
export function Results({ link, readOnly }: { link: ShortLink; readOnly: boolean }) {
  const t = useReportText();
  const [picking, setPicking] = useState<Result>();
  const results = useQuery({
    queryKey: queryKeys.linkVariants(link.id),
    refetchInterval: 10_000,
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/stats/variants", { signal, params: { query: { link: [link.id] } } })),
  });
  const running = link.variants.length > 0;
  return (
    <Loaded query={results}>
      {({ items, winner }) =>
        items.length === 0 ? (
          <Card>
            <Empty icon={FlaskConical} title={t.noTest}>
              {t.noTestHint}
            </Empty>
          </Card>
        ) : (
          <div className="flex flex-col gap-4">
            <Notice tone={running && winner ? "success" : "neutral"}>
              {!running ? t.ended : winner ? t.leads(winner) : t.tooClose}
            </Notice>
            {items.map((result, place) => (
              <Card
                key={result.name}
                aria-label={result.name}
                className={cn(result.name === winner && "border-success/50")}
              >
                <div className="flex min-h-13 items-center gap-3 border-b py-2 pr-2.5 pl-4">
                  <VariantName name={result.name} place={place} />
                  {result.name === winner && (
                    <Badge tone="success" icon={Trophy}>
                      {t.leader}
                    </Badge>
                  )}
                  <span className="w-0 grow truncate text-[13px] text-muted">{readable(result.url)}</span>
                  {!readOnly && result.url && (
                    <Button
                      size="sm"
                      variant={result.name === winner ? "primary" : "secondary"}
                      onClick={() => setPicking(result)}
                    >
                      {t.pick}
                    </Button>
                  )}
                </div>
                <Figures result={result} scale={Math.max(...items.map((each) => each.rate_high)) || 1} />
              </Card>
            ))}
            <p className="max-w-3xl text-xs/normal text-muted">{t.method}</p>
            {picking && <PickWinner id={link.id} variant={picking} onClose={() => setPicking(undefined)} />}
          </div>
        )
      }
    </Loaded>
  );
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
            {result.clicks > 0 ? format.percent(result.conversion_rate) : "–"}
          </span>
          {result.clicks > 0 && (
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
            </>
          )}
        </dd>
      </div>
    </dl>
  );
}

function PickWinner({ id, variant, onClose }: { id: string; variant: Result; onClose: () => void }) {
  const t = useReportText();
  const pick = useMutation({
    meta: { inline: true },
    mutationFn: () =>
      api.POST("/api/v1/links/{id}/winner", { params: { path: { id } }, body: { variant: variant.name } }),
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
