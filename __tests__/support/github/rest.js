export class Refusal extends Error {
  constructor(status, message) {
    super(message)
    this.status = status
  }
}

const NOT_FOUND = new Refusal(404, 'Not Found')
const FORBIDDEN = new Refusal(403, 'Resource not accessible by integration')

export function user(login) {
  if (login === null) return null
  const type = login.endsWith('[bot]') || login === 'Copilot' ? 'Bot' : login.endsWith('-org') ? 'Organization' : 'User'
  return { login, type }
}

function found(value) {
  if (!value) throw NOT_FOUND
  return value
}

function writable(world, permission) {
  if (!world.writes.includes(permission)) throw FORBIDDEN
}

export function restPull(world, pull) {
  const repo = { full_name: pull.headRepository ?? '' }
  return {
    number: pull.number,
    state: pull.mergeSha ? 'closed' : 'open',
    title: pull.title,
    body: pull.body || null,
    user: user(pull.author),
    created_at: pull.createdAt,
    updated_at: world.now(),
    merged_at: pull.mergeSha ? world.now() : null,
    merge_commit_sha: pull.mergeSha ?? null,
    head: { sha: pull.sha, ref: pull.branch, label: `${repo.full_name.split('/')[0]}:${pull.branch}`, repo },
    base: { ref: pull.base, sha: pull.baseShaAtOpening, repo: { default_branch: 'main' } },
  }
}

const REPO = '/repos/{owner}/{repo}'
const asCommit = ({ sha, parents, message }) => ({ sha, parents, commit: { message } })
const pullsOf = (world) => world.threads.filter(({ kind }) => kind === 'pull')

/** Each handler gets the world and the request. A list goes through `page`, which also sets the Link header. */
export const ROUTES = {
  [`GET ${REPO}/git/trees/{tree_sha}`]: ({ objects, maxTreeEntries }, { tree_sha, recursive }) => {
    const tree = objects.tree(tree_sha, recursive)
    return { sha: tree_sha, tree: tree.slice(0, maxTreeEntries), truncated: tree.length > maxTreeEntries }
  },
  [`GET ${REPO}/git/blobs/{file_sha}`]: ({ objects }, { file_sha }) => {
    const [bytes] = objects.blobs([file_sha])
    return {
      sha: file_sha,
      size: bytes.length,
      encoding: 'base64',
      content: bytes.toString('base64').replace(/.{60}/g, '$&\n'),
    }
  },
  [`GET ${REPO}/git/commits/{commit_sha}`]: ({ objects }, { commit_sha }) => objects.commits('-1', commit_sha)[0],
  [`GET ${REPO}/git/ref/{ref}`]: (world, { ref }) => ({
    ref: `refs/${ref}`,
    object: { sha: found(world.tipOf(ref.replace('heads/', ''))) },
  }),
  [`GET ${REPO}/git/matching-refs/{ref}`]: ({ queue }, { ref }) =>
    queue
      .map(({ base, head, number }) => ({
        ref: `refs/heads/gh-readonly-queue/main/pr-${number}-${base}`,
        object: { sha: head },
      }))
      .filter((entry) => entry.ref.startsWith(`refs/${ref}`)),
  [`GET ${REPO}/compare/{basehead}`]: ({ objects, maxComparedFiles }, { basehead, page, per_page }) => {
    const [base, head] = basehead.split('...')
    const mergeBase = objects.mergeBase(base, head)
    if (!mergeBase) throw new Refusal(404, `No common ancestor between ${base} and ${head}.`)
    if (objects.changedFiles(mergeBase, head).length > maxComparedFiles)
      throw new Refusal(422, 'Server Error: Sorry, this diff is taking too long to generate.')
    const commits = objects.commits(`${base}..${head}`).map(asCommit)
    return {
      base_commit: { sha: base },
      merge_base_commit: { sha: mergeBase, commit: { tree: { sha: objects.treeIdOf(mergeBase) } } },
      total_commits: commits.length,
      commits: page ? commits.slice((page - 1) * per_page, page * per_page) : commits.slice(-250),
      files: page > 1 ? [] : objects.changedFiles(mergeBase, head).slice(0, 300),
    }
  },
  [`GET ${REPO}/collaborators/{username}/permission`]: ({ roles }, { username }) => {
    if (username === 'Copilot') throw NOT_FOUND
    const role = roles[username.toLowerCase()] ?? 'read'
    return { permission: { maintain: 'write', triage: 'read' }[role] ?? role, role_name: role, user: user(username) }
  },
  'GET /orgs/{org}/teams/{team_slug}': ({ teams }, { org, team_slug }) =>
    found(teams[`${org}/${team_slug}`]) && { slug: team_slug },
  'GET /orgs/{org}/teams/{team_slug}/memberships/{username}': ({ teams }, { org, team_slug, username }) => ({
    state: found(teams[`${org}/${team_slug}`]?.[username]),
  }),
  [`GET ${REPO}/activity`]: (world, { owner, repo, ref }, page) => {
    const label = ref.replace('refs/heads/', world.answersAs(`${owner}/${repo}`) ? '' : `${owner}:`)
    return page(
      found(world.activity[label])
        .map(({ by, ...rest }) => ({ ...rest, ref, actor: user(by) }))
        .reverse(),
    )
  },
  [`GET ${REPO}/pulls`]: (world, { head, base, sort }, page) =>
    page(
      pullsOf(world)
        .map((pull) => restPull(world, pull))
        .filter((pull) => pull.state === 'open' && (!head || pull.head.label === head))
        .filter((pull) => !base || pull.base.ref === base)
        .sort((a, b) => (sort ? b.number - a.number : 0)),
    ),
  [`GET ${REPO}/pulls/{pull_number}`]: (world, { pull_number }) => {
    const pull = found(world.thread(pull_number))
    return { ...restPull(world, pull), stack: pull.stackBase ? { base: { ref: pull.stackBase } } : null }
  },
  [`GET ${REPO}/commits/{commit_sha}/pulls`]: (world, { commit_sha, apiVersion }) =>
    pullsOf(world)
      .filter(({ landed }) => landed?.includes(commit_sha))
      .map((pull) => restPull(world, pull))
      // Later versions of the API leave this out, and a request that names none may get any.
      .map((pull) => (apiVersion === '2022-11-28' ? pull : { ...pull, merge_commit_sha: null })),
  [`POST ${REPO}/issues/{issue_number}/comments`]: (world, { issue_number, body }) => {
    writable(world, world.thread(issue_number).kind === 'pull' ? 'pull-requests' : 'issues')
    return { id: world.thread(issue_number).comment(world.viewer, body).id, body }
  },
  [`PATCH ${REPO}/issues/comments/{comment_id}`]: (world, { comment_id, body }) => {
    writable(world, 'pull-requests')
    found(world.threads.flatMap(({ comments }) => comments).find(({ id }) => id === Number(comment_id))).edit(
      world.viewer,
      body,
    )
    return { body }
  },
  [`POST ${REPO}/issues`]: (world, { title, body, labels }) => {
    writable(world, 'issues')
    return { number: world.openIssue({ author: world.viewer, title, body, labels }).number }
  },
  [`PATCH ${REPO}/issues/{issue_number}`]: (world, { issue_number, body, state }) => {
    writable(world, 'issues')
    Object.assign(found(world.thread(issue_number)), { body, closed: state === 'closed' })
    return { body, state }
  },
  [`GET ${REPO}/actions/runs`]: ({ runs }, { head_sha }, page) => {
    const matching = runs.filter((run) => !head_sha || run.head_sha === head_sha)
    return { total_count: matching.length, workflow_runs: page(matching) }
  },
  [`GET ${REPO}/actions/runs/{run_id}`]: ({ runs }, { run_id }) =>
    Object.assign(found(runs.find(({ id }) => id === Number(run_id))), { status: 'completed' }),
  [`POST ${REPO}/actions/runs/{run_id}/rerun`]: (world, { run_id }) => {
    writable(world, 'actions')
    const run = world.runs.find(({ id }) => id === Number(run_id))
    if (run.status !== 'completed') throw new Refusal(403, 'This workflow is already running')
    if (run.run_attempt > 50) throw new Refusal(403, 'This workflow run cannot be retried')
    if (run.created_at < '2026-12')
      throw new Refusal(403, 'Unable to retry this workflow run because it was created over a month ago')
    run.run_started_at = world.tick()
    world.reRuns.push(Number(run_id))
    return {}
  },
  [`GET ${REPO}/codeowners/errors`]: ({ codeownersErrors }) => ({ errors: found(codeownersErrors) }),
  [`GET ${REPO}/rules/branches/{branch}`]: ({ rules, isFreeAndPrivate }, _, page) => {
    if (isFreeAndPrivate)
      throw new Refusal(403, 'Upgrade to GitHub Pro or make this repository public to enable this feature.')
    if (!rules) throw FORBIDDEN
    return page(rules)
  },
  [`GET ${REPO}/branches/{branch}`]: ({ classic }, { branch }) => ({
    name: branch,
    protected: Boolean(classic),
    protection: { enabled: Boolean(classic), required_status_checks: { contexts: classic?.checks ?? [] } },
  }),
  [`GET ${REPO}/branches/{branch}/protection`]: ({ classic }) => {
    if (!classic?.readable) throw FORBIDDEN
    return {
      required_status_checks: { contexts: classic.checks },
      required_pull_request_reviews: {
        require_code_owner_reviews: classic.codeOwnerReview,
        dismiss_stale_reviews: classic.dismissesStale ?? false,
      },
    }
  },
}
