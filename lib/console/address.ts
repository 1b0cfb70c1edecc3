// Every view has an address, after the "#", so that it can be linked and the back button works.
import { useEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "../client/query.ts";

export interface Address {
  path: string[];
  query: Record<string, string | undefined>;
}

export function link(path: string[], query?: Query): string {
  return withQuery(`#/${path.map(encodeURIComponent).join("/")}`, query);
}

export function go(path: string[], query?: Query): void {
  location.hash = link(path, query);
}

function currentAddress(): Address {
  const [path = "", query] = location.hash.slice(2).split(/\?(.*)/);
  try {
    return {
      path: path.split("/").filter(Boolean).map(decodeURIComponent),
      query: Object.fromEntries(new URLSearchParams(query)),
    };
  } catch {
    return { path: ["unknown"], query: {} };
  }
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const follow = (): void => setAddress(currentAddress());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}
