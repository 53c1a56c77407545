import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { VerdictCounts } from "@/components/list/verdict-counts";
import { api } from "@/components/live/api";
import { useOverview } from "@/components/live/use-overview";
import { Flags } from "@/components/revision/flags";
import { VerdictBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import { isApiError } from "@/lib/model/error";
import type { SettingsPreview, Source } from "@/lib/model/records";
import { isFetched } from "@/lib/model/source-types";
import { titleOfFailure } from "../ui/failure";
import { draftOf, settingsOf, whyNotSave, type Draft } from "./draft";
import { EditConflict } from "./edit-conflict";
import { FetchProgress } from "./fetch-progress";
import form from "./form.module.css";
import { OriginLine } from "./origin-line";
import { Pins } from "./pins";
import { RendererHint } from "./renderer-hint";
import { SourceFields } from "./source-fields";
import styles from "./sources.module.css";

const UNSAVED = "Nothing was saved.";

interface Props {
  /** Left out for a new one. */
  source?: Source;
  onSaved: (source: Source) => void;
  onClose: () => void;
}

/** A folder or repository is previewed before it is saved. One that exists can be saved even if it does not load. */
export function SourceDialog({ source: current, onSaved, onClose }: Props): ReactNode {
  // What the edits are made to, whatever others save meanwhile.
  const [source, setSource] = useState(current);
  const [typed, setDraft] = useState(() => draftOf(source));
  // The form offers no choice of a sole cluster, yet a limited admin must name it.
  const [first, second] = useOverview()?.clusters ?? [];
  const draft = { ...typed, cluster: typed.cluster || (first && !second ? first.name : "") };
  const forbidden = whyNotSave(useIdentity(), draft, source);
  const params = { name: draft.name.trim() };

  async function body(of: Draft): Promise<ReturnType<typeof settingsOf>> {
    if (!source) await refuseTaken(params.name);
    return settingsOf(of, source);
  }
  const preview = useMutation({
    mutationFn: async (of: Draft) => api("POST /sources/{name}/settings/preview", { params, body: await body(of) }),
  });
  const save = useMutation({
    mutationFn: async (of: Draft) =>
      api("PUT /sources/{name}", {
        params,
        query: { edition: source ? source.edition : "none" },
        body: await body(of),
      }),
    onSuccess: onSaved,
  });
  const isBroken = source && isApiError(preview.error) && preview.error.problem.code === "invalid-manifest";
  const next = !isFetched(draft) || preview.isSuccess || isBroken ? save : preview;
  const labels = next === save ? [isBroken ? "Save anyway" : "Save", "Saving…"] : ["Preview", "Loading…"];
  const error = save.error ?? preview.error;
  const hint = (
    <RendererHint
      suggested={(isApiError(preview.error) ? preview.error.problem : preview.data)?.suggestedRenderer}
      chosen={draft.renderer}
      onChoose={(renderer) => {
        setDraft({ ...draft, renderer });
        save.reset();
        preview.mutate({ ...draft, renderer });
      }}
    />
  );

  return (
    <Dialog
      title={source ? `Edit ${source.name}` : "Add a source"}
      onClose={onClose}
      onSubmit={() => !next.isPending && !forbidden && next.mutate(draft)}
      action={
        <Button type="submit" variant="primary" disabledReason={forbidden} aria-disabled={next.isPending}>
          {labels[Number(next.isPending)]}
        </Button>
      }
    >
      <SourceFields
        draft={draft}
        isNew={!source}
        onChange={(changed) => {
          setDraft(changed);
          preview.reset();
          save.reset();
        }}
      />
      {source && current && source.edition !== current.edition && save.isError && (
        <EditConflict
          {...{ opened: source, current, draft }}
          onMerge={(merged) => {
            setSource(current);
            setDraft(merged);
            preview.reset();
            save.reset();
          }}
        />
      )}
      {forbidden && (
        <p role="status" className={styles.muted}>
          {forbidden}
        </p>
      )}
      {preview.isPending && (
        <div className={form.preview} ref={reveal}>
          <FetchProgress name={params.name} cluster={draft.cluster} />
        </div>
      )}
      {preview.data && <Previewed {...preview.data} hint={hint} />}
      {error && (
        <div className={form.preview} ref={reveal}>
          {preview.isError && hint}
          <Notice tone="red" role="alert" title={save.error ? titleOfFailure(error, UNSAVED) : UNSAVED}>
            {error.message}
          </Notice>
        </div>
      )}
    </Dialog>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** A PUT would replace it. */
async function refuseTaken(name: string): Promise<void> {
  const taken = await api("GET /sources/{name}", { params: { name } }).catch((error: unknown) => {
    if (!isApiError(error) || error.problem.code !== "not-found") throw error;
  });
  if (taken) throw new Error(`There is already a source named ${name}. Edit it on its own page.`);
}

function Previewed({ origin, counts, flags, objects, hint }: SettingsPreview & { hint: ReactNode }): ReactNode {
  return (
    <section className={form.preview} aria-label="Preview" ref={reveal}>
      {hint}
      <Flags flags={flags} />
      <p role="status">
        <VerdictCounts counts={counts} />
      </p>
      <p className={styles.muted}>
        <OriginLine origin={origin} />
      </p>
      <Pins origin={origin} />
      <ul className={styles.items}>
        {objects.map((object) => (
          <li key={`${object.apiVersion} ${describeRef(object)}`}>
            <VerdictBadge verdict={object.verdict} />
            {describeRef(object)}
            <span className={styles.muted}>
              {object.file} {object.verdict !== "create" && `· ${object.summary}`}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
