// What is found of a cell: { value: f64, start: u32, end: u32, form: i32, hash: i32 }. A time's value
// is its wall clock in milliseconds, and in place of the hash it has an f32: its minutes ahead of UTC, or NaN.
// src/data/read/scan/scanner.ts reads these records, and knows the forms by the same names.

export const CELL: usize = 24
export const START: usize = 8
export const END: usize = 12
export const FORM: usize = 16
export const HASH: usize = 20
export const OFFSET: usize = HASH

export const TIME = -2
export const TEXT_WITH_QUOTES = -1
export const TEXT = 0
export const NO_MARK = 1
export const DECIMAL_MARK = 2
export const EITHER_MARK = 4
