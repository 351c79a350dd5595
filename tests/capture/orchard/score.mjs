// Scores `run --golden` and pixelmatch on the changes in changes.txt. The golden and the screenshot
// are made on llvmpipe. Needs `make all orchard`, and fetches pixelmatch from npm.
// Usage: node score.mjs [--quick | --screenshots] [--drivers A,B] [CHANGE...]
// With --quick, each change runs on one of the drivers, in turn, and there are no screenshots.
// With --screenshots, there is nothing else.
import {execFileSync, spawnSync} from 'node:child_process';
import {existsSync, mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {homedir, tmpdir} from 'node:os';
import {parseArgs} from 'node:util';

const WIDTH = 480, HEIGHT = 320;
const {values: options, positionals: names} = parseArgs({
    allowPositionals: true,
    options: {
        quick: {type: 'boolean'},
        screenshots: {type: 'boolean'},
        drivers: {type: 'string', default: 'llvmpipe,llvmpipe26,softpipe,zink'},
    },
});
const drivers = options.drivers.split(',');
const changes = readFileSync(new URL('changes.txt', import.meta.url), 'utf8').split('\n')
    .filter(line => /^(pass|fail) /.test(line)).map(line => line.split(/ +/))
    .map(([verdict, name, cause, instances]) => ({harmful: verdict === 'fail', name, cause, instances}))
    .filter(change => !names.length || names.includes(change.name));
const work = mkdtempSync(`${tmpdir()}/orchard-`);
process.on('exit', () => rmSync(work, {recursive: true}));

const on = (driver, ...command) =>
    spawnSync('scripts/with-driver.sh', [driver, ...command], {encoding: 'utf8', maxBuffer: 1 << 26});
const run = (driver, name, ...flags) => on(driver, 'build/drawcheck', 'run', '--json', '--out', `${work}/out`,
                                           '--golden', `${work}/golden`, ...flags, '--', 'build/orchard', name);

function succeed(result) {
    if (result.status !== 0) {
        throw new Error(result.stdout + result.stderr);
    }
}

function screenshot(driver, name) {
    succeed(on(driver, 'build/orchard', name, `${work}/pixels`));
    return new Uint8Array(readFileSync(`${work}/pixels`));
}

async function loadPixelmatch() {
    const cache = `${process.env.XDG_CACHE_HOME ?? `${homedir()}/.cache`}/drawcheck/pixelmatch`;
    const path = `${cache}/node_modules/pixelmatch/index.js`;
    if (!existsSync(path)) {
        execFileSync('npm', ['install', '--silent', '--prefix', cache, 'pixelmatch@7.1.0']);
    }
    return (await import(path)).default;
}

// What is wrong with the explanation of a harmful change, if anything.
function flawIn(findings, change) {
    const wanted = new RegExp(change.cause, 'i');
    const wordsOf = finding => [finding.id, ...(finding.causes ?? []).map(cause => `${cause.kind}:${cause.name ?? ''}`)];
    const stray = findings.find(finding => !wordsOf(finding).some(word => wanted.test(word)));
    const instances = [...new Set(findings.flatMap(finding => finding.instances ?? []))].sort((a, b) => a - b).join();
    return stray ? `wanted ${change.cause}, got ${wordsOf(stray).join(' ')}: ${stray.message}` :
           change.instances !== '*' && instances !== change.instances ?
           `wanted instances ${change.instances}, got ${instances.slice(0, 80) || 'none'}` : null;
}

const rows = new Map();
function count(label, change, failed, explained) {
    const row = rows.get(label) ?? {harmful: 0, caught: 0, explained: 0, harmless: 0, passed: 0};
    rows.set(label, row);
    row[change.harmful ? 'harmful' : 'harmless']++;
    row.caught += change.harmful && failed;
    row.passed += !change.harmful && !failed;
    row.explained += change.harmful && explained;
}

function scoreGolden(driver, change) {
    const {status, stdout, stderr} = run(driver, change.name);
    const findings = status === 1 ? JSON.parse(stdout).findings : [];
    const flaw = status !== Number(change.harmful) ? `exit status ${status}: ${findings[0]?.message ?? stderr.trim()}` :
                 change.harmful ? flawIn(findings, change) : null;
    if (flaw) {
        console.log(`${change.name} on ${driver}: ${flaw}`);
        process.exitCode = 1;
    }
    count(`drawcheck | ${options.quick ? 'each in turn' : driver}`, change,
          change.harmful ? status === 1 : status !== 0, !flaw);
}

if (!options.screenshots) {
    succeed(run('llvmpipe', 'none', '--update'));
    drivers.forEach((driver, turn) => changes
        .filter((_, i) => !options.quick || i % drivers.length === turn)
        .forEach(change => scoreGolden(driver, change)));
}

if (!options.quick) {
    const pixelmatch = await loadPixelmatch(), right = screenshot('llvmpipe', 'none');
    for (const driver of drivers) {
        for (const change of changes) {
            const pixels = screenshot(driver, change.name);
            for (const threshold of [0.1, 0]) {
                count(`pixelmatch, threshold ${threshold} | ${driver}`, change,
                      pixelmatch(right, pixels, null, WIDTH, HEIGHT, {threshold}) > 0, false);
            }
        }
    }
}

console.log('| check | driver | harmful caught | with the cause and instances | harmless passed |\n|---|---|---|---|---|');
for (const [label, row] of [...rows].sort()) {
    console.log(`| ${label} | ${row.caught} of ${row.harmful} | ${row.explained} | ${row.passed} of ${row.harmless} |`);
}
