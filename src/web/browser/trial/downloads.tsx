import type { VNode } from 'preact'
import { counted } from '../../../data/names.ts'
import type { OfTrial } from '../../api.ts'
import type { ArtifactFile } from '../../diagnostics.ts'
import { count } from '../format.ts'
import { Section } from '../parts/layout.tsx'
import { useSource } from '../source.ts'

export function Downloads(props: {
  target: OfTrial
  files: readonly ArtifactFile[]
}): VNode | null {
  const source = useSource()
  const links = props.files
    .map((file) => ({ ...file, href: source.download(props.target, file.name) }))
    .filter(({ href }) => href !== undefined)
  if (links.length === 0) return null
  return (
    <Section title="Downloads">
      <ul class="downloads">
        {links.map(({ name, file, href, rows, bytes = 0 }) => (
          <li key={name}>
            <a class="card" href={href} download={file}>
              {file}
              <span class="quiet">
                {rows === undefined ? `${count(Math.ceil(bytes / 1000))} kB` : counted(rows, 'row')}
              </span>
            </a>
          </li>
        ))}
      </ul>
    </Section>
  )
}
