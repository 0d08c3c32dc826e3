/** The sizes of a kernel's f32, u32 and f64. */
export const SINGLE = 4
export const WORD = 4
export const DOUBLE = 8
/** That of an entry: its index and its value. */
export const ENTRY = WORD + SINGLE
