import { useQuery } from "@tanstack/react-query";
import { FileJson, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { apiFetch } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { PublicHeader } from "@/app/appearance";
import { Button } from "@/ui/button";
import { SearchInput } from "@/ui/field";
import { Card, Page } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { sectionsOf, type Document } from "./document";
import { OperationRow } from "./operation";
import { useReferenceText } from "./text";

const address = "/api/openapi.json";

export function ReferencePage() {
  const t = useReferenceText();
  const spec = useQuery({
    queryKey: queryKeys.openapi,
    staleTime: Infinity,
    queryFn: async () => (await (await apiFetch(new Request(address))).json()) as Document,
  });
  const download = (
    <Button asChild icon={FileJson}>
      <a href={address}>{t.download}</a>
    </Button>
  );
  return (
    <div className="min-h-dvh">
      <PublicHeader />
      <main>
        <Page title={t.title} actions={download} className="max-w-7xl">
          <p className="-mt-2 max-w-3xl text-muted">{t.intro}</p>
          <Loaded query={spec}>{(data) => <Sections spec={data} />}</Loaded>
        </Page>
      </main>
    </div>
  );
}

function Sections({ spec }: { spec: Document }) {
  const t = useReferenceText();
  const ui = useUiText();
  const [search, setSearch] = useState("");
  // The browser looked for the fragment before the document had loaded.
  useEffect(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);
  const wanted = search.trim().toLowerCase();
  const sections = sectionsOf(spec)
    .map(({ tag, operations }) => ({
      tag,
      operations: operations.filter((o) => `${o.method} ${o.path} ${o.summary} ${tag}`.toLowerCase().includes(wanted)),
    }))
    .filter(({ operations }) => operations.length > 0);
  return (
    <div className="grid items-start gap-6 md:grid-cols-[13rem_1fr]">
      <div className="md:sticky md:top-4">
        <SearchInput label={t.search} value={search} onChange={(event) => setSearch(event.target.value)} />
        <nav aria-label={t.sections} className="mt-3 max-md:hidden">
          {sections.map(({ tag, operations }) => (
            <a
              key={tag}
              href={`#${tag}`}
              className="flex h-8 items-center justify-between rounded-lg px-3 hover:bg-ink/5"
            >
              {tag}
              <span className="text-xs text-muted tabular-nums">{operations.length}</span>
            </a>
          ))}
        </nav>
      </div>
      <div className="flex min-w-0 flex-col gap-7">
        {sections.map(({ tag, operations }) => (
          <div key={tag} id={tag} className="scroll-mt-4">
            <h2 className="mb-2.5 text-base font-semibold">{tag}</h2>
            <Card className="divide-y overflow-hidden">
              {operations.map((operation) => (
                <OperationRow key={operation.operationId} spec={spec} operation={operation} />
              ))}
            </Card>
          </div>
        ))}
        {sections.length === 0 && <Empty icon={SearchX} title={ui.noMatch} />}
      </div>
    </div>
  );
}
