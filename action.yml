name: whydown
description: Names the root cause of a failed Kubernetes or OpenShift cluster, from the evidence that a job collected
branding:
  icon: search
  color: red

inputs:
  path:
    description: Files, folders, archives or glob patterns, one on each line. They are analyzed together
    default: ""
  fail-on:
    description: The least severity that fails the step, of warning, error, critical and never
    default: warning
  args:
    description: Further arguments of `whydown analyze`, one on each line, such as --skip=certs
    default: ""
  report-dir:
    description: Where whydown.html, whydown.json, whydown.md and junit_whydown.xml go
    default: whydown-report
  program:
    description: A whydown that is already installed. Without one, the Action downloads or builds its own
    default: ""

outputs:
  verdict:
    description: fault, inconclusive or clear. It is empty if the analysis could not run
    value: ${{ steps.analyze.outputs.verdict }}
  rule:
    description: The rule of a fault's first root cause
    value: ${{ steps.analyze.outputs.rule }}
  title:
    description: That cause's title. It may quote a log, so pass it to a script only through `env`
    value: ${{ steps.analyze.outputs.title }}
  report-dir:
    description: The folder that holds the reports
    value: ${{ steps.analyze.outputs.report-dir }}

runs:
  using: composite
  # Inputs reach the scripts as variables. An expression inside `run` would be shell code.
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/pipelines/install.sh"'
      env:
        INPUT_PROGRAM: ${{ inputs.program }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
    - id: analyze
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/pipelines/action.sh"'
      env:
        WHYDOWN: ${{ steps.install.outputs.program }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
