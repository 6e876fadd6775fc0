import { useMutation } from "@tanstack/react-query";
import { Link, useMatch } from "@tanstack/react-router";
import { Bot, Download, ListFilter, MapPin, MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, queries } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/states";
import { toast } from "@/ui/toast";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { without } from "./filters";
import { useSummary } from "./queries";

/** Why the chart is empty, and what to try next. */
export function NoClicks() {
  const t = useCardText();
  const { view, metric, running, reader, change } = useAnalytics();
  const bots = useSummary().data?.bots ?? 0;
  const onAnalytics = useMatch({ from: "/app/analytics", shouldThrow: false, select: () => true });
  const className = "h-full py-0";
  if (metric === "bots") return <Quiet>{t.noBots}</Quiet>;
  if (bots > 0) {
    const action = <Button onClick={() => change({ traffic: "bot" })}>{t.showBots}</Button>;
    return (
      <Empty icon={Bot} title={t.onlyBots(bots)} action={action} className={className}>
        {t.onlyBotsHint}
      </Empty>
    );
  }
  const allTime = view.range !== "all" && <Button onClick={() => change({ range: "all" })}>{t.showAllTime}</Button>;
  // A link or a tag is what the page is about, more than a filter on it.
  if (without(view.filters, "link", "tag").length > 0) {
    const clear = <Button onClick={() => change({ filters: [] })}>{t.clearFilters}</Button>;
    return (
      <Empty
        icon={ListFilter}
        title={t.noMatch}
        action={
          <>
            {clear}
            {allTime}
          </>
        }
        className={className}
      />
    );
  }
  const toLinks = onAnalytics && (
    <Button asChild>
      <Link to="/links">{t.toLinks}</Link>
    </Button>
  );
  return (
    <Empty
      icon={MousePointerClick}
      title={t.noClicks}
      action={
        <>
          {toLinks}
          {allTime}
        </>
      }
      className={className}
    >
      {running && reader.workspace && t.noClicksHint}
    </Empty>
  );
}

/** A few words in place of a card's rows. */
export function Quiet({ children }: { children: ReactNode }) {
  return <p className="grid h-full min-h-32 place-items-center px-10 text-center text-pretty text-muted">{children}</p>;
}

/** Offers the download without which clicks have only a country. */
export function NeedsCities() {
  const t = useCardText();
  const { reader } = useAnalytics();
  const download = useMutation({
    mutationFn: () => body(api.POST("/api/v1/admin/geoip/update")),
    onSuccess(geoip) {
      queries.setQueryData(queryKeys.geoip, geoip);
      toast(t.downloaded);
    },
  });
  const action = reader.admin && (
    <Button icon={Download} busy={download.isPending} onClick={() => download.mutate()}>
      {t.download}
    </Button>
  );
  return (
    <Empty icon={MapPin} title={t.needsCities} action={action} className="h-full py-6">
      {reader.admin ? t.needsCitiesAdmin : t.needsCitiesMember}
    </Empty>
  );
}
