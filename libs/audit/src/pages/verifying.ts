// How to check a package, and what that does not prove.
import { html, visible } from '@docket/documents';
import { FILES, type Manifest } from '../manifest';
import { TABLES } from '../tables';
import { ticketOf } from '../tables/sample';
import { framed, linkTo, textTable } from './frame';

const PROOFS = [
  [
    'The evidence',
    "Proved in a browser or by docket verify: these events, in this order and no others, are what the key's holder signed.",
  ],
  [
    'The tables and the sample',
    'Proved by docket verify, which works them out again from the evidence: for the period and the seed that it prints, no row is missing, added or changed. The browser does not check them.',
  ],
  [
    'Names and sentences in the tables',
    "Not proved. They are the server's wording, in the last columns. Each row names its event, which you can read in the evidence.",
  ],
  [
    'The report, the criteria and these pages',
    'Not proved. The report names the events behind its figures. On the server, docket report --again counts it again.',
  ],
  [
    'The list of hashes',
    'It shows damage or a missing file. It is not signed, so whoever changes a file can change the list too.',
  ],
  [
    'That nothing else happened',
    "Not proved. The key's holder could have signed another history, or a longer one. A checkpoint that you took yourself shows any rewriting of what it covers: give it as --since, or to the page.",
  ],
];

export function verifyingPage(manifest: Manifest): string {
  const { seed, sampleSize } = manifest;
  const unproved = Object.values(TABLES).flatMap(({ file, words }) =>
    words.length > 0 ? [[file, words.join(', ')]] : [],
  );
  return framed(
    manifest,
    'How to verify this package',
    html`<p>You need no server, account or network. ${linkTo(FILES.overview)} says what each file is.</p>
      <h2>1. Get the key from elsewhere</h2>
      <p class="warning"><b>A key that comes with the package proves nothing.</b> Whoever forged a package would put their own key in it. The report and the evidence do name a key: do not use that one.</p>
      <p>Use the workspace's verifier key as you got it by another route, best before the period began. <code>docket checkpoint</code> prints it, and the console shows it under Reports, Evidence files. It begins with <code>docket/</code>. A restore from backup changes it, and the report tells of any.</p>
      <h2>2. Check the package</h2>
      <p>With the <code>docket</code> command, from a release that you trust, give it the archive or the folder that you unpacked. It checks the hashes, the evidence, the tables and the sample. Compare the period and the seed that it prints with those that you asked for. Add <code>--replay</code> to have every proposal decided again.</p>
      <pre>docket verify PACKAGE.zip --key 'THE KEY'</pre>
      <p>With nothing to install, you can check the evidence and the hashes:</p>
      <ol>
        <li>Unpack the archive. One that was cut short will not open, or has no ${FILES.hashes}, which comes last.</li>
        <li>In its folder, run <code>sha256sum -c ${FILES.hashes}</code>, or on a Mac <code>shasum -a 256 -c ${FILES.hashes}</code>. On Windows, compare what <code>Get-FileHash</code> gives.</li>
        <li>Open ${linkTo(FILES.verifier)}, choose ${FILES.evidence}, paste the key, and press Check.</li>
      </ol>
      <p>That page also came from the party under audit, and could have been changed to pass anything. Use your own copy, or compare its SHA-256 with the one that <code>docket verifier</code> prints in the same release.</p>
      <h2>3. Draw the sample again</h2>
      <p>The seed is <code>${visible(seed)}</code>, and the sample's size is ${sampleSize}. ${manifest.isSeedChosen ? 'The sample is fair only if you chose that seed, and made it known after the period had ended.' : "Nobody chose that seed: it is the checkpoint's root, which whoever made the package could have tried again and again. Draw with a seed of your own."}</p>
      <ol>
        <li>For each row of ${TABLES.decisions.file}, write the seed, a colon and the row's <code>event</code>, with no line end.</li>
        <li>Take the SHA-256 of that text in UTF-8, in lower-case hex. That is the row's ticket.</li>
        <li>Sort by ticket, and take the first ${sampleSize}, or all if there are fewer.</li>
      </ol>
      <p>With the seed <code>abc</code>, event 41 has the ticket of <code>abc:41</code>, which begins with <code>${ticketOf('abc', 41).slice(0, 12)}</code>. A larger sample begins with the smaller one. In the package's folder, this prints the events of ${TABLES.sample.file} in order:</p>
      <pre>${drawingScript(manifest)}</pre>
      <h2>What is proved, and what is not</h2>
      ${textTable(['Part of the package', 'What a check shows'], PROOFS)}
      <h3>The columns that are the server's wording</h3>
      ${textTable(['Table', 'Columns'], unproved)}`,
  );
}

/** A JSON string with nothing unseen in it is a Python string too. */
function drawingScript({ seed, sampleSize }: Manifest): string {
  return `# Python 3
import csv, hashlib
seed, size = ${JSON.stringify(seed)}, ${sampleSize}
rows = csv.DictReader(open("${TABLES.decisions.file}", encoding="utf-8-sig"))
events = [row["event"] for row in rows]
events.sort(key=lambda event: hashlib.sha256(f"{seed}:{event}".encode()).hexdigest())
print(*events[:size])`;
}
