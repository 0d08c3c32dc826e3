/** A Python that has the peers. */
export const PYTHON = process.env.FOLDWISE_PYTHON ?? 'python3'
