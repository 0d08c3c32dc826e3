/** Times `work`, and gives its outcome. */
export type Clock = <Outcome>(work: () => Outcome | Promise<Outcome>) => Promise<Outcome>

/** What our program prints of a call, and a peer's likewise. */
export interface Called {
  /** The seconds on the clock, for each time that the call was made. */
  readonly times: readonly number[]
  /** Both sides must give the same. */
  readonly answer?: number
}
