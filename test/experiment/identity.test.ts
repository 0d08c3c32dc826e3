import { expect, test } from 'vitest'
import { sha256 } from '../../src/base/hash.ts'
import { identityOf, resultsVersionOf } from '../../src/experiment/identity.ts'
import { loadExperiment } from '../../src/experiment/load.ts'
import { canonical } from '../../src/search/distribution.ts'
import { experimentOf } from '../../src/sweep/study/options.ts'
import { project } from '../project.ts'

// Stores know these sweeps by a hash of the keys below. A new key with a default would change it,
// and so start all of them afresh: such a key must be left out of the identity.
const { write } = project()
const params = { x: { float: [0, 1] } }
const objective = [{ name: 'loss', direction: 'minimize' }]

function expectIdentity(experiment, own) {
  const keys = { seed: 1, params, objective, constraints: {}, order: {}, ...own }
  const resultsVersion = resultsVersionOf(experiment)
  expect(identityOf({ experiment, dataset: null, resultsVersion })).toBe(
    sha256(canonical([keys, null, 1])),
  )
}

test('a study has the identity that 0.1.0 gave it', () => {
  const experiment = experimentOf({ space: params, direction: { loss: 'minimize' } })
  expectIdentity(experiment, { code: { files: [] }, sources: {} })
})

test("a sweep of one's own code has the identity that 0.1.0 gave it", async () => {
  const text = 'export default ({ x }) => ({ loss: x })'
  write('line.mjs', text)
  const code = { module: 'line.mjs' }
  const file = write('line.yaml', { code, params, objective: { minimize: 'loss' } })
  const { experiment } = await loadExperiment(file)
  expectIdentity(experiment, {
    code: { ...code, files: [] },
    sources: { 'line.mjs': sha256(text) },
  })
})
