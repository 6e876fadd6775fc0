import { Link } from "@tanstack/react-router";
import { ChevronLeft } from "lucide-react";
import { useLinkText } from "./text";

export function BackToLinks() {
  const t = useLinkText();
  return (
    <Link
      to="/links"
      activeOptions={{ exact: true }}
      className="-ml-1 flex w-fit items-center gap-0.5 rounded-sm text-[13px] text-muted hover:text-ink"
    >
      <ChevronLeft />
      {t.links}
    </Link>
  );
}
