import type { Finished, PrunableTrial } from '../evaluate/trial.ts'
import type { Curves } from '../models/model.ts'

/** One trial to run. It survives JSON, and running it twice is harmless. */
export interface Job extends PrunableTrial {
  /** In milliseconds, from the start of its first fold. */
  readonly timeLimit?: number
}

/** How a running trial's fit is going. */
export interface TrialProgress {
  readonly fold: number
  readonly curves: Curves
}

export interface Watch {
  /** Stops the trial wherever it runs. `run` then rejects with the signal's reason. */
  readonly signal: AbortSignal
  onProgress?(progress: TrialProgress): void
  /** Without this, quick folds keep their predictions to themselves unless a backtest needs them. */
  readonly wantsPredictions?: boolean
  /** Told for how long each fold held a thread of this process. */
  onWork?(milliseconds: number): void
}

/** Carries one sweep's jobs to workers, and their results back. It remembers nothing that matters. */
export interface Queue {
  /** Resolves with the job's first result, however many workers it took. Oldest jobs start first. */
  run(job: Job, watch: Watch): Promise<Finished>
  /** How many trials it takes to keep the workers that are listening now busy. */
  slots(): number
  /** Leaves nothing of the sweep behind. */
  close(): Promise<void>
}
