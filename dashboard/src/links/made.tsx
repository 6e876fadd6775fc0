import { Link } from "@tanstack/react-router";
import { Pencil, QrCode } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/ui/button";
import { CopyButton } from "@/ui/copy";
import { useUiText } from "@/ui/text";
import type { ShortLink } from "./api";
import { QrDialog } from "./qr-dialog";
import { useLinkText } from "./text";

/** What comes next for a link that was just made: copy it, print it or refine it. */
export function NextSteps({ link }: { link: ShortLink }) {
  const t = useLinkText();
  const ui = useUiText();
  const [showQr, setShowQr] = useState(false);
  return (
    <div className="flex shrink-0 gap-1.5">
      <CopyButton text={link.short_url} size="sm">
        {ui.copy}
      </CopyButton>
      <IconButton icon={QrCode} label={t.qr} variant="secondary" onClick={() => setShowQr(true)} />
      <Button asChild icon={Pencil} size="sm">
        <Link to="/links/$id" params={{ id: link.id }}>
          {t.edit}
        </Link>
      </Button>
      {showQr && <QrDialog link={link} onClose={() => setShowQr(false)} />}
    </div>
  );
}
