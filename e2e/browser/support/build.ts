import { execFileSync } from "node:child_process";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "../../..");
const draft = Boolean(process.env.DRAFT);

/** The binary under test. With DRAFT set it serves dashboard/.draft in place of the committed build. */
export const binary = path.join(root, ".cache/bin", draft ? "hoptrail-draft" : "hoptrail");

export default function build() {
  const folder = path.join(root, "dashboard/.draft");
  const flags = draft ? `-w -X 'github.com/hoptrail/hoptrail/dashboard.draft=${folder}'` : "-w";
  execFileSync("go", ["build", `-ldflags=${flags}`, "-o", binary, "./cmd/hoptrail"], { cwd: root, stdio: "inherit" });
}
