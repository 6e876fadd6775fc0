/** A link's metadata as the editor shows it. */
export const metadataText = (metadata: object = {}) =>
  Object.keys(metadata).length > 0 ? JSON.stringify(metadata, null, 2) : "";

/** The object that was typed, null for nothing, or undefined if the text is no JSON object. */
export function parseMetadata(text: string) {
  if (text.trim() === "") return null;
  try {
    const value: unknown = JSON.parse(text);
    return value && typeof value === "object" && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether JSON has a number that a browser may round. The server keeps every digit, and a browser about 15. */
export function hasLongNumber(json: string) {
  const numbers = json.replace(/"(?:[^"\\]|\\.)*"/g, "").matchAll(/(\d[\d.]*)(?:e[+-]?\d+)?/gi);
  return [...numbers].some(
    ([number, digits = ""]) => digits.replace(".", "").replace(/^0+/, "").length > 15 || Number(number) >= 1e15,
  );
}
