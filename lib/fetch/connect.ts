import { isIP, type Socket } from "node:net";
import type { buildConnector } from "undici";

/** RFC 8305's delay between two attempts. */
const STAGGER_MS = 250;

/**
 * Connects to whichever of a host's addresses answers first. Node's own `autoSelectFamily` drops each attempt when it
 * starts the next, so it never reaches a distant host whose last address is unreachable.
 */
export function connectToAny(
  connect: buildConnector.connector,
  target: buildConnector.Options,
  addresses: string[],
): Promise<Socket> {
  const waiting = byTurnsOfFamily(addresses);
  const attempts = new Set<Socket>();
  let timer: NodeJS.Timeout | undefined;
  return new Promise((resolve, reject) => {
    const attemptNext = (): void => {
      clearTimeout(timer);
      const hostname = waiting.shift();
      if (hostname === undefined) return;
      // undici returns the socket, though its types do not say so. `target.host` still names the host for TLS.
      const socket = connect({ ...target, hostname }, (...[error]) => {
        attempts.delete(socket);
        if (!error) return win(socket);
        attemptNext();
        if (attempts.size === 0) reject(error);
      }) as unknown as Socket;
      attempts.add(socket);
      timer = setTimeout(attemptNext, STAGGER_MS);
    };
    const win = (socket: Socket): void => {
      clearTimeout(timer);
      waiting.length = 0;
      for (const loser of attempts) loser.destroy(new Error("Another address answered first."));
      resolve(socket);
    };
    attemptNext();
  });
}

function byTurnsOfFamily(addresses: string[]): string[] {
  const isPreferred = (address: string): boolean => isIP(address) === isIP(addresses[0] ?? "");
  const families = [addresses.filter(isPreferred), addresses.filter((address) => !isPreferred(address))];
  return addresses.flatMap((_, at) => families.flatMap((family) => family[at] ?? []));
}
