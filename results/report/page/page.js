// The page around the viewers: the verdict, failures first, and then all the rest.

const {run, results, groups} = JSON.parse(document.getElementById('data').textContent);
const byId = id => document.getElementById(id);

const FAILING = ['Crash', 'Timeout', 'Fail', 'UnexpectedImprovement'];
const OTHERS = ['Flake', 'ExpectedFail', 'Skip', 'Pass'];
const OPEN_AT_FIRST = 2;

function badge(status, text = status) {
  const tone = FAILING.includes(status) ? 'bad' : status === 'Pass' ? 'good' : status === 'Skip' ? '' : 'unsure';
  return element('span', {className: `badge ${tone}`}, text);
}

const percent = share => `${(share * 100).toFixed(1)}%`;
const row = (...cells) => element('tr', {}, ...cells.map(cell => element('td', {}, cell)));
// A long name wraps after its dots and slashes.
const nameOf = name => element('span', {className: 'name'},
    ...name.split(/(?<=[./])/).flatMap(piece => [piece, element('wbr')]));

// Its content is made when it is first opened, so that a long report loads quickly.
function fold(heading, fill, open = false) {
  const body = element('div');
  const node = element('details', {open}, element('summary', {}, ...heading), body);
  node.ontoggle = () => { if (node.open && !body.hasChildNodes()) fill(body); };
  node.ontoggle();
  return node;
}

function findingCard({id, message, fix}, isHint) {
  return element('div', {className: isHint ? 'finding hint' : 'finding'}, element('code', {}, id),
      isHint && element('span', {className: 'quiet'}, ' is a hint: it may be meant'),
      element('p', {className: 'message'}, message),
      fix && element('p', {className: 'message'}, element('b', {}, 'Fix: '), fix));
}

// Where the browser keeps its clipboard from the page, the command is left selected.
function commandRow({purpose, command}) {
  const code = element('code', {}, command);
  const copy = element('button', {onclick: () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(command).then(() => { copy.textContent = 'Copied'; }, () => {});
  }}, 'Copy');
  return element('div', {className: 'command'}, element('span', {className: 'quiet'}, `${purpose}:`), code, copy);
}

function fillFailure(result, body) {
  const {mistakes = [], findings = [], hints = [], commands = [], instances = [],
    instances_left_out: leftOut, decided} = result.details ?? {};
  const cards = [...mistakes, ...findings, ...hints];
  const onCard = line => cards.some(({message, fix}) => [message, fix].some(text => text && line.includes(text)));
  // The cards take the place of their lines, and what follows those goes below the pictures.
  // The fixes for a mistake's further parts stay with its first.
  const lines = (result.message ?? '').split(/\n(?!    for )/);
  const withAllFixes = card => {
    const line = lines.find(each => each.startsWith(`  fix: ${card.fix}\n`));
    return line ? {...card, fix: line.slice('  fix: '.length)} : card;
  };
  const cut = lines.some(onCard) ? lines.findIndex(onCard) : lines.length;
  const paragraph = some => element('p', {className: 'message'}, some.join('\n').trimEnd());
  const root = element('div', {className: 'viewer'});
  body.append(paragraph(lines.slice(0, cut)), ...cards.map(card => findingCard(withAllFixes(card), hints.includes(card))),
      ...commands.map(commandRow), root,
      paragraph(lines.slice(cut).filter(line => !onCard(line))),
      element('p', {className: 'quiet'}, leftOut && `${leftOut} more instances at fault are not outlined; \`verify --json\` lists all.`),
      element('p', {className: 'quiet'}, decided !== undefined &&
          `${percent(decided)} of the pixels are held to one surface and a few levels.`));
  if (!result.pictures) return;
  Viewer.create(root, result.pictures, instances)
      .catch(error => root.append(`The pictures cannot be shown: ${error.message}`));
}

function failureCard(result, open) {
  const gist = result.details?.mistakes?.[0]?.message ?? (result.message ?? '').split('\n')[0];
  const heading = [badge(result.status, result.trouble ? 'Not checked' : result.status),
    nameOf(result.name), element('span', {className: 'quiet'}, gist)];
  return Object.assign(fold(heading, body => fillFailure(result, body), open), {className: 'failure'});
}

// A bug of the driver's: its minimal case, and then the suite's cases that meet it.
function groupSection({summary, minimal}, index, members, open) {
  const list = body => body.append(...members.map(result => failureCard(result, false)));
  const title = minimal ? `Bug ${index + 1} of ${groups.filter(group => group.minimal).length}` : 'Not shrunk';
  return element('section', {className: 'group'}, element('h2', {}, title), element('p', {}, summary),
      minimal && failureCard(minimal, open),
      fold([`${plural(members.length, 'case')} of the suite`], list, !minimal || Boolean(byId('search').value)));
}

// Every word must be found, in any order.
function matches({name, status, message, details = {}}, words) {
  const ids = ['mistakes', 'findings', 'hints'].flatMap(key => details[key] ?? []).map(({id}) => id);
  const text = [name, status, message, ...ids].join(' ').toLowerCase();
  return words.every(word => text.includes(word));
}

function acceptAll(failures) {
  const commands = failures.flatMap(result => result.details?.commands ?? []).map(({command}) => command);
  return run.command !== 'compare' || commands.length < 2 ? '' : fold([`Accept all ${commands.length} changes`],
      body => body.append(commandRow({purpose: 'if all are meant', command: commands.join('\n')})));
}

function unlisted(statuses) {
  const count = statuses.reduce((sum, status) => sum + run.counts[status], 0) -
      results.filter(result => statuses.includes(result.status)).length;
  return element('p', {className: 'quiet'}, count > 0 && `${count} more are in results.csv.`);
}

function quietList(status, matching, open) {
  const remark = ({message, details}) => element('span', {className: 'message quiet'},
      message ?? (details?.decided !== undefined && `${percent(details.decided)} decided`),
      ...(details?.commands ?? []).map(commandRow));
  const rows = () => matching.filter(result => result.status === status)
      .map(result => row(nameOf(result.name), remark(result)));
  return fold([badge(status), plural(run.counts[status], 'case')],
      body => body.append(element('table', {}, ...rows()), unlisted([status])), open);
}

function showResults() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = results.filter(result => matches(result, words));
  const rank = result => (result.pictures ? 0 : FAILING.length) + FAILING.indexOf(result.status);
  const failures = matching.filter(result => FAILING.includes(result.status)).sort((a, b) => rank(a) - rank(b));
  const sections = groups.map((group, index) => [group, index, failures.filter(result => result.group === index + 1)])
      .filter(([{minimal}, , members]) => members.length || (minimal && matches(minimal, words)))
      .map((parts, place) => groupSection(...parts, place < OPEN_AT_FIRST));
  const loose = failures.filter(result => !result.group);
  byId('failures').replaceChildren(...sections,
      sections.length && loose.length ? element('h2', {}, 'Other failures') : '',
      ...loose.map((result, index) => failureCard(result, index < OPEN_AT_FIRST)), acceptAll(failures), unlisted(FAILING),
      element('p', {className: 'quiet'}, words.length > 0 && !matching.length && !sections.length &&
          'No listed case has all these words.'));
  byId('others').replaceChildren(...OTHERS.filter(status => run.counts[status]).map(status =>
    quietList(status, matching, words.length > 0 || status === 'Flake' || (status === 'Pass' && run.pass))));
}

const driverLine = facts => [facts.program, facts.driver, facts.renderer, facts.version].filter(Boolean).join(', ');

function showHeader() {
  const verdict = run.pass ? 'Pass' : run.problem ? 'Incomplete' : 'Fail';
  const shard = run.shard[1] > 1 ? `, shard ${run.shard.join('/')}` : '';
  document.title = `${verdict}: drawcheck ${run.command}`;
  byId('verdict').append(badge(verdict));
  byId('title').append(`drawcheck ${run.command}${shard}`);
  Object.assign(byId('problem'), {hidden: !run.problem, textContent: run.problem});
  byId('counts').append(...[...FAILING, ...OTHERS].filter(status => run.counts[status])
      .map(status => badge(status, `${run.counts[status]} ${status}`)));
  const {golden, actual} = run.facts;
  byId('driver').textContent = golden && actual ? `Expected: ${golden}\nActual: ${actual}` : driverLine(run.facts);
  byId('notes').append(...run.notes.filter(note => !groups.some(({summary}) => note.includes(summary)))
      .map(note => element('li', {}, note)));
  Object.assign(byId('search'), {hidden: results.length < 2, oninput: showResults});
}

function factRows(facts) {
  return Object.entries(facts).flatMap(([name, value]) =>
    value?.constructor === Object ? factRows(value) : [row(name, String(value))]);
}

function showDrivers({drivers, cases}) {
  const heading = element('tr', {}, element('th', {}, 'Where they differ'),
      ...drivers.map(facts => element('th', {title: driverLine(facts)}, facts.label)));
  const rows = cases.map(([name, ...statuses]) => row(nameOf(name), ...statuses.map(status => status ? badge(status) : '')));
  byId('drivers').append(fold(['Drivers side by side'],
      body => body.append(element('table', {}, heading, ...rows)), true));
  byId('failures').before(byId('drivers'));
}

showHeader();
showResults();
if (run.side_by_side) showDrivers(run.side_by_side);
for (const facts of run.side_by_side?.drivers ?? [run.facts]) {
  if (!Object.keys(facts).length) continue;
  byId('facts').append(fold([`About ${facts.label ?? 'the run'}`],
      body => body.append(element('table', {}, ...factRows(facts)))));
}
byId('facts').append(element('p', {className: 'quiet'}, run.generator));
