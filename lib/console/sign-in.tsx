import { render, type VNode } from "preact";
import { Dialog, Field, Form } from "./ui/forms.tsx";

let asking: Promise<boolean> | undefined;

/** Asks for a team's token, over whatever is on the screen, so that nothing typed is lost. False if the user gives up. */
export function signIn(): Promise<boolean> {
  asking ??= new Promise((resolve) => {
    const place = document.documentElement.appendChild(document.createElement("div"));
    const done = (isSignedIn: boolean): void => {
      resolve(isSignedIn);
      asking = undefined;
      render(null, place);
      place.remove();
    };
    render(<SignIn done={done} />, place);
  });
  return asking;
}

function SignIn({ done }: { done(isSignedIn: boolean): void }): VNode {
  const submit = async ({ token = "" }): Promise<void> => {
    const headers = { authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` };
    // The answer is a cookie that no script can read, and the token itself is kept nowhere.
    if (!(await fetch("/local/session", { method: "POST", headers })).ok) throw new Error("That is not the token.");
    done(true);
  };
  return (
    <Dialog title="Sign in" close={() => done(false)}>
      <Form submit={submit} action="Sign in">
        <Field
          label="Token"
          name="token"
          type="password"
          hint="The TPGRID_TOKEN that the server was started with"
          required
        />
      </Form>
    </Dialog>
  );
}
