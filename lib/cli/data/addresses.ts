// The addresses of a dataset's sites, and names for those sites.
import { TpgridError } from "../../engine/errors.ts";
import { stableId } from "../../store/keys.ts";
import { readTextFile } from "../files.ts";

const MAX_NAME_LENGTH = 64;
const HASH_LENGTH = 6;

const isAddress = (text: string): boolean => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);

/** Each once. An argument that is no address is a file of them, one a line. */
export function readAddresses(args: string[]): string[] {
  return [...new Set(args.flatMap((argument) => (isAddress(argument) ? argument : addressesIn(argument))))];
}

function addressesIn(file: string): string[] {
  const addresses = readTextFile(file)
    .split(/\r\n?|\n/)
    .flatMap((line, at) => {
      // A spreadsheet quotes a cell that holds a comma.
      const text = line.trim().replace(/^"(.*)"$/, "$1");
      if (text === "" || text.startsWith("#")) return [];
      if (isAddress(text)) return text;
      throw new TpgridError(
        "bad-file",
        `${file}, line ${at + 1}: ${JSON.stringify(text.slice(0, 80))} is not an http or https URL.`,
      );
    });
  if (addresses.length === 0) throw new TpgridError("bad-file", `${file} holds no address.`);
  return addresses;
}

/** Such as `jobs-boards.example`. The path is added where the host is shared, and a hash where that is too. */
export function siteName(dataset: string, address: string, others: string[], taken: Set<string>): string {
  const { hostname, pathname } = new URL(address);
  const host = `${dataset}-${hostname.replace(/^www\./, "")}`;
  const withPath = [host, ...(pathname.replace(/%../g, "-").match(/[a-z\d]+/gi) ?? [])].join("-");
  const isShared = others.some((other) => other !== address && URL.parse(other)?.hostname === hostname);
  const free = (isShared ? [withPath] : [host, withPath]).find(
    (name) => name.length <= MAX_NAME_LENGTH && !taken.has(name),
  );
  return free ?? `${withPath.slice(0, MAX_NAME_LENGTH - HASH_LENGTH - 1)}-${stableId(address).slice(0, HASH_LENGTH)}`;
}
