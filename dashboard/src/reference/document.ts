/** The parts of OpenAPI 3.1 that Hoptrail's document uses. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  default?: unknown;
  examples?: unknown[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
}

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
}

export interface Payload {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary?: string;
  description?: string;
  tags?: string[];
  "x-access"?: string;
  security?: Record<string, unknown>[];
  parameters?: Parameter[];
  requestBody?: Payload;
  responses?: Record<string, Payload>;
}

export interface Document {
  paths: Record<string, Record<string, Omit<Operation, "method" | "path">>>;
  components: { schemas: Record<string, Schema> };
}

const firstTags = ["Links", "Statistics", "Conversions"];
const methods = ["post", "get", "put", "patch", "delete"];

/** The operations by tag, with the tags that most readers come for first. */
export function sectionsOf(document: Document) {
  const operations = Object.entries(document.paths).flatMap(([path, byMethod]) =>
    methods.flatMap((method) =>
      byMethod[method] ? [{ ...byMethod[method], method: method.toUpperCase(), path }] : [],
    ),
  );
  const tagOf = (operation: Operation) => operation.tags?.[0] ?? "";
  return [...new Set([...firstTags, ...operations.map(tagOf).sort((a, b) => a.localeCompare(b, "en"))])].map((tag) => ({
    tag,
    operations: operations.filter((operation) => tagOf(operation) === tag),
  }));
}

/** Follows a reference. */
export function resolve(document: Document, schema: Schema = {}): Schema {
  const name = schema.$ref?.split("/").at(-1);
  return name ? { ...document.components.schemas[name], ...schema } : schema;
}

/** A type in a few words, such as "string[]" or "date-time | null". */
export function typeOf(document: Document, given?: Schema): string {
  const schema = resolve(document, given);
  const name = (type: string) => {
    if (type === "array") return `${typeOf(document, schema.items)}[]`;
    return type === "string" ? (schema.format ?? type) : type;
  };
  return [schema.type ?? "any"].flat().map(name).join(" | ");
}

/** A value of the schema's shape. A request's example holds only the required fields. */
export function exampleOf(document: Document, given: Schema | undefined, all: boolean, name = ""): unknown {
  const schema = resolve(document, given);
  const stated = schema.examples?.[0] ?? schema.default ?? schema.enum?.[0];
  if (stated !== undefined) return stated;
  switch ([schema.type].flat()[0]) {
    case "object":
      return Object.fromEntries(
        Object.entries(schema.properties ?? {})
          .filter(([key]) => all || schema.required?.includes(key))
          .map(([key, field]) => [key, exampleOf(document, field, all, key)]),
      );
    case "array":
      return [exampleOf(document, schema.items, all)];
    case "integer":
    case "number":
      return schema.minimum ?? 0;
    case "boolean":
      return false;
    default:
      if (schema.format === "date-time") return "2026-01-31T09:00:00Z";
      return name.endsWith("url") ? "https://example.com/" : "string";
  }
}

/** A shell command that calls the operation. */
export function curlOf(document: Document, operation: Operation, origin: string) {
  const query = (operation.parameters ?? [])
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name, schema }) => `${name}=${String(exampleOf(document, schema, false))}`)
    .join("&");
  const path = operation.path.replace(/\{(\w+)\}/g, (_, name: string) => name.toUpperCase());
  const lines = [
    `curl ${operation.method === "GET" ? "" : `-X ${operation.method} `}'${origin}${path}${query && `?${query}`}'`,
  ];
  if (operation.security?.some((scheme) => "key" in scheme)) lines.push(`-H "Authorization: Bearer $KEY"`);
  else if (operation.security) lines.push(`-b "hoptrail_session=$SESSION"`);
  const json = operation.requestBody?.content?.["application/json"];
  if (json) {
    lines.push(
      "-H 'Content-Type: application/json'",
      `-d '${JSON.stringify(exampleOf(document, json.schema, false))}'`,
    );
  } else if (operation.requestBody) {
    lines.push("--data-binary @FILE");
  }
  return lines.join(" \\\n  ");
}
