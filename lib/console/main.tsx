import { render } from "preact";
import { get, whenUnauthorized } from "./api/client.ts";
import { App } from "./app.tsx";
import { signIn } from "./sign-in.tsx";

whenUnauthorized(signIn);
render(<App />, document.body);
// A team's server then asks for its token at once. Any other trouble is for the views to tell.
get("/v1/sites", { limit: "1" }).catch(() => undefined);
