import { useMutation, useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { api, body, queries } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { EntryPage } from "@/app/appearance";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { ErrorNotice } from "@/ui/notice";
import { Loaded } from "@/ui/states";

const useText = messages(
  {
    ask: "Stop this report?",
    gets: (email: string, name: string, workspace: string) => `${email} gets “${name}” from ${workspace}.`,
    stop: "Unsubscribe",
    stopped: "You are unsubscribed",
    getsNoMore: (email: string, name: string) => `“${name}” is no longer sent to ${email}.`,
    resume: "Undo",
    gone: "This link no longer works",
    goneHint:
      "The report has been deleted, or your address was taken off it. If you still get it, use the newest mail’s link.",
  },
  {
    ask: "退订此报告？",
    gets: (email, name, workspace) => `${email} 正在接收 ${workspace} 的“${name}”。`,
    stop: "退订",
    stopped: "已退订",
    getsNoMore: (email, name) => `“${name}”将不再发送到 ${email}。`,
    resume: "撤销退订",
    gone: "此链接已失效",
    goneHint: "报告已被删除，或你的地址已被移除。如果仍然收到，请使用最新邮件中的链接。",
  },
);

/** The page behind a report's unsubscribe link. It has no form, since some mail scanners submit those. */
export function Unsubscribe() {
  const t = useText();
  const { token } = useParams({ from: "/unsubscribe/$token" });
  const queryKey = queryKeys.subscription(token);
  const subscription = useQuery({
    queryKey,
    queryFn: () => body(api.GET("/api/v1/subscription", { params: { query: { token } } })),
  });
  const set = useMutation({
    meta: { inline: true },
    mutationFn: (subscribed: boolean) => api.PUT("/api/v1/subscription", { body: { token, subscribed } }),
    onSuccess: () => queries.invalidateQueries({ queryKey }),
  });
  if (subscription.error instanceof ApiError && subscription.error.status === 404) {
    return <EntryPage title={t.gone} description={t.goneHint} />;
  }
  return (
    <EntryPage title={subscription.data?.subscribed === false ? t.stopped : t.ask}>
      <Loaded query={subscription} rows={2}>
        {({ email, name, workspace, subscribed }) => (
          <>
            <p className="wrap-anywhere text-muted">
              {subscribed ? t.gets(email, name, workspace) : t.getsNoMore(email, name)}
            </p>
            <ErrorNotice error={set.error} />
            <Button
              size="lg"
              variant={subscribed ? "primary" : "secondary"}
              busy={set.isPending}
              // The second half of a double click must not undo the first.
              onClick={(event) => event.detail < 2 && set.mutate(!subscribed)}
            >
              {subscribed ? t.stop : t.resume}
            </Button>
          </>
        )}
      </Loaded>
    </EntryPage>
  );
}
