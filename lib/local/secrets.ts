import { TpgridError } from "../engine/errors.ts";
import type { Secrets } from "../service/ports.ts";
import { isCloudCredential } from "../service/sites/references.ts";

/**
 * Secrets from this process's environment. Whoever reaches the server can have them sent anywhere.
 * @param allowed Names, each of which may end in `*`. When absent, any but the cloud credentials.
 */
export function environmentSecrets(allowed?: string[]): Secrets {
  return {
    async read(reference) {
      const name = /^env:(.+)$/.exec(reference)?.[1];
      if (!name) throw badSecret(`${reference} needs AWS. On this computer, refer to env:NAME.`);
      if (isCloudCredential(reference)) throw badSecret(`${name} may be a cloud credential, which no site is sent.`);
      if (/^TPGRID_TOKEN$/i.test(name)) throw badSecret("TPGRID_TOKEN is this server's own, and no site is sent it.");
      if (allowed && !allowed.some((pattern) => matches(pattern, name))) {
        throw badSecret(`The environment variable ${name} is not among those that serve's --secret allows.`);
      }
      const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
      if (value === undefined) throw badSecret(`The environment variable ${name} is not set where tpgrid runs.`);
      return value;
    },
  };
}

const badSecret = (message: string): TpgridError => new TpgridError("bad-secret", message);

function matches(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}
