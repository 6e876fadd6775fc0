import { useQuery } from "@tanstack/react-query";
import { Navigate, useSearch } from "@tanstack/react-router";
import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { ReportHeader } from "@/brand/report-header";
import type { Search } from "@/app/search";
import { readable } from "@/links/api";
import { Page, useTitle } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Board } from "./board";
import { AnalyticsProvider } from "./context";
import { ExportMenu } from "./export-menu";
import { AsOf } from "./freshness";
import { isRefusal } from "./queries";
import { ReportLock } from "./report-lock";
import { useToolText } from "./text";
import { parseView, searchOf } from "./view";

/** A shared report, which anyone who has its address can read. */
export function ReportPage() {
  const t = useToolText();
  const report = useQuery({
    queryKey: queryKeys.openReport,
    queryFn: ({ signal }) => body(api.GET("/api/v1/report", { signal })),
    refetchInterval: 30_000,
  });
  if (report.error instanceof ApiError && report.error.code === "report_locked") {
    return <ReportLock onOpen={() => queries.invalidateQueries()} />;
  }
  const gone = isRefusal(report.error);
  return (
    <div className="min-h-dvh">
      <ReportHeader opened={Boolean(report.data) && !gone}>
        {report.data && !gone && (
          <span className="truncate border-l pl-3 text-muted">{t.sharedBy(report.data.workspace)}</span>
        )}
      </ReportHeader>
      <main>
        {gone ? (
          <Gone />
        ) : (
          <Loaded query={report}>
            {({ name, tag, link, view, whole_workspace, workspace }) => (
              <Opening view={view}>
                <AnalyticsProvider reader={{}}>
                  <Page
                    title={
                      name ||
                      tag ||
                      view?.name ||
                      (whole_workspace && workspace) ||
                      link?.title ||
                      readable(link?.short_url ?? t.report)
                    }
                    description={<AsOf />}
                    actions={<ExportMenu />}
                    className="gap-4 md:pt-3"
                  >
                    <Board />
                  </Page>
                </AnalyticsProvider>
              </Opening>
            )}
          </Loaded>
        )}
      </main>
    </div>
  );
}

/** Starts the report of a saved view with its range, zone and metric, unless the address names some. */
function Opening({ view, children }: { view?: Schemas["ReportView"]; children: ReactNode }) {
  const search: Search = useSearch({ strict: false });
  if (!view || search.tz) return children;
  return <Navigate to="." search={searchOf(parseView({ ...view, ...search }))} replace />;
}

function Gone() {
  const t = useToolText();
  useTitle(t.report);
  return (
    <Empty icon={Unlink} title={t.reportGone} className="min-h-[70dvh]">
      {t.reportGoneHint}
    </Empty>
  );
}
