// The package's root would load its whole grammar of properties, and only the root has published types.
declare module "css-tree/tokenizer" {
  export { tokenize, tokenTypes } from "css-tree";
}

declare module "css-tree/utils" {
  export { string, url } from "css-tree";
}
