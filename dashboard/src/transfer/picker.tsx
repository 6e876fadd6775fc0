import { FileUp } from "lucide-react";
import { useRef, useState, type DragEvent } from "react";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Card, CardHeader } from "@/ui/page";
import { Segmented } from "@/ui/tabs";
import { save, type Kind } from "./run";
import { useText } from "./text";

const products = {
  links: ["Bitly", "Dub", "Kutt", "Rebrandly", "Shlink", "Short.io", "YOURLS", "Hoptrail"],
  clicks: ["Dub", "Shlink", "YOURLS", "Hoptrail"],
};
const templates = {
  links: "url,slug,title,tags,utm_source\nhttps://example.com/sale,spring,Spring sale,campaign,newsletter\n",
  clicks: "slug,time,ip,user_agent,referrer\n",
};

interface Props {
  kind: Kind;
  onKind: (kind: Kind) => void;
  onPick: (file: File | undefined) => void;
}

export function FilePicker({ kind, onKind, onPick }: Props) {
  const t = useText();
  const input = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const hover = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
  };
  const kinds = (["links", "clicks"] as const).map((value) => ({ value, label: t.kinds[value] }));
  return (
    <Card>
      <CardHeader
        title={t.import}
        description={t.importHint[kind]}
        actions={<Segmented label={t.whatToImport} value={kind} options={kinds} onChange={onKind} />}
      />
      <div className="p-4">
        <div
          onDragOver={hover}
          onDragLeave={hover}
          onDrop={(event) => {
            hover(event);
            onPick(event.dataTransfer.files[0]);
          }}
          className={cn(
            "flex flex-col items-center rounded-xl border border-dashed border-line-strong px-6 py-12 text-center transition-colors",
            over ? "border-accent bg-accent-soft" : "bg-canvas",
          )}
        >
          <span className="mb-4 grid size-11 place-items-center rounded-xl border bg-raised text-muted shadow-xs">
            <FileUp className="size-5" />
          </span>
          <p className="font-semibold">{t.drop}</p>
          <p className="mt-1 text-pretty text-muted">{t.dropHint}</p>
          <Button variant="primary" className="mt-5" onClick={() => input.current?.click()}>
            {t.choose}
          </Button>
          <input
            ref={input}
            type="file"
            hidden
            aria-label={t.file}
            accept=".csv,.tsv,.txt,.xlsx,.ndjson,.jsonl"
            onChange={(event) => onPick(event.target.files?.[0])}
          />
        </div>
        <div className="mt-4 flex flex-wrap items-center gap-1.5 text-[13px] text-muted">
          <span className="mr-1">{t.reads}</span>
          {products[kind].map((product) => (
            <Badge key={product}>{product}</Badge>
          ))}
          <button
            type="button"
            className="link max-sm:mt-1 max-sm:basis-full max-sm:text-left sm:ml-auto"
            onClick={() => save(new Blob(["\ufeff", templates[kind]]), `${kind}.csv`)}
          >
            {t.template}
          </button>
        </div>
      </div>
    </Card>
  );
}
