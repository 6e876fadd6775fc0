import type { ReactNode } from "react";
import { PublicHeader } from "@/app/appearance";
import { useLook } from "./api";
import { BrandMark } from "./mark";

/** The top of a shared report: the workspace's brand, or else Hoptrail's logo and the children. */
export function ReportHeader({ opened, children }: { opened: boolean; children: ReactNode }) {
  const { data: look, isPending } = useLook(opened);
  if (opened && isPending) return <PublicHeader mark={<span />} />;
  if (!look?.logo && !look?.color) return <PublicHeader>{children}</PublicHeader>;
  return (
    <div className={look.color && "border-t-4"} style={{ borderColor: look.color }}>
      <PublicHeader mark={<BrandMark {...look} />} />
    </div>
  );
}
