name: tracekit
description: Check that a coding agent did what it says, and nothing else
branding: {icon: eye, color: gray-dark}

inputs:
  step:
    description: '"start" before the step that runs the agent, and "stop" after it, with "if: always()"'
    required: true
  user:
    description: 'start: the account that the agent runs as, if it is not the runner''s'
  profile:
    description: 'start: a file that extends the agents'' profiles'
  policy:
    description: 'start: a policy file, in place of the default'
  sarif:
    description: 'stop: where to write a SARIF report'
  html:
    description: 'stop: where to write the report as one web page'
  fail:
    description: 'stop: "false" lets the job pass whatever the status'
    default: 'true'

outputs:
  status:
    description: 'stop: 0 clean, 1 a GAP or a finding that fails, 2 tracekit failed, 3 not everything was checked'
    value: ${{ steps.tracekit.outputs.status }}

runs:
  using: composite
  steps:
    - id: tracekit
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/step"'
      env:
        INPUT_STEP: ${{ inputs.step }}
        INPUT_USER: ${{ inputs.user }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_FAIL: ${{ inputs.fail }}
