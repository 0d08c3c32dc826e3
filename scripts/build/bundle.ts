import { rmSync } from 'node:fs'
import { build, type Metafile, type Plugin } from 'esbuild'
import manifest from '../../package.json' with { type: 'json' }

/** Every command loads these, and one bundled file loads several times faster than their trees. */
const BUNDLED = new Set([
  'commander',
  'fastest-levenshtein',
  'jsep',
  'jstat',
  'lru-cache',
  'pg',
  'string-width',
  'yaml',
  'zod',
])

/** A bundle's entry points share chunks. Apart from the commands', a thread's are few and load sooner. */
const BUNDLES: Record<string, string>[] = [
  { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  { thread: 'workers/thread.ts' },
  { 'scan-thread': 'src/data/read/scan/thread.ts' },
  { 'embedded-server': 'src/store/embedded/main.ts' },
]

/** zod's other languages are half of it, and every thread would parse them. */
const englishOnly: Plugin = {
  name: 'english-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js'",
    })),
}

/** Bundles the entry points into `dist/`, with lazily imported code in chunks of its own. */
export function bundle(): Promise<Metafile[]> {
  rmSync('dist/chunks', { recursive: true, force: true })
  return Promise.all(BUNDLES.map(bundleOne))
}

async function bundleOne(entryPoints: Record<string, string>): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints,
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.has(name)),
    // The CommonJS packages in the bundle call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    minifyWhitespace: true,
    // Node.js 20 has no navigator, and without one `pg` loads all of fetch to learn where it runs.
    define: { navigator: '{ "userAgent": "Node.js" }' },
    plugins: [englishOnly],
    metafile: true,
    logLevel: 'warning',
  })
  return metafile
}
