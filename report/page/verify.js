// Verifies a session certificate, as docs/ledger.md specifies it.

const FORMAT = "tracekit-certificate/1", CHUNK = 1024, TAG = 4;
const KEY = /^([^+\s]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/;
const utf8 = text => new TextEncoder().encode(text);
const toBase64 = bytes => btoa(String.fromCharCode(...bytes));
const sha256 = async bytes => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));

function fromBase64(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

// splitLines drops what is not signed: blank lines, carriage returns and a BOM.
function splitLines(text) {
  return text.replace(/^\uFEFF/, "").split(/\r?\n/).filter(line => line !== "");
}

// signedText returns the text of a note, and throws unless the key signed it.
async function signedText(note, key) {
  const [, name, id, encoded] = KEY.exec(key) ?? [];
  if (!name) throw new Error("not a public key of the form NAME+ID+KEY");
  const verifier = await crypto.subtle.importKey("raw", fromBase64(encoded).subarray(1), "Ed25519", false, ["verify"]);
  const end = note.lastIndexOf("\n\n") + 1, text = note.slice(0, end);
  for (const line of note.slice(end + 1).split("\n")) {
    const [dash, signer, signature] = line.split(" ");
    if (dash !== "—" || signer !== name) continue;
    const bytes = fromBase64(signature), hint = new DataView(bytes.buffer).getUint32(0);
    if (hint === parseInt(id, 16) && await crypto.subtle.verify("Ed25519", verifier, bytes.subarray(4), utf8(text))) return text;
  }
  throw new Error("a signature does not match");
}

// checkTrust throws unless the trusted key signed the claim, or handed over to the key that did.
async function checkTrust(claim, trusted) {
  const keys = [claim.key];
  for (const note of (claim.handovers ?? []).toReversed()) {
    const [, from, to] = /^handover (\S+) (\S+)$/.exec((await signedText(note, keys[0])).split("\n")[6]) ?? [];
    if (to !== keys[0]) throw new Error("the key handovers do not link up");
    await signedText(note, from);
    keys.unshift(from);
  }
  if (!keys.includes(trusted)) throw new Error("signed by another key");
}

// ledgerIndex returns the ledger's index of the nth record, or the one after the last.
function ledgerIndex(claim, n) {
  let index = 0;
  for (const [from, to] of claim?.proof?.ranges ?? []) {
    if (n < to - from) return from + n;
    n -= to - from;
    index = to;
  }
  return index;
}

// verifyCertificate returns {claim}, with a fault {record, line, cause} if there is one.
// With no key it checks the certificate against the key that it names.
async function verifyCertificate(lines, trusted) {
  let claim;
  try {
    claim = JSON.parse(lines[0]);
    const note = JSON.parse(lines[1]).note;
    if (JSON.stringify({ type: "signature", note }) !== lines[1]) throw new Error("the certificate's first two lines are malformed");
    await checkTrust(claim, trusted || claim.key);
    if (await signedText(note, claim.key) !== `${FORMAT}\n${toBase64(await sha256(utf8(lines[0])))}\n`) {
      throw new Error("the certificate's first line was changed");
    }
    await signedText(claim.checkpoint, claim.key);
  } catch (error) {
    return { claim, fault: { record: ledgerIndex(claim, 0), line: 1, cause: error.message } };
  }

  const records = lines.slice(2), chunks = claim.chunks ?? [];
  for (let at = 0; at < Math.max(records.length, claim.records); at += CHUNK) {
    const chunk = records.slice(at, at + CHUNK);
    if (toBase64(await sha256(utf8(chunk.join("\n") + "\n"))) !== chunks[at / CHUNK]) return { claim, fault: await locate(claim, records, at) };
  }
  return { claim };
}

// locate finds the first record, from a bad chunk's start, whose tag differs.
async function locate(claim, records, start) {
  const tags = fromBase64(claim.tags ?? "");
  for (let at = start; at <= start + CHUNK; at++) {
    const want = toBase64(tags.subarray(at * TAG, (at + 1) * TAG));
    const got = at < records.length ? toBase64((await sha256(utf8("\0" + records[at]))).subarray(0, TAG)) : "";
    if (want === got) continue;
    const cause = records.length < claim.records ? "missing" : records.length > claim.records ? "a line was inserted here" : "changed or out of order";
    return { record: ledgerIndex(claim, at), line: at + 3, cause };
  }
  return { record: ledgerIndex(claim, 0), line: 0, cause: "the records from here on are not those that were signed" };
}
