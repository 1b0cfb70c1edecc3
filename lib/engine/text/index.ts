export { claimName } from "./to-name.ts";
