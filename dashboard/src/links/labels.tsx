import { FlaskConical, Lock, Split } from "lucide-react";
import { Badge } from "@/ui/badge";
import type { ShortLink } from "./api";
import { BrokenBadge } from "./broken";
import { useLinkText } from "./text";

/** What is special about a link: why it does not redirect, or how it decides. */
export function LinkLabels({ link }: { link: ShortLink }) {
  const t = useLinkText().labels;
  const now = new Date();
  return (
    <>
      {link.taken_down && <Badge tone="danger">{t.takenDown}</Badge>}
      <BrokenBadge link={link} />
      {link.starts_at && new Date(link.starts_at) > now && <Badge tone="accent">{t.scheduled}</Badge>}
      {link.expires_at && new Date(link.expires_at) <= now && <Badge tone="warning">{t.expired}</Badge>}
      {!!link.max_clicks && (link.used_clicks ?? 0) >= link.max_clicks && <Badge tone="warning">{t.usedUp}</Badge>}
      {link.counting && <Badge tone="warning">{t.counting}</Badge>}
      {link.has_password && <Badge icon={Lock}>{t.password}</Badge>}
      {link.rules.length > 0 && <Badge icon={Split}>{t.rules(link.rules.length)}</Badge>}
      {link.variants.length > 0 && <Badge icon={FlaskConical}>{t.test}</Badge>}
      {link.sample && <Badge className="border border-dashed border-line-strong bg-transparent">{t.sample}</Badge>}
    </>
  );
}
