// Says whether the records on the page are the ones that were signed, and by whom.

let proofRun = 0;

// showProof returns false when verification fails.
async function showProof(sessions, key) {
  const run = ++proofRun, certified = sessions.filter(session => session.certified);
  const say = (label, state, detail) => {
    if (run !== proofRun) return;
    fill($("#proof-state"), state).className = label;
    fill($("#proof-detail"), detail);
  };
  if (!globalThis.crypto?.subtle) {
    say("UNEVALUABLE", "Not verified: a browser checks signatures only in a local file or over HTTPS.", "");
    return true;
  }
  const results = await Promise.all(certified.map(session => verifyCertificate(session.lines, key)));
  const failed = results.find(result => result.fault);
  const records = plural(results.reduce((n, result) => n + (result.claim?.records ?? 0), 0), "record");
  const keys = [...new Set(results.map(result => result.claim?.key))].join(", ");
  if (failed?.fault.line === 1) {
    say("GAP", `Verification failed: ${failed.fault.cause}.`, `The certificate names the key ${keys}`);
  } else if (failed) {
    say("GAP", `Verification failed at record ${failed.fault.record}: ${failed.fault.cause}.`,
      `That is line ${failed.fault.line} of the certificate of session ${failed.claim.session || "(none)"}.`);
  } else if (certified.length < sessions.length || !certified.length) {
    say("UNEVALUABLE", "Not verified: this page was made away from the ledger's private key.", "Check the ledger itself with tracekit verify.");
  } else if (key) {
    say("CONFIRMED", `Verified: your key signed these ${records}, and that the sessions have no others.`, "");
  } else {
    say("NONE", `${records} match the key in this page. Paste the host's key to be sure.`, `The page's key is ${keys}`);
  }
  return !failed;
}
