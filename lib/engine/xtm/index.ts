export { addressKey, canonicalAddress, webAddress } from "./address.ts";
export type { DublinCore, DublinCoreElement } from "./dublin-core.ts";
export { checksumIdentifier, DUBLIN_CORE_ELEMENTS, statementsOf } from "./dublin-core.ts";
export { BadXtmError } from "./errors.ts";
export { xtmText } from "./file.ts";
export { fromXtm, fromXtmChunks } from "./rebuild.ts";
export { SiteMapWriter, standInMap } from "./site-map.ts";
export { toXtm, type XtmOptions, xtmChunks } from "./write.ts";
