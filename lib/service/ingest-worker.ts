import { exportDataset } from "./datasets/read.ts";
import { updateDataset } from "./datasets/update.ts";
import { reextractPage, spreadReextraction } from "./ingest/reextract.ts";
import { republish } from "./ingest/republish.ts";
import { ingestUpload } from "./ingest/upload.ts";
import type { Worker } from "./messages.ts";
import { exportPages } from "./pages/export.ts";
import { reviseDates } from "./pages/revise-dates.ts";
import { exportRecords } from "./records/download.ts";
import { recopy } from "./records/repeats.ts";

export const ingestWorker: Worker<"ingest"> = (services, job, delivery) => {
  switch (job.kind) {
    case "upload":
      return ingestUpload(services, job, delivery);
    case "reextract":
    case "release-held":
      return spreadReextraction(services, job);
    case "reextract-page":
      return reextractPage(services, job);
    case "republish":
      return republish(services, job, delivery);
    case "recopy":
      return recopy(services, job, delivery);
    case "revise-dates":
      return reviseDates(services, job, delivery);
    case "export-records":
      return exportRecords(services, job);
    case "export-dataset":
      return exportDataset(services, job);
    case "update-dataset":
      return updateDataset(services, job);
    case "export-pages":
      return exportPages(services, job, delivery);
    default:
      throw new Error(`Not a job of the ingest queue: ${JSON.stringify(job).slice(0, 200)}`);
  }
};
