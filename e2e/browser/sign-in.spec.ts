import { createHmac } from "node:crypto";
import type { Page } from "@playwright/test";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { client, IdentityProvider } from "./support/provider";
import { expect, expectAccessible, owner, test } from "./support/test";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();
const heading = (page: Page, name: string) => expect(page.getByRole("heading", { name, exact: true })).toBeVisible();

/** What an authenticator app shows for a secret, by RFC 6238, some half minutes from now. */
function totp(secret: string, stepsAhead = 0) {
  const bits = [...secret].map((letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const key = Buffer.from((bits.join("").match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeBigInt64BE(BigInt(Math.floor(Date.now() / 30_000) + stepsAhead));
  const mac = createHmac("sha1", key).update(step).digest();
  return String((mac.readUInt32BE(mac.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

/** Scans the QR code as a phone would, and returns the secret and the recovery codes. */
async function enrol(page: Page, password?: string) {
  await press(page, "Set up");
  if (password) await page.getByLabel("Your password").fill(password);
  await press(page, "Continue");
  const { data, width, height } = PNG.sync.read(await page.getByRole("img", { name: "QR code" }).screenshot());
  const secret = new URL(jsQR(new Uint8ClampedArray(data), width, height)?.data ?? "").searchParams.get("secret") ?? "";
  await expect(page.getByLabel("Or enter this key")).toHaveValue(secret);
  await expectAccessible(page);
  await page.getByLabel("Code from the app").fill(totp(secret));
  await press(page, "Turn on");
  const codes = page.getByRole("dialog").getByRole("listitem");
  await expect(codes).toHaveCount(10);
  const recovery = await codes.allTextContents();
  await press(page, "I have saved them");
  return { secret, recovery };
}

async function enterPassword(page: Page, email: string, password: string) {
  await page.getByLabel("E-mail").fill(email);
  await page.getByLabel("Password").fill(password);
  await press(page, "Sign in");
}

async function enterCode(page: Page, code = "") {
  await page.getByLabel("Two-factor code").fill(code);
  await press(page, "Sign in");
}

test("a team turns on two-factor codes, resets a password by link, and ends a sign-in", async ({
  page,
  stranger,
  hoptrail,
  watch,
}) => {
  for (const status of [401, 403, 404]) watch.allowStatus(status);
  const ann = { email: "ann@example.com", name: "Ann", password: "a password of her own" };
  const { url } = await hoptrail.api<{ url: string }>("POST", "/invitations", { role: "editor" });
  await expect(
    await stranger.request.post("/api/v1/invitation/sign-up", { data: { ...ann, token: url.split("/").pop() } }),
  ).toBeOK();

  await page.goto("/settings/account");
  const phone = await enrol(page, owner.password);
  await expect(page.getByText("10 recovery codes left")).toBeVisible();
  await page.getByRole("link", { name: "Members" }).click();
  await expect(page.getByText("1 member has none yet.")).toBeVisible();
  await page.getByRole("switch", { name: "Require two-factor codes" }).click();
  await press(page, "Save");
  await expect(page.getByText("Saved.")).toBeVisible();

  await stranger.goto("/links");
  await heading(stranger, "Turn on two-factor codes");
  const { recovery } = await enrol(stranger, ann.password);
  await heading(stranger, "Links");

  await stranger.goto("/sign-in");
  await stranger.getByRole("link", { name: "Forgot your password?" }).click();
  await expect(stranger.getByRole("main")).toContainText("Ask an admin");
  await expect(stranger.getByRole("main")).not.toContainText("reset-password");
  await page.getByRole("link", { name: "Users" }).click();
  await press(page, "Actions for Ann");
  await page.getByRole("menuitem", { name: "Make a reset link" }).click();
  await press(page, "Make a reset link");
  const link = await page.getByRole("textbox", { name: "Reset link" }).inputValue();
  await stranger.goto(link);
  await stranger.getByLabel("New password").fill("one she will remember");
  await expectAccessible(stranger);
  await press(stranger, "Set password");
  await stranger.getByRole("link", { name: "Sign in" }).click();
  await enterPassword(stranger, ann.email, "one she will remember");
  await enterCode(stranger, "000");
  await expect(stranger.getByRole("alert")).toContainText("This code is wrong");
  await enterCode(stranger, recovery[0]);
  await heading(stranger, "Links");
  await stranger.goto(link);
  await heading(stranger, "This link no longer works");

  await stranger.goto("/sign-in");
  await enterPassword(stranger, owner.email, owner.password);
  await enterCode(stranger, totp(phone.secret, 1));
  await heading(stranger, "Links");
  await page.goto("/settings/account");
  await press(page, "End the sign-in of Chrome · Windows");
  await expect(page.getByText("Signed out there.")).toBeVisible();
  await stranger.reload();
  await heading(stranger, "Sign in to Hoptrail");

  await page.getByRole("link", { name: "API keys" }).click();
  await press(page, "Create key");
  await page.getByLabel("Name").fill("Agency");
  await page.getByLabel("Expires").selectOption("In 30 days");
  await press(page, "Create key");
  await press(page, "Done");
  await expect(page.getByRole("listitem").filter({ hasText: "Agency" })).toContainText("Expires");
});

const withProvider = test.extend<{ provider: IdentityProvider }>({
  provider: async ({}, use) => {
    const provider = new IdentityProvider();
    await provider.listen();
    await use(provider);
    provider.stop();
  },
  serveFlags: ({ provider }, use) =>
    use({
      "oidc-issuer": provider.issuer,
      "oidc-client-id": client.id,
      "oidc-client-secret": client.secret,
      "oidc-name": "Acme",
    }),
});

async function allowAs(page: Page, address: string) {
  await page.getByLabel("Work address").fill(address);
  await press(page, "Allow");
}

withProvider(
  "people sign in through a real provider, and passwords go off",
  async ({ page, stranger, hoptrail, provider, watch }) => {
    for (const status of [409, 503]) watch.allowStatus(status);
    const arriveAs = async (address: string, at = "/analytics") => {
      await stranger.context().clearCookies();
      await stranger.goto(at);
      await press(stranger, "Continue with Acme");
      await allowAs(stranger, address);
    };
    await stranger.goto("/sign-in");
    await press(stranger, "Continue with Acme");
    await expect(stranger.getByRole("alert")).toContainText("cannot be reached");
    await page.goto("/settings/sign-in");
    provider.open(await page.getByLabel("Redirect address").inputValue());

    await press(page, "Let a domain in");
    await page.getByRole("textbox", { name: "Mail domain" }).fill("example.com");
    await page.getByRole("radio", { name: "Editor" }).check();
    await press(page, "Let a domain in");
    await expect(page.getByText("My workspace · Editor")).toBeVisible();
    const turnPasswordsOff = async () => {
      await page.getByRole("switch", { name: "Allow sign-in by password" }).click();
      await press(page, "Save");
    };
    await turnPasswordsOff();
    await expect(page.getByRole("alert")).toContainText("Connect your own account");
    await expectAccessible(page);

    await arriveAs(owner.email);
    await expect(stranger.getByRole("alert")).toContainText("An account already has your e-mail address");
    await expectAccessible(stranger);
    await page.getByRole("link", { name: "Account" }).click();
    await press(page, "Connect");
    await page.getByLabel("Your password").fill(owner.password);
    await press(page, "Connect");
    await allowAs(page, owner.email);
    await expect(page.getByText("Connected", { exact: true })).toBeVisible();
    await page.getByRole("link", { name: "Sign-in" }).click();
    await turnPasswordsOff();
    await expect(page.getByText("Saved.")).toBeVisible();

    const { url } = await hoptrail.api<{ url: string }>("POST", "/invitations", { role: "viewer" });
    await arriveAs("guest@agency.example", url);
    await heading(stranger, "Links");

    await arriveAs("ann@example.com");
    await expect(stranger).toHaveURL("/analytics");
    await stranger.goto("/settings/account");
    const { secret } = await enrol(stranger);
    await arriveAs("ann@example.com");
    await enterCode(stranger, totp(secret, 1));
    await expect(stranger).toHaveURL("/analytics");
    expect(await hoptrail.api("GET", "/members")).toMatchObject({
      items: [
        { role: "owner" },
        { email: "guest@agency.example", role: "viewer" },
        { email: "ann@example.com", role: "editor" },
      ],
    });

    const password = /New password: (\w+)/.exec(await hoptrail.run("reset-password", owner.email))?.[1] ?? "";
    await page.goto("/links");
    await expect(page.getByLabel("Password")).toBeHidden();
    await page.getByText("I was given a password").click();
    await enterPassword(page, owner.email, password);
    await heading(page, "Links");
  },
);
