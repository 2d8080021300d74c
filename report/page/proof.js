// Says whether the records on the page are the ones that were signed, and by whom.

// checkProof returns what to say. Only the label GAP means that the records fail.
async function checkProof(sessions, key) {
  if (!globalThis.crypto?.subtle) {
    return { label: "UNEVALUABLE", text: "Not verified: a browser checks signatures only in a local file or over HTTPS." };
  }
  const isKey = KEY.test(key), certified = sessions.filter(session => session.certified);
  const results = await Promise.all(certified.map(session => verifyCertificate(session.lines, isKey ? key : "")));
  const { fault, claim } = results.find(result => result.fault) ?? {};
  const records = plural(results.reduce((n, result) => n + (result.claim?.records ?? 0), 0), "record");
  const keys = [...new Set(results.map(result => result.claim?.key))].join(", ");
  if (fault?.line === 1) {
    return { label: "GAP", text: `Verification failed: ${fault.cause}.`, detail: `The certificate names the key ${keys}` };
  }
  if (fault) {
    const detail = `That is line ${fault.line} of the certificate of session ${claim.session || "(none)"}.`;
    return { label: "GAP", text: `Verification failed at record ${fault.record}: ${fault.cause}.`, detail };
  }
  if (key && !isKey) {
    const detail = "Paste the whole line of key.pub. It has three parts, joined by +.";
    return { label: "UNEVALUABLE", text: "Not a key: it is cut short, or has other text in it.", detail };
  }
  if (certified.length < sessions.length || !certified.length) {
    const detail = "Check the ledger itself with tracekit verify.";
    return { label: "UNEVALUABLE", text: "Not verified: this page was made away from the ledger's private key.", detail };
  }
  if (key) {
    return { label: "CONFIRMED", text: `Verified: your key signed these ${records}, and that the sessions have no others.` };
  }
  const text = `${records} match the key in this page. Paste the host's key to be sure.`;
  return { label: "NONE", text, detail: `The page's key is ${keys}` };
}

function showProof({ label, text, detail }) {
  fill($("#proof-state"), text).className = label;
  fill($("#proof-detail"), detail);
  fill($("#tamper-result"), $("#tamper").checked && text).className = `tone ${label}`;
}
