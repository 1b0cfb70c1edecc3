import type { VNode } from "preact";
import { go } from "../address.ts";
import { uploadPage } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Toast } from "../ui/parts.tsx";

export function UploadPages({ site }: { site: string }): VNode {
  const { run, busy, error } = useAction(async (files: File[]) => {
    for (const file of files) await uploadPage(site, file);
    go(["sites", site, "uploads"]);
  });
  const onChange = (event: Event): void => {
    const input = event.currentTarget as HTMLInputElement;
    run([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <>
      <label class="button primary chooser">
        <input type="file" class="unseen" multiple disabled={busy} onChange={onChange} />
        {busy ? "Uploading…" : "Upload pages"}
      </label>
      <Toast error={error} />
    </>
  );
}
