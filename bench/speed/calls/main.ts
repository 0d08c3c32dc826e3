/** A user's program that makes a call of the library, and prints a `Called`: CALL_AS_JSON MOST_TIMES */
import type { Clock } from './call.ts'
import * as files from './files.ts'
import * as predict from './predict.ts'
import * as store from './store.ts'
import * as study from './study.ts'

const CALLS = { ...files, ...predict, ...store, ...study }

type Calls = typeof CALLS
type AfterClock<All> = All extends [Clock, ...infer Rest] ? Rest : never

/** The name of a call, and its arguments. */
export type Call = {
  [Name in keyof Calls]: readonly [Name, ...AfterClock<Parameters<Calls[Name]>>]
}[keyof Calls]

/** After this long a call is not made again. */
const PATIENCE_MS = 500

const times: number[] = []
const clock: Clock = async (work) => {
  const start = performance.now()
  const outcome = await work()
  times.push((performance.now() - start) / 1000)
  return outcome
}

const [name, ...args]: Call = JSON.parse(process.argv[2])
const makeCall = (): Promise<unknown> => Reflect.apply(CALLS[name], undefined, [clock, ...args])
const deadline = performance.now() + PATIENCE_MS
const answer = await makeCall()
while (times.length < Number(process.argv[3]) && performance.now() < deadline) await makeCall()
console.log(JSON.stringify({ times, answer }))
