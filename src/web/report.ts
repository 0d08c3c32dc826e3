import { InputError } from '../base/input-error.ts'
import { tableToCsv } from '../data/write-csv.ts'
import { DEFAULT_STEPS } from '../predict/steps.ts'
import { type StoreOptions, withStore } from '../sweep/with-store.ts'
import type { OfTrial, Snapshot, TrialView } from './api.ts'
import type { ArtifactFile } from './diagnostics.ts'
import { pageOf } from './page.ts'
import { tableIn } from './views/downloads.ts'
import { Viewer } from './views/viewer.ts'

const LEADERS = 1000
const TRIAL_PAGES = 30
const MOST_ROWS_INLINED = 20_000

export interface ReportOptions extends StoreOptions {
  /**
   * How far the winner's forecast goes; 0 leaves it out. By default 20, where the sweep allows a
   * forecast and it would run none of your own code.
   */
  readonly steps?: number
}

/** A sweep as one HTML file that loads nothing. `name` is NAME or NAME@N. */
export function report(name: string, options: ReportOptions = {}): Promise<string> {
  return withStore(options, async (store) => {
    const viewer = new Viewer(store)
    try {
      return (await pageOf(await snapshotOf(viewer, name, options.steps))).html
    } finally {
      await viewer.close()
    }
  })
}

async function snapshotOf(viewer: Viewer, name: string, steps?: number): Promise<Snapshot> {
  const view = await viewer.sweep({ sweep: name })
  const { sweep } = view
  const { trials: leaders } = await viewer.leaderboard({ sweep, top: LEADERS })
  const trials: Record<number, TrialView> = {}
  for (const { number } of [...(view.best ? [view.best] : []), ...leaders.slice(0, TRIAL_PAGES)]) {
    trials[number] ??= await viewer.trial({ sweep, trial: number })
  }
  const best = view.best && { sweep, trial: view.best.number }
  const diagnostics = best && (await viewer.diagnostics(best))
  const length = steps ?? (view.can_forecast && !view.own_code && diagnostics ? DEFAULT_STEPS : 0)
  const forecast =
    best && length > 0
      ? await viewer.forecast({ ...best, steps: length }, true).catch((error) => {
          // Folds may be too short for the default. Only a forecast that was asked for must succeed.
          if (steps === undefined && error instanceof InputError) return null
          throw error
        })
      : null
  return {
    written_at: new Date().toISOString(),
    sweep: view,
    leaders,
    history: await viewer.history({ sweep }),
    trials,
    diagnostics,
    forecast,
    downloads: best && diagnostics ? await downloadsOf(viewer, best, diagnostics.files) : [],
  }
}

/** Only tables: a report is passed around, and nobody expects a model or their own files in it. */
async function downloadsOf(
  viewer: Viewer,
  trial: OfTrial,
  files: readonly ArtifactFile[],
): Promise<Snapshot['downloads']> {
  const downloads = []
  for (const { name, rows = Infinity } of files) {
    const table = rows <= MOST_ROWS_INLINED && tableIn(await viewer.artifact({ ...trial, name }))
    if (table) downloads.push({ name, text: [...tableToCsv(table)].join('') })
  }
  return downloads
}
