name: Check

# GitHub bills each job that starts, rounded up to a whole minute. A skipped job is free.
on:
  push:
    branches: ["**", "!marked-feedback"]
    paths: ["**.py", "**.ipynb", "**.txt"]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Check
    # The push that creates the branch holds only the template. Classroom 50 marks pushes itself.
    if: >-
      github.ref_name == github.event.repository.default_branch
      && !github.event.created
      && !github.event.repository.is_template
      && vars.CLASSROOM50 != 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 3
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
          export PYTHONPATH="$RUNNER_TEMP/libraries"
          python3 -I -m pip install --quiet --no-compile --target "$PYTHONPATH" -r checker/requirements.txt
          python3 check.py --github
