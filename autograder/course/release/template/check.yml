name: Check

on:
  push:
    branches: ["**", "!marked-feedback"]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Check
    # Classroom 50 marks each push itself. This variable stops the job before it is billed.
    if: ${{ vars.CLASSROOM50 != 'true' && !github.event.repository.is_template }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Check your work
        run: |
          if [ -e .classroom50.yaml ]; then
            echo "Classroom 50 marks this repository. Staff: set the variable CLASSROOM50 to true."
            exit 0
          fi
          python3 -I -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/python" -I -m pip install --quiet -r checker/requirements.txt
          "$RUNNER_TEMP/venv/bin/python" check.py --github
