import { ChevronRight, KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { CopyButton } from "@/ui/copy";
import {
  curlOf,
  exampleOf,
  resolve,
  typeOf,
  type Document,
  type Operation,
  type Parameter,
  type Payload,
  type Schema,
} from "./document";
import { useReferenceText } from "./text";

const methodTones: Record<string, Tone> = { GET: "accent", POST: "success", DELETE: "danger" };

/** One route, which unfolds. Its address is the page's with its operation id as the fragment. */
export function OperationRow({ spec, operation }: { spec: Document; operation: Operation }) {
  const id = operation.operationId;
  const [open, setOpen] = useState(location.hash === `#${id}`);
  return (
    <details
      id={id}
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      className="group/route scroll-mt-4"
    >
      <summary className="flex list-none items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-subtle/60">
        <Badge tone={methodTones[operation.method] ?? "warning"} className="w-15 justify-center font-mono">
          {operation.method}
        </Badge>
        <span className="flex min-w-0 grow flex-wrap items-baseline justify-between gap-x-4">
          <code className="text-[13px] font-medium wrap-anywhere">{operation.path}</code>
          <span className="text-[13px] text-muted">{operation.summary}</span>
        </span>
        <ChevronRight className="text-muted transition-transform group-open/route:rotate-90" />
      </summary>
      {open && <Details spec={spec} operation={operation} />}
    </details>
  );
}

function Details({ spec, operation }: { spec: Document; operation: Operation }) {
  const t = useReferenceText();
  const all = operation.parameters ?? [];
  const isFilter = ({ name }: Parameter) => all.some((other) => other.name === `${name.replace(/\.not$/, "")}.not`);
  const rows = (parameters: Parameter[]) =>
    parameters.map((each) => <FieldRow key={each.name} spec={spec} {...each} />);
  const filters = all.filter(isFilter);
  const responses = Object.entries(operation.responses ?? {});
  const success = responses.find(([status]) => status.startsWith("2"));
  const answer = success?.[1].content?.["application/json"]?.schema;
  return (
    <div className="grid gap-6 border-t border-dashed px-4 pt-4 pb-5 lg:grid-cols-2">
      <div className="flex min-w-0 flex-col gap-5">
        <div className="flex flex-col items-start gap-2">
          <Badge icon={KeyRound}>{(t.access as Record<string, string>)[operation["x-access"] ?? "public"]}</Badge>
          {operation.description && <p className="whitespace-pre-line text-muted">{operation.description}</p>}
        </div>
        {all.length > 0 && (
          <Part title={t.parameters}>
            {rows(all.filter((each) => !isFilter(each)))}
            {filters.length > 0 && <Nested label={t.filters(filters.length)}>{rows(filters)}</Nested>}
          </Part>
        )}
        {operation.requestBody && <PayloadPart title={t.body} spec={spec} payload={operation.requestBody} request />}
        {success && <PayloadPart title={`${t.answer} · ${success[0]}`} spec={spec} payload={success[1]} />}
        <Part title={t.otherAnswers}>
          {responses
            .filter(([status]) => status !== success?.[0])
            .map(([status, { description }]) => (
              <p key={status} className="pt-1.5 text-[13px] text-muted">
                <code className="mr-2 text-ink">{status}</code>
                {description}
              </p>
            ))}
        </Part>
      </div>
      <div className="flex min-w-0 flex-col gap-3">
        <Code title={t.request} text={curlOf(spec, operation, location.origin)} />
        {answer && <Code title={t.shape} text={JSON.stringify(exampleOf(spec, answer, true), null, 2)} />}
      </div>
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h3 className="border-b pb-1.5 text-[13px] font-semibold">{title}</h3>
      {children}
    </div>
  );
}

function PayloadPart(props: { title: string; spec: Document; payload: Payload; request?: boolean }) {
  const { content = {}, description } = props.payload;
  const schema = content["application/json"]?.schema;
  return (
    <Part title={props.title}>
      {schema ? (
        <Fields spec={props.spec} schema={schema} request={props.request} />
      ) : (
        <p className="pt-2 text-[13px] wrap-anywhere text-muted">{Object.keys(content).join(", ") || description}</p>
      )}
    </Part>
  );
}

interface SchemaProps {
  spec: Document;
  schema?: Schema;
  /** Marks the required fields. */
  request?: boolean;
}

function Fields({ spec, schema, request }: SchemaProps) {
  const { properties = {}, required = [] } = resolve(spec, schema);
  const needed = (name: string) => Boolean(request && required.includes(name));
  return Object.keys(properties)
    .sort((a, b) => Number(needed(b)) - Number(needed(a)))
    .map((name) => (
      <FieldRow key={name} {...{ spec, name, request }} schema={properties[name]} required={needed(name)} />
    ));
}

function FieldRow({ spec, name, required, description, request, ...rest }: SchemaProps & Omit<Parameter, "in">) {
  const t = useReferenceText();
  const schema = resolve(spec, rest.schema);
  const inner = schema.items ? resolve(spec, schema.items) : schema;
  const limit = schema.maximum ?? schema.maxLength ?? schema.maxItems;
  const notes = [
    description ?? schema.description,
    inner.enum && `${t.oneOf}: ${inner.enum.join(", ")}.`,
    schema.default !== undefined && `${t.default}: ${JSON.stringify(schema.default)}.`,
    limit !== undefined && `${t.atMost}: ${limit}.`,
  ];
  return (
    <div className="pt-2.5 text-[13px]">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <code className="font-semibold">{name}</code>
        <span className="text-xs text-muted">{typeOf(spec, schema)}</span>
        {required && <span className="text-xs text-warning">{t.required}</span>}
      </p>
      <p className="text-muted">{notes.filter(Boolean).join(" ")}</p>
      {inner.properties && (
        <Nested label={t.fields}>
          <Fields spec={spec} schema={inner} request={request} />
        </Nested>
      )}
    </div>
  );
}

function Nested({ label, children }: { label: string; children: ReactNode }) {
  return (
    <details className="mt-1.5 text-[13px]">
      <summary className="w-fit rounded-sm text-accent">{label}</summary>
      <div className="ml-1 border-l pl-3">{children}</div>
    </details>
  );
}

function Code({ title, text }: { title: string; text: string }) {
  return (
    <div className="rounded-lg border bg-canvas">
      <div className="flex items-center justify-between border-b py-0.5 pr-0.5 pl-3 text-xs font-medium text-muted">
        {title}
        <CopyButton text={text} />
      </div>
      <pre className="p-3 text-xs/relaxed wrap-anywhere whitespace-pre-wrap">{text}</pre>
    </div>
  );
}
