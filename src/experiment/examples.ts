import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parse } from 'yaml'
import { InputError } from '../base/input-error.ts'
import { packageFile } from '../base/package.ts'
import { suggest } from '../base/suggest.ts'
import { experimentJsonSchema } from './json-schema.ts'

export const DEFAULT_TEMPLATE = 'sp500-direction'

const SCHEMA_FILE = 'foldwise.schema.json'
const EXAMPLES = packageFile('experiments')

export function templates(): string[] {
  const files = readdirSync(EXAMPLES).filter((file) => file.endsWith('.yaml'))
  return files.map((file) => basename(file, '.yaml')).sort()
}

/** Copies an example and the files that it names into `folder`, and gives its path. */
export function writeExample(template: string, folder: string): string {
  if (!templates().includes(template)) {
    throw new InputError(`there is no template "${template}"${suggest(template, templates())}`)
  }
  const text = readFileSync(join(EXAMPLES, `${template}.yaml`), 'utf8')
  const named = new Set<string>()
  parse(text, (_key: unknown, value: unknown) => {
    const isPath = typeof value === 'string' && /^[\w./-]+$/.test(value)
    if (isPath && statSync(join(EXAMPLES, value), { throwIfNoEntry: false })?.isFile())
      named.add(value)
    return value
  })
  const absent = [...named].filter((path) => !existsSync(join(folder, path)))
  for (const path of named) {
    const [ours, theirs] = [join(EXAMPLES, path), join(folder, path)]
    if (!absent.includes(path) && !readFileSync(ours).equals(readFileSync(theirs))) refuse(theirs)
  }
  const file = writeExperiment(join(folder, `${template}.yaml`), text)
  for (const path of absent) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    copyFileSync(join(EXAMPLES, path), join(folder, path), constants.COPYFILE_EXCL)
  }
  return file
}

/** Writes a new experiment file, and beside it the schema from which editors complete its keys. */
export function writeExperiment(file: string, text: string): string {
  if (existsSync(file)) refuse(file)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, `# yaml-language-server: $schema=${SCHEMA_FILE}\n${text}`, { flag: 'wx' })
  writeFileSync(join(dirname(file), SCHEMA_FILE), JSON.stringify(experimentJsonSchema()))
  return file
}

function refuse(file: string): never {
  throw new InputError(`${file} exists already; move it, or choose another folder with --dir`)
}
