import { generateKeyPairSync } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { listen } from "./hoptrail";

export const client = { id: "hoptrail", secret: "a secret that only the two of them know" };

/** A certified OpenID Connect provider on loopback. It answers 503 until it is opened. */
export class IdentityProvider {
  issuer = "";
  private readonly server = createServer((_, response) => response.writeHead(503).end());

  async listen() {
    this.issuer = `http://${await listen(this.server)}`;
  }

  /** Lets anyone sign in as any address, which it gives only at its userinfo endpoint. */
  open(redirectUri: string) {
    const provider = new Provider(this.issuer, {
      clients: [{ client_id: client.id, client_secret: client.secret, redirect_uris: [redirectUri] }],
      jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      // The library's own sign-in page loads a font from another host.
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: sub, email_verified: true }) }),
    });
    const protocol = provider.callback();
    const answer = async (request: IncomingMessage, response: ServerResponse) => {
      if (request.url === "/favicon.ico") return response.writeHead(204).end();
      if (!request.url?.startsWith("/interaction/")) return protocol(request, response);
      if (request.method === "GET") {
        return response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html><title>Provider</title>
          <form method="post"><label>Work address <input name="who"></label><button>Allow</button></form>`);
      }
      const accountId = new URLSearchParams(await text(request)).get("who") ?? "";
      const grant = new provider.Grant({ accountId, clientId: client.id });
      grant.addOIDCScope("openid email profile");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    };
    this.server.removeAllListeners("request").on("request", (request, response) => void answer(request, response));
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
