import type { PrismaClient } from './generated/client.ts'

/** Runs SQL with its parameters, and gives the rows. */
export type Query = <Row>(text: string, values?: unknown[]) => Promise<Row[]>

/**
 * An open store, embedded or on a server. Whatever goes wrong in it is thrown as a `StoreError`.
 * Work whose connection breaks is tried again on a new one, so it must be safe to repeat.
 */
export interface Store {
  /** The folder, or the server's URL without its password. */
  readonly label: string
  readonly embedded: boolean
  readonly query: Query
  /**
   * For a statement that runs often, and whose text is one of a few. An embedded store plans it once
   * for all its clients, so that plan must suit any values and a store of any size.
   */
  readonly prepared: Query
  /** @internal Left out of the library's declarations, which need no Prisma then. */
  prisma<Result>(work: (prisma: PrismaClient) => Promise<Result>): Promise<Result>
  /**
   * Commits all of `work` or none. On an embedded store everyone else waits meanwhile, so `work`
   * may use only the `query` that it is given. Work that consumes a stream is not `repeatable`.
   */
  transaction<Result>(
    work: (query: Query) => Promise<Result>,
    options?: { readonly repeatable?: boolean },
  ): Promise<Result>
  close(): Promise<void>
}
