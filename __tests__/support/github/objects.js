import { execFileSync, spawnSync } from 'node:child_process'
import { cleanEnv } from '../scratch.js'

// A SHA names the same object in every repository, so one answer serves all the tests of a file.
const kept = new Map()
const keep = (key, compute) => (kept.has(key) ? kept : kept.set(key, compute())).get(key)

/** Reads a real git repository for the fake API. Objects are named by SHA, never by ref. */
export function objectStore(folder) {
  const run = (args, input) =>
    execFileSync('git', args, { cwd: folder, env: cleanEnv(), input, stdio: 'pipe', maxBuffer: 2 ** 30 })
  const text = (...args) => keep(args.join(' '), () => run(args).toString())

  const commits = (...range) =>
    text('log', '-z', '--reverse', '--format=%H%n%P%n%B', ...range)
      .split('\0')
      .filter(Boolean)
      .map((record) => {
        const [sha, parents, ...message] = record.split('\n')
        return {
          sha,
          parents: parents
            .split(' ')
            .filter(Boolean)
            .map((parent) => ({ sha: parent })),
          message: message.join('\n').trim(),
        }
      })

  const tree = (sha, recursive) =>
    text('ls-tree', '-z', '--long', ...(recursive ? ['-r', '-t'] : []), sha)
      .split('\0')
      .filter(Boolean)
      .map((record) => {
        const [, mode, type, id, size, path] = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)$/s.exec(record)
        return { path, mode, type, sha: id, ...(type === 'blob' && { size: Number(size) }) }
      })

  /** Reads many blobs with one process. */
  const blobs = (ids) => {
    const missing = ids.filter((id) => !kept.has(id))
    let output = missing.length > 0 && run(['cat-file', '--batch'], missing.join('\n'))
    for (const id of missing) {
      const start = output.indexOf('\n') + 1
      const size = Number(output.toString('utf8', 0, start).split(' ')[2])
      kept.set(id, output.subarray(start, start + size))
      output = output.subarray(start + size + 1)
    }
    return ids.map((id) => kept.get(id))
  }

  const changedFiles = (base, head) => {
    const fields = text('diff', '--name-status', '-z', '--find-renames', base, head).split('\0')
    const patches = text('diff', '--find-renames', base, head)
      .split(/^diff --git .*\n/m)
      .slice(1)
    const files = []
    for (let at = 0; fields[at];) {
      const letter = fields[at++][0]
      const previous = letter === 'R' && { previous_filename: fields[at++] }
      const status = { A: 'added', D: 'removed', R: 'renamed' }[letter] ?? 'modified'
      // Git shows a change of type as a deletion and an addition.
      const diff = patches.splice(0, letter === 'T' ? 2 : 1).at(-1)
      const patch = /^@@.*/ms.exec(diff)?.[0].replace(/\n$/, '') ?? ''
      const additions = patch.match(/(?<=\n)\+/g)?.length ?? 0
      files.push({
        filename: fields[at++],
        status,
        additions,
        ...previous,
        ...(patch && patch.length < 100_000 && { patch }),
      })
    }
    return files
  }

  const mergeBase = (a, b) =>
    keep(`${a}...${b}`, () =>
      spawnSync('git', ['merge-base', a, b], { cwd: folder, env: cleanEnv() }).stdout.toString().trim(),
    )

  const treeIdOf = (sha) => text('rev-parse', `${sha}^{tree}`).trim()

  return { commits, tree, treeIdOf, blobs, changedFiles, mergeBase }
}
