// The page around the viewers: the verdict, failures first, and then all the rest.

const {run, results} = JSON.parse(document.getElementById('data').textContent);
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
const nameOf = name => element('span', {className: 'name'}, name);

// Its content is made when it is first opened, so that a long report loads quickly.
function fold(heading, fill, open = false) {
  const body = element('div');
  const node = element('details', {open}, element('summary', {}, ...heading), body);
  node.ontoggle = () => { if (node.open && !body.hasChildNodes()) fill(body); };
  node.ontoggle();
  return node;
}

function findingCard({id, message, fix}) {
  return element('div', {className: 'finding'}, element('code', {}, id),
      element('p', {className: 'message'}, message),
      fix && element('p', {className: 'message'}, element('b', {}, 'Fix: '), fix));
}

function fillFailure(result, body) {
  const {mistakes = [], findings = [], instances = [], instances_left_out: leftOut, decided} = result.details ?? {};
  const cards = [...mistakes, ...findings];
  const onCard = line => cards.some(({message, fix}) => [message, fix].some(text => text && line.includes(text)));
  // The cards take the place of their lines, and what follows those goes below the pictures.
  const lines = (result.message ?? '').split('\n');
  const cut = lines.some(onCard) ? lines.findIndex(onCard) : lines.length;
  const paragraph = some => element('p', {className: 'message'}, some.join('\n').trimEnd());
  const root = element('div', {className: 'viewer'});
  body.append(paragraph(lines.slice(0, cut)), ...cards.map(findingCard), root,
      paragraph(lines.slice(cut).filter(line => !onCard(line))),
      element('p', {className: 'quiet'}, leftOut && `${leftOut} more instances at fault are not outlined.`),
      element('p', {className: 'quiet'}, decided !== undefined &&
          `${percent(decided)} of the pixels are held to one surface and a few levels.`));
  if (!result.pictures) return;
  Viewer.create(root, result.pictures, instances)
      .catch(error => root.append(`The pictures cannot be shown: ${error.message}`));
}

function failureCard(result, index) {
  const gist = result.details?.mistakes?.[0]?.message ?? (result.message ?? '').split('\n')[0];
  const heading = [badge(result.status, result.trouble ? 'Not checked' : result.status),
    nameOf(result.name), element('span', {className: 'quiet'}, gist)];
  return Object.assign(fold(heading, body => fillFailure(result, body), index < OPEN_AT_FIRST),
      {className: 'failure'});
}

function unlisted(statuses) {
  const count = statuses.reduce((sum, status) => sum + run.counts[status], 0) -
      results.filter(result => statuses.includes(result.status)).length;
  return element('p', {className: 'quiet'}, count > 0 && `${count} more are in results.csv.`);
}

function quietList(status, matching, open) {
  const remark = ({message, details}) => element('span', {className: 'message quiet'},
      message ?? (details?.decided !== undefined && `${percent(details.decided)} decided`));
  const rows = () => matching.filter(result => result.status === status)
      .map(result => row(nameOf(result.name), remark(result)));
  return fold([badge(status), `${run.counts[status]} case${run.counts[status] === 1 ? '' : 's'}`],
      body => body.append(element('table', {}, ...rows()), unlisted([status])), open);
}

function showResults() {
  const wanted = byId('search').value.toLowerCase();
  const matching = results.filter(({name, message}) => `${name} ${message ?? ''}`.toLowerCase().includes(wanted));
  const rank = result => (result.pictures ? 0 : FAILING.length) + FAILING.indexOf(result.status);
  const failures = matching.filter(result => FAILING.includes(result.status)).sort((a, b) => rank(a) - rank(b));
  byId('failures').replaceChildren(...failures.map(failureCard), unlisted(FAILING));
  byId('others').replaceChildren(...OTHERS.filter(status => run.counts[status]).map(status =>
    quietList(status, matching, Boolean(wanted) || status === 'Flake' || (status === 'Pass' && run.pass))));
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
  byId('driver').textContent = driverLine(run.facts);
  byId('notes').append(...run.notes.map(note => element('li', {}, note)));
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
