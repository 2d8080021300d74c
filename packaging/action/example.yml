on: workflow_dispatch
jobs:
  agent:
    runs-on: ubuntu-latest
    permissions: {contents: read}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false} # or the agent can read the job's token
      - uses: OWNER/tracekit@main
        with: {step: start}
      - run: npx -y @anthropic-ai/claude-code --dangerously-skip-permissions -p "Fix the failing test"
        env: {ANTHROPIC_API_KEY: "${{ secrets.ANTHROPIC_API_KEY }}"}
      - uses: OWNER/tracekit@main
        if: always()
        with: {step: stop, sarif: tracekit.sarif, html: tracekit.html}
      - uses: actions/upload-artifact@v5
        if: always()
        with: {name: tracekit, path: "tracekit.*"}
  alerts: # a job of its own, so that the agent's job has no say over the alerts
    needs: agent
    if: always()
    runs-on: ubuntu-latest
    permissions: {actions: read, contents: read, security-events: write}
    steps:
      - uses: actions/download-artifact@v5
        with: {name: tracekit}
      - uses: github/codeql-action/upload-sarif@v4
        with: {sarif_file: tracekit.sarif}
