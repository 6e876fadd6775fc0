import { fieldsOf } from "./fields";
import type { Kind, Options, Survey } from "./run";

/** The field of each column, and the fields that can be chosen. */
export function mappingOf(kind: Kind, survey: Survey, options: Options) {
  const fields = survey.columns.map(({ field }, at) =>
    options.map ? options.map.find((choice) => choice.endsWith(`:#${at + 1}`))?.split(":")[0] : field,
  );
  const found = options.map?.map((choice) => choice.replace(/:.*/, "")) ?? fields.flatMap((field) => field ?? []);
  return { fields, offered: [...new Set([...fieldsOf[kind], ...found])] };
}

/** The map option after one column is given a field. It names every field, so that the server guesses none anew. */
export function mapWith(kind: Kind, survey: Survey, options: Options, column: number, chosen: string) {
  const { fields, offered } = mappingOf(kind, survey, options);
  const next = fields.map((field, at) => (at === column ? chosen : field === chosen ? "" : field));
  return offered.map((field) => `${field}:${next.includes(field) ? `#${next.indexOf(field) + 1}` : ""}`);
}
