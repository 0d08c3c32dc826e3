#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { InputError } from '../base/input-error.ts'
import { version } from '../base/package.ts'
import { COMMANDS } from './commands.ts'
import { printError } from './terminal/output.ts'

const FAILED = 1
const BAD_INPUT = 2

// Otherwise `ps` would show the password of a URL for as long as the command runs.
if (process.argv.some((word) => /:\/\/.*(@|password=)/s.test(word))) process.title = 'foldwise'

const program = new Command('foldwise')
  .description('Hyperparameter search that says whether the winner is real.')
  .version(version)
  .option('--store <location>', 'a folder or a postgres:// URL (FOLDWISE_STORE, or .foldwise)')
  .option(
    '--queue <url>',
    'a redis:// URL (FOLDWISE_QUEUE); without it, trials run on local threads',
  )
  .configureHelp({ showGlobalOptions: true })
  // A misspelt option is quoted with its value, which may hold a password.
  .configureOutput({ outputError: (text, write) => write(text.replace(/:\/\/.*/g, '://…')) })
  .exitOverride()

try {
  // Only a command that is named is loaded, so that the others cost no start-up time.
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary)
    if (!process.argv.includes(name)) continue
    const [{ default: define }, { tuneEngine }] = await Promise.all([load(), import('./engine.ts')])
    tuneEngine()
    define(command)
  }
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT
  } else {
    printError(error)
    process.exitCode = error instanceof InputError ? BAD_INPUT : FAILED
  }
}
