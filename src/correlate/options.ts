import * as z from 'zod'
import { InputError } from '../base/input-error.ts'
import { validate } from '../experiment/validate.ts'

const optionsSchema = z.strictObject({
  window: z.int().min(3).default(64).describe('The rows that a correlation spans.'),
  step: z.int().min(1).optional().describe('The rows from one window to the next.'),
  threshold: z.number().gt(0).max(1).default(0.95).describe('The least correlation to report.'),
  lags: z
    .array(z.int().min(0))
    .min(1)
    .default([0])
    .describe('By how many rows one stream may lead another; 0 is at the same time.'),
  negative: z.boolean().default(false).describe('Also report correlations of -threshold or less.'),
  follower: z
    .int()
    .min(0)
    .optional()
    .describe('Report only the pairs in which this stream follows.'),
  method: z
    .enum(['auto', 'sketch', 'exact'])
    .default('auto')
    .describe('`exact` misses no pair; `sketch` is faster on many streams and may miss a few.'),
  seed: z.int().default(1).describe("Draws the sketches' random vectors."),
})

export type CorrelateOptions = z.input<typeof optionsSchema>
export type Settings = z.output<typeof optionsSchema> & { readonly step: number }

const USUAL_STEPS_PER_WINDOW = 8

export function settingsOf(options: CorrelateOptions): Settings {
  const data = validate(optionsSchema, options)
  const { window, step = stepFor(window) } = data
  if (window % step !== 0) {
    throw new InputError(
      `a window of ${window} rows is no whole number of steps of ${step}; try a step of ${stepFor(window)}`,
    )
  }
  return { ...data, step, lags: [...new Set(data.lags)].sort((a, b) => a - b) }
}

/** The largest divisor of the window that is at most an eighth of it. */
export function stepFor(window: number): number {
  let step = Math.max(1, Math.floor(window / USUAL_STEPS_PER_WINDOW))
  while (window % step !== 0) step--
  return step
}
