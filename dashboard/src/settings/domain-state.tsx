import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy";
import { FormDialog } from "@/ui/dialog";
import { ErrorNotice, Notice } from "@/ui/notice";
import { toast } from "@/ui/toast";
import { useStateText } from "./domain-text";
import { useFormMutation } from "./forms";

type Status = Schemas["DomainStatus"];

const tones: Record<Status["dns"]["state"] | Status["certificate"]["state"] | Status["ownership"], Tone> = {
  unchecked: "neutral",
  ok: "success",
  missing: "warning",
  elsewhere: "warning",
  failed: "warning",
  none: "neutral",
  proxy: "neutral",
  pending: "accent",
  valid: "success",
  expired: "danger",
  failing: "danger",
  unneeded: "neutral",
  unproven: "warning",
  proven: "success",
  lost: "danger",
};

/** What the server last found out. Asking for it causes no look-up, so the page can follow a certificate's order. */
export function useDomainStatuses() {
  return useQuery({
    queryKey: queryKeys.domainStatuses,
    queryFn: () => body(api.GET("/api/v1/domains/status")),
    refetchInterval: 5000,
  });
}

/** A host's DNS, certificate and ownership, and what to do about each. */
export function DomainState({ status, mayCheck }: { status: Status; mayCheck: boolean }) {
  const t = useStateText();
  const format = useFormat();
  const { id, dns, certificate, ownership, proof } = status;
  const check = useFormMutation(
    () => api.POST("/api/v1/domains/{id}/check", { params: { path: { id: id ?? "" } } }),
    [queryKeys.domainStatuses],
  );
  if (ownership === "lost") {
    return (
      <Notice tone="warning" className="mt-2">
        {t.lost}
      </Notice>
    );
  }
  // An IP address or localhost needs no record.
  const named = dns.records.length > 0;
  const valid = certificate.state === "valid";
  const retry = certificate.problem && certificate.next_order_at;
  const facts = [
    dns.addresses.length > 0 && t.leadsTo(dns.addresses.join(", ")),
    dns.checked_at && t.checked(format.ago(dns.checked_at)),
    valid && certificate.expires_at && t.until(format.date(certificate.expires_at)),
  ].filter(Boolean);
  return (
    <div className="mt-2 flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-1.5">
        {named && <Badge tone={tones[dns.state]}>{t.dns[dns.state]}</Badge>}
        {valid && certificate.problem ? (
          <Badge tone="warning">{t.renewalFails}</Badge>
        ) : (
          <Badge tone={tones[certificate.state]}>{t.certificate[certificate.state]}</Badge>
        )}
        {ownership !== "unneeded" && <Badge tone={tones[ownership]}>{t.ownership[ownership]}</Badge>}
        {mayCheck && named && id && (
          <Button
            variant="ghost"
            size="sm"
            icon={RefreshCw}
            aria-label={t.checkHost(status.host)}
            busy={check.isPending}
            onClick={() => check.mutate()}
          >
            {t.check}
          </Button>
        )}
      </div>
      <ErrorNotice error={check.error} />
      {facts.length > 0 && <p>{facts.join(" ")}</p>}
      {dns.state === "failed" && <p>{t.problem(dns.problem ?? "")}</p>}
      {named && dns.state !== "ok" && !(valid && dns.state === "unchecked") && (
        <Records hint={dns.state === "elsewhere" ? t.replaceRecords : t.addRecords} records={dns.records} />
      )}
      {proof && <Records hint={t.prove} records={[proof]} />}
      {certificate.problem && (
        <Notice tone={certificate.state === "proxy" ? "neutral" : "warning"}>
          <span className="block font-medium">{t.why}</span>
          {t.problem(certificate.problem)}
          {retry && <span className="block">{t.nextTry(format.dateTime(retry))}</span>}
        </Notice>
      )}
    </div>
  );
}

function Records({ hint, records }: { hint?: string; records: Schemas["DNSRecord"][] }) {
  const t = useStateText();
  const part = (label: string, text: string, copy = true) => (
    <div className="flex min-h-8 items-center gap-2">
      <dt className="w-11 shrink-0 text-muted">{label}</dt>
      <dd className="flex min-w-0 items-center gap-1 text-ink">
        {text ? <code className="wrap-anywhere">{text}</code> : t.yourAddress}
        {copy && text && <CopyButton text={text} label={t.copy(text)} className="shrink-0" />}
      </dd>
    </div>
  );
  return (
    <div className="flex flex-col gap-1 text-[13px]">
      {hint && <p>{hint}</p>}
      {records.map(({ type, name, value }) => (
        <dl key={type + value} className="flex flex-wrap gap-x-6 rounded-lg border px-3 py-1 max-sm:flex-col">
          {part(t.type, type, false)}
          {part(t.name, name)}
          {part(t.value, value)}
        </dl>
      ))}
    </div>
  );
}

interface ClaimProps {
  host: string;
  proof: Schemas["DNSRecord"];
  /** What was typed beside the host. */
  fields: Schemas["DomainEdit"];
  onClose: () => void;
}

/** Takes a host from the workspace that registered it first. */
export function ClaimDomain({ host, proof, fields, onClose }: ClaimProps) {
  const t = useStateText();
  const claim = useFormMutation(
    async () => {
      const { id } = await body(api.POST("/api/v1/domains/claim", { body: { host } }));
      await api.PATCH("/api/v1/domains/{id}", { params: { path: { id: id ?? "" } }, body: fields });
    },
    [queryKeys.links],
    () => {
      toast(t.claimed(host));
      onClose();
    },
  );
  return (
    <FormDialog
      title={t.claimTitle(host)}
      description={t.claimHint}
      action={t.claim}
      status={claim}
      onSubmit={claim.mutate}
      onClose={onClose}
    >
      <Records records={[proof]} />
    </FormDialog>
  );
}
