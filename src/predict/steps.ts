/** How far a forecast that feeds its predictions back may go, and goes unless told. */
export const MOST_STEPS = 1000
export const DEFAULT_STEPS = 20
