import { useQuery } from "@tanstack/react-query";
import { Unlink } from "lucide-react";
import { queryKeys } from "@/api/query-keys";
import { useBrokenText } from "../broken";
import { fetchLinks } from "./fetch";
import { ToolButton, type FilterProps } from "./filters";

/** It shows only while it is on, or a link is broken. */
export function BrokenFilter({ view: { status, broken }, onChange }: FilterProps) {
  const t = useBrokenText();
  const { data } = useQuery({
    queryKey: queryKeys.brokenLinks(status),
    queryFn: ({ signal }) => fetchLinks({ status, broken: "true" }, 1, "", signal),
  });
  const on = broken !== undefined;
  if (!on && !data?.items.length) return null;
  return (
    <ToolButton icon={Unlink} on={on} aria-pressed={on} onClick={() => onChange({ broken: on ? undefined : "true" })}>
      {t.broken}
    </ToolButton>
  );
}
