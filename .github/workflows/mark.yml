name: Mark a class

on:
  workflow_dispatch:
    inputs:
      task:
        description: "mark collects the pushes that count. regrade and return-feedback need an earlier run."
        type: choice
        options: [mark, regrade, return-feedback]
        default: mark
      organisation:
        description: The GitHub organisation that holds the students' repositories
        required: true
      prefix:
        description: Repositories are named PREFIX-LOGIN, such as ml-knn
        required: true
      release:
        description: The release folder in this repository, such as releases/2027-spring/knn
        required: true
      earlier_run:
        description: The number at the end of an earlier run's address

permissions: {}

concurrency:
  group: mark-${{ inputs.organisation }}-${{ inputs.prefix }}

jobs:
  mark:
    name: ${{ inputs.task }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read # To check out this repository.
      actions: read # To download an earlier run's marks.
    env:
      TASK: ${{ inputs.task }}
      ORGANISATION: ${{ inputs.organisation }}
      PREFIX: ${{ inputs.prefix }}
      RELEASE: ${{ inputs.release }}
    steps:
      - name: Refuse to run in a public repository
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
        run: |
          if [ "$VISIBILITY" != private ]; then
            echo "::error::This repository holds solutions and marks, so it must be private."
            exit 1
          fi
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install the grader
        run: |
          if [ ! -f "$RELEASE/staff/release.json" ]; then
            echo "::error::That folder is not a release. Run autograder release, and commit it."
            exit 1
          fi
          python3 -I -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/python" -I -m pip install --quiet .
          if [ -f "$RELEASE/staff/requirements.txt" ]; then
            "$RUNNER_TEMP/venv/bin/python" -I -m pip install --quiet -r "$RELEASE/staff/requirements.txt"
          fi
      - name: Download the earlier marks
        if: inputs.task != 'mark'
        env:
          GH_TOKEN: ${{ github.token }}
          EARLIER_RUN: ${{ inputs.earlier_run }}
        run: |
          if ! [[ "$EARLIER_RUN" =~ ^[0-9]+$ ]]; then
            echo "::error::Give earlier_run: the number at the end of that run's address."
            exit 1
          fi
          gh run download "$EARLIER_RUN" --repo "$GITHUB_REPOSITORY" --name MARKS --dir "$RUNNER_TEMP/MARKS"
      - name: Collect the submissions
        id: collect
        if: inputs.task != 'return-feedback'
        env:
          GH_TOKEN: ${{ secrets.CLASS_TOKEN }} # zizmor: ignore[secrets-outside-env]
        run: |
          options=()
          if [ "$TASK" = regrade ]; then options+=(--commits "$RUNNER_TEMP/MARKS/commits.csv"); fi
          if [ -f "$RELEASE/staff/deadline.toml" ]; then options+=(--deadline "$RELEASE/staff/deadline.toml"); fi
          # A repository that cannot be fetched fails the job, but the others are still marked.
          status=0
          "$RUNNER_TEMP/venv/bin/autograder" collect --out "$RUNNER_TEMP/submissions" "${options[@]}" -- "$ORGANISATION" "$PREFIX" || status=$?
          if [ -f "$RUNNER_TEMP/submissions/commits.csv" ]; then echo written=yes >> "$GITHUB_OUTPUT"; fi
          exit "$status"
      # Student code runs only in this step, which has no token.
      - name: Mark
        id: mark
        if: ${{ !cancelled() && steps.collect.outputs.written == 'yes' }}
        run: |
          options=()
          for file in roster.csv groups.csv overrides.csv deadline.toml; do
            if [ -f "$RELEASE/staff/$file" ]; then options+=("--${file%.*}" "$RELEASE/staff/$file"); fi
          done
          # A fault on one student still leaves marks to upload. An earlier run's marks are not those.
          rm -f "$RUNNER_TEMP/MARKS/index.html"
          status=0
          "$RUNNER_TEMP/venv/bin/autograder" grade --out "$RUNNER_TEMP/MARKS" "${options[@]}" -- "$RELEASE" "$RUNNER_TEMP/submissions" || status=$?
          if [ -f "$RUNNER_TEMP/MARKS/index.html" ]; then echo written=yes >> "$GITHUB_OUTPUT"; fi
          exit "$status"
      - name: Upload the marks
        if: ${{ !cancelled() && steps.mark.outputs.written == 'yes' }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: MARKS
          path: ${{ runner.temp }}/MARKS
      - name: Return the feedback
        if: inputs.task == 'return-feedback'
        env:
          GH_TOKEN: ${{ secrets.CLASS_TOKEN }} # zizmor: ignore[secrets-outside-env]
        run: |
          "$RUNNER_TEMP/venv/bin/autograder" return-feedback -- "$ORGANISATION" "$PREFIX" "$RUNNER_TEMP/MARKS"
