import { LeaseLostError } from '../errors.ts'
import type { Prisma } from '../generated/client.ts'
import type { Store } from '../store.ts'
import { jsonOrNull, storable } from '../text.ts'
import { annotateSweep } from './annotate.ts'
import type { Lease } from './lease.ts'
import { listSweeps } from './read.ts'
import type { Sweep, SweepDefinition } from './sweep.ts'

export interface FoundSweep {
  readonly sweep: Sweep
  readonly created: boolean
  /** The sweep of this name that was last run until now, if that is another one. */
  readonly previous?: Sweep
}

/** The sweep with this name and identity. One that exists is left as it is: see `reviseSweep`. */
export async function findOrCreateSweep(
  store: Store,
  definition: SweepDefinition,
): Promise<FoundSweep> {
  const name = storable(definition.name)
  const { identity, objectives, tags = [], note } = definition
  let created = false
  for (;;) {
    const namesakes = await listSweeps(store, { name })
    const sweep = namesakes.find((candidate) => candidate.identity === identity)
    if (sweep) {
      const last = created ? namesakes.find((other) => other !== sweep) : namesakes[0]
      return { sweep, created, previous: last === sweep ? undefined : last }
    }
    const data: Prisma.SweepCreateManyInput = {
      ...revisable(definition),
      name,
      identity,
      ordinal: namesakes.reduce((most, { ordinal }) => Math.max(most, ordinal), 0) + 1,
      dataHash: definition.dataHash,
      resultsVersion: definition.resultsVersion,
      objectives: objectives.map((objective) => storable(objective.name)),
      directions: objectives.map((objective) => objective.direction),
      metricNames: definition.metricNames.map(storable),
      tags: [...new Set(tags.map(storable))],
      note: note ? storable(note) : undefined,
    }
    // When a rival takes the identity or the ordinal first, nothing is inserted and we look again.
    const { count } = await store.prisma(({ sweep }) =>
      sweep.createMany({ data, skipDuplicates: true }),
    )
    created = count > 0
  }
}

/**
 * Records what may differ when a sweep is continued. Its tags and note may have been annotated
 * since the last run, so only those that are new in the experiment are applied.
 */
export async function reviseSweep(
  store: Store,
  lease: Lease,
  definition: SweepDefinition,
): Promise<void> {
  const where = { id: lease.sweepId, leaseNumber: lease.number }
  const last = await store.prisma(({ sweep }) =>
    sweep.findFirst({ where, select: { experiment: true } }),
  )
  if (!last) throw new LeaseLostError()
  const before: Pick<SweepDefinition, 'tags' | 'note'> = JSON.parse(last.experiment)
  const addTags = definition.tags?.filter((tag) => !before.tags?.includes(tag))
  const note = definition.note === before.note ? undefined : definition.note
  if (addTags?.length || note) await annotateSweep(store, lease.sweepId, { addTags, note })
  const { count } = await store.prisma(({ sweep }) =>
    sweep.updateMany({ where, data: revisable(definition) }),
  )
  if (count === 0) throw new LeaseLostError()
}

type Revisable =
  | 'source'
  | 'experiment'
  | 'setup'
  | 'startingTrials'
  | 'folder'
  | 'version'
  | 'space'
  | 'wanted'
  | 'commit'

function revisable(definition: SweepDefinition): Pick<Prisma.SweepCreateManyInput, Revisable> {
  return {
    source: storable(definition.source),
    experiment: JSON.stringify(definition.experiment),
    setup: JSON.stringify(definition.setup),
    startingTrials: jsonOrNull(definition.startingTrials),
    folder: definition.folder,
    version: definition.version,
    space: JSON.stringify(definition.space),
    wanted: definition.wanted,
    commit: definition.commit,
  }
}
