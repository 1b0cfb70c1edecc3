export { ApiClient, ApiError } from "./client.ts";
