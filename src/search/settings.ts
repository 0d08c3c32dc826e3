import * as z from 'zod'
import { durationSchema } from '../base/duration.ts'

const MOST_TRIALS = 1_000_000

/** The `search:` section. */
export const searchSchema = z.strictObject({
  sampler: z
    .enum(['auto', 'tpe', 'random', 'grid'])
    .default('auto')
    .describe('How trials are chosen. `auto` is a Gaussian process, joined by TPE in long sweeps.'),
  trials: z
    .int()
    .min(1)
    .max(MOST_TRIALS)
    .default(100)
    .describe('The total number of trials. Raise it to continue a sweep.'),
  parallel: z
    .int()
    .min(1)
    .max(4096)
    .default(8)
    .describe('How many trials may run at once. Trial n learns from those up to n − parallel.'),
  pruner: z
    .enum(['folds', 'eager', 'none'])
    .default('folds')
    .describe(
      '`folds` stops a trial once its first folds show that it cannot catch the leader; `eager` takes a sixth of the margin.',
    ),
  target: z
    .union([z.number(), z.array(z.number()).min(1)])
    .optional()
    .describe('Stop once a trial is at least this good. A list holds a value for each objective.'),
  patience: z
    .int()
    .min(1)
    .optional()
    .describe('Stop after this many trials in a row without a new best.'),
  first: z
    .array(z.record(z.string(), z.json()))
    .optional()
    .describe('Parameter sets to try first, named as on the leaderboard. They may be partial.'),
  start_from: z
    .string()
    .min(1)
    .optional()
    .describe('The name of an earlier sweep whose best trials are tried first.'),
  timeout: durationSchema
    .optional()
    .describe('End the run after this long, such as 30m. The next run continues it.'),
  trial_timeout: durationSchema.optional().describe('Fail a trial that runs longer than this.'),
})

export type SearchSettings = z.infer<typeof searchSchema>
