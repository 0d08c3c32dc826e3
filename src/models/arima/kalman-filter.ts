import { dot } from '../../base/vectors.ts'
import { autoregressionOf } from './autocorrelation.ts'

/** An ARIMA process whose shocks have variance 1. */
export interface Process {
  /** The two polynomials as partial autocorrelations, which keep them stationary and invertible. */
  readonly ar: Float64Array
  readonly ma: Float64Array
  readonly d: number
  /** The mean of the differenced series. */
  readonly mean: number
}

/** The weights of the last levels in the next one, by the number of differences. */
const INTEGRATION = [[], [1], [2, -1]]
/** The state counts as known once no more than this is uncertain besides the next shock. */
const SETTLED = 1e-11
/** After a longer gap the past says next to nothing, and the filter starts afresh. */
const LONGEST_GAP = 500

/**
 * Follows a series with gaps. The state, in Hamilton's form, is the last values of a hidden pure
 * autoregression, of which the differenced series is a moving average, and then the last `d` levels.
 * It always describes the next place. The first `d` adjacent values only set the levels.
 *
 * The state is so short that a call of `dot` costs more than its sums, so hot loops do their own.
 */
export class KalmanFilter {
  /** The variance of the error that `observe` returned last; 0 if that value only set a level. */
  variance = 0
  readonly state: Float64Array
  readonly #process: Process
  readonly #hidden: number
  /** The next hidden value and the present observation, as weights of the state. */
  readonly #transition: Float64Array
  readonly #loading: Float64Array
  readonly #autocovariances: Float64Array
  readonly #covariance: Float64Array
  /** The state's covariances with those two. */
  readonly #withNext: Float64Array
  readonly #withObserved: Float64Array
  #levelsToSet = 0
  #settled = false

  constructor(process: Process) {
    const hidden = Math.max(process.ar.length, process.ma.length + 1)
    const size = hidden + process.d
    const { coefficients, covariances } = autoregressionOf(process.ar, hidden)
    this.#process = process
    this.#hidden = hidden
    this.#autocovariances = covariances
    this.#covariance = new Float64Array(size * size)
    this.state = new Float64Array(size)
    this.#withNext = new Float64Array(size)
    this.#withObserved = new Float64Array(size)
    this.#transition = new Float64Array(size)
    this.#transition.set(coefficients)
    this.#loading = new Float64Array(size)
    this.#loading.set([1, ...autoregressionOf(process.ma, 0).coefficients.map((value) => -value)])
    this.#loading.set(INTEGRATION[process.d], hidden)
    this.#restart()
  }

  /** The value that a state expects at its place. */
  expected(state: Float64Array): number {
    const loading = this.#loading
    let value = this.#process.mean
    for (let part = 0; part < state.length; part++) value += loading[part] * state[part]
    return value
  }

  /** Moves a state on by one place, where the series had, or is expected to have, `value`. */
  advance(state: Float64Array, value: number): void {
    const transition = this.#transition
    let next = transition[0] * state[0]
    for (let part = state.length - 1; part > 0; part--) {
      next += transition[part] * state[part]
      state[part] = state[part - 1]
    }
    state[0] = next
    if (this.#hidden < state.length) state[this.#hidden] = value
  }

  /** Takes the value at the next place, and returns by how much it exceeds what was expected. */
  observe(value: number): number {
    if (this.#levelsToSet > 0) return this.#setLevel(value)
    const error = value - this.expected(this.state)
    if (this.#settled) {
      this.state[0] += error
      this.variance = 1
    } else this.#condition(error)
    this.advance(this.state, value)
    return error
  }

  /** Passes over places that have no value. */
  skip(places: number): void {
    if (places > LONGEST_GAP || this.#levelsToSet > 0) {
      this.#restart()
      return
    }
    for (let place = 0; place < places; place++) {
      this.advance(this.state, this.expected(this.state))
      this.#findCovariances()
      this.#advanceCovariance(0)
    }
    this.#settled = false
  }

  #restart(): void {
    const size = this.state.length
    this.state.fill(0)
    this.#covariance.fill(0)
    for (let row = 0; row < this.#hidden; row++) {
      for (let column = 0; column < this.#hidden; column++) {
        this.#covariance[row * size + column] = this.#autocovariances[Math.abs(row - column)]
      }
    }
    this.#levelsToSet = this.#process.d
    this.#settled = false
  }

  #setLevel(value: number): number {
    this.state.fill(value, this.#hidden, this.#hidden + this.#levelsToSet--)
    this.variance = 0
    return 0
  }

  #condition(error: number): void {
    const { state } = this
    const size = state.length
    const covariance = this.#covariance
    const withObserved = this.#withObserved
    this.variance = this.#findCovariances()
    const precision = 1 / this.variance
    let uncertainty = 0
    for (let part = 0; part < size; part++) {
      const gain = withObserved[part] * precision
      state[part] += gain * error
      uncertainty += covariance[part * size + part] - gain * withObserved[part]
    }
    this.#advanceCovariance(precision)
    this.#settled = uncertainty < SETTLED
  }

  /** Those of the state with the next hidden value and the observation, whose variance it returns. */
  #findCovariances(): number {
    const covariance = this.#covariance
    const transition = this.#transition
    const loading = this.#loading
    const size = loading.length
    let variance = 0
    for (let row = 0, at = 0; row < size; row++) {
      let withNext = 0
      let withObserved = 0
      for (let column = 0; column < size; column++, at++) {
        withNext += covariance[at] * transition[column]
        withObserved += covariance[at] * loading[column]
      }
      this.#withNext[row] = withNext
      this.#withObserved[row] = withObserved
      variance += loading[row] * withObserved
    }
    return variance
  }

  /**
   * Takes off what an observation of this `precision` explains, which is 0 for none, and moves on a
   * place in the same pass. All of the state shifts by one, but for the new hidden value and level.
   */
  #advanceCovariance(precision: number): void {
    const covariance = this.#covariance
    const transition = this.#transition
    const withNext = this.#withNext
    const withObserved = this.#withObserved
    const size = transition.length
    let between = 0
    for (let part = 0; part < size; part++) between += transition[part] * withObserved[part]
    let nextVariance = 1 - between * between * precision
    for (let part = 0; part < size; part++) nextVariance += transition[part] * withNext[part]
    for (let row = size - 1; row > 0; row--) {
      const gain = withObserved[row - 1] * precision
      for (let column = row; column > 0; column--) {
        const shifted = covariance[(row - 1) * size + column - 1]
        this.#set(row, column, shifted - gain * withObserved[column - 1])
      }
      this.#set(row, 0, withNext[row - 1] - gain * between)
    }
    covariance[0] = nextVariance
    if (this.#hidden < size) this.#setNewLevel(precision === 0, between)
  }

  /** A level that has been observed varies with nothing. */
  #setNewLevel(isUnknown: boolean, withNext: number): void {
    const level = this.#hidden
    for (let part = 1; part < this.state.length; part++) {
      this.#set(level, part, isUnknown ? this.#withObserved[part - 1] : 0)
    }
    this.#set(level, 0, isUnknown ? withNext : 0)
    this.#set(level, level, isUnknown ? dot(this.#loading, this.#withObserved) : 0)
  }

  #set(a: number, b: number, covariance: number): void {
    const size = this.state.length
    this.#covariance[a * size + b] = covariance
    this.#covariance[b * size + a] = covariance
  }
}
