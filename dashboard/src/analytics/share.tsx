import { useMutation, useQuery } from "@tanstack/react-query";
import { Share2 } from "lucide-react";
import { useState } from "react";
import { api, body, queries } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { stringifySearch } from "@/app/search";
import { ProtectionFields, protectionOf, unprotected } from "@/settings/report-protection";
import { RevokeReport } from "@/settings/reports";
import { Button } from "@/ui/button";
import { CopyInput } from "@/ui/copy";
import { Dialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { useAnalytics } from "./context";
import { soleValue } from "./filters";
import { useToolText } from "./text";
import { searchOf } from "./view";

export function ShareButton() {
  const t = useToolText();
  const { view, span, reader } = useAnalytics();
  const [open, setOpen] = useState(false);
  // "Last 7 days" would be other days by the time the colleague looks.
  const address = location.origin + location.pathname + stringifySearch(searchOf({ ...view, range: span }));
  const link = soleValue(view.filters, "link");
  const tag = link ? undefined : soleValue(view.filters, "tag");
  return (
    <>
      <Button icon={Share2} onClick={() => setOpen(true)} className="max-sm:px-2.5">
        <span className="max-sm:sr-only">{t.share}</span>
      </Button>
      {open && (
        <Dialog title={t.shareTitle} size="md" onClose={() => setOpen(false)}>
          <Field label={t.colleague} hint={t.colleagueHint}>
            <CopyInput value={address} />
          </Field>
          {reader.canEdit && (
            <div className="flex flex-col gap-3 border-t pt-4">
              <div>
                <h3 className="text-[13px] font-medium">{t.client}</h3>
                <p className="mt-0.5 text-xs/normal wrap-anywhere text-muted">
                  {link || tag ? t.clientHint(tag ? t.theTag(tag) : t.thisLink) : t.clientNeedsSubject}
                </p>
              </div>
              {(link || tag) && <Reports link={link} tag={tag} />}
            </div>
          )}
        </Dialog>
      )}
    </>
  );
}

/** The shared reports of one link or tag, or the form for its first. */
function Reports({ link, tag }: { link?: string; tag?: string }) {
  const t = useToolText();
  const [name, setName] = useState("");
  const [protection, setProtection] = useState(unprotected);
  const [revoking, setRevoking] = useState<string>();
  const reports = useQuery({
    queryKey: queryKeys.reportsOf(link, tag),
    async queryFn({ signal }) {
      const { items } = await body(api.GET("/api/v1/reports", { signal }));
      return items.filter((report) => (link ? report.link?.id === link : report.tag === tag));
    },
  });
  const create = useMutation({
    mutationFn: () => api.POST("/api/v1/reports", { body: { link_id: link, tag, name, ...protectionOf(protection) } }),
    onSuccess: () => queries.invalidateQueries({ queryKey: queryKeys.reports }),
  });
  const form = (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate();
      }}
    >
      <Field label={t.reportName}>
        <Input value={name} maxLength={100} placeholder={tag} onChange={(event) => setName(event.target.value)} />
      </Field>
      <ProtectionFields value={protection} onChange={setProtection} />
      <Button type="submit" variant="primary" className="self-end" busy={create.isPending}>
        {t.createReport}
      </Button>
    </form>
  );
  return (
    <>
      <Loaded query={reports} rows={1}>
        {(items) =>
          items.length === 0
            ? form
            : items.map((report) => (
                <div key={report.id} className="flex items-end gap-2">
                  <Field label={t.reportAddress} className="grow">
                    <CopyInput value={report.url} />
                  </Field>
                  <Button variant="ghost" onClick={() => setRevoking(report.id)}>
                    {t.revoke}
                  </Button>
                </div>
              ))
        }
      </Loaded>
      {revoking && <RevokeReport id={revoking} onClose={() => setRevoking(undefined)} />}
    </>
  );
}
