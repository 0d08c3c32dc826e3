import { InvalidArgumentError, Option } from 'commander'

/** Parses a whole number from `least` to `most`. */
export function wholeNumber(least: number, most = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN
    if (value >= least && value <= most) return value
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`)
  }
}

/** Parses an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}

export function setOption(example = 'validation.folds=10'): Option {
  return new Option(
    '--set <path=value>',
    `override a key, such as ${example}; repeatable`,
  ).argParser(collect)
}

/** The first of `formats` is the default. */
export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print').choices(formats).default(formats[0])
}

/** `--json`, which is short for `--format json`. */
export function jsonOption(): Option {
  return new Option('--json', 'short for --format json').implies({ format: 'json' })
}

export function workersOption(): Option {
  return new Option(
    '--workers <n>',
    'the number of threads (default: one for each core)',
  ).argParser(wholeNumber(1, 1024))
}

export function trialOption(): Option {
  return new Option('--trial <n>', "a trial's number (default: the best)").argParser(wholeNumber(0))
}

export function folderOption(): Option {
  return new Option(
    '--folder <folder>',
    "where the experiment's own files are now, if they have moved",
  )
}

/** What the commands say of their argument that names a sweep. */
export const SWEEP_NAME = 'NAME for the sweep last run, or NAME@N'
