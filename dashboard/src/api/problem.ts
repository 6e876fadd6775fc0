import { language } from "@/i18n/language";
import { inChinese } from "./problem-text";

/** A refusal by the API, from its problem details. The status is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    /** The input at fault, such as "slug". */
    readonly field?: string,
  ) {
    super(detail);
  }
}

/** Reads a failed response. A proxy in between may have answered with a page of its own. */
export async function problemOf(response: Response) {
  if (!response.headers.get("Content-Type")?.includes("problem+json")) {
    return new ApiError(response.status, "bad_gateway", `The server answered with status ${response.status}.`);
  }
  const problem = (await response.json()) as { code: string; detail: string; field?: string };
  return new ApiError(response.status, problem.code, problem.detail, problem.field);
}

/** Returns a function that words an error for the user. The API's own words are English. */
export function useProblemText() {
  const chinese = language.useValue() === "zh";
  return (error: Error) => {
    const translate = chinese && error instanceof ApiError ? inChinese(error.code) : undefined;
    return typeof translate === "function" ? translate(error.message) : (translate ?? error.message);
  };
}
