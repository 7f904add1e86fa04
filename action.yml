name: Sitemapper
description: Check the links of a site, a build folder or Markdown files, and mark each bad one on its line.
branding:
  icon: link
  color: blue
inputs:
  start:
    description: >-
      What to check. Several files, folders or patterns go on a line each. The default is the start in
      sitemapper.toml, or else all of the repository's Markdown.
  base-url:
    description: The public URL of a build folder.
  sources:
    description: The folder that the site was built from.
  baseline:
    description: A file of known problems, which do not fail the check.
  args:
    description: More flags for `sitemapper check`, quoted as in a shell.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      id: python
      with:
        python-version: "3.13"
        # The job's later steps keep their own Python.
        update-environment: false
    - name: Install Sitemapper
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Outside a hosted runner's own folder, the interpreter does not find its library by itself.
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/sitemapper"
        "$RUNNER_TEMP/sitemapper/bin/pip" install --quiet -c "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH"
    - name: Check links
      shell: bash
      # Inputs pass through the environment, so that none is run as a command.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        START: ${{ inputs.start }}
        BASE_URL: ${{ inputs.base-url }}
        SOURCES: ${{ inputs.sources }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        set -- --github-actions
        [ -z "$BASE_URL" ] || set -- "$@" --base-url="$BASE_URL"
        [ -z "$SOURCES" ] || set -- "$@" --sources="$SOURCES"
        [ -z "$BASELINE" ] || set -- "$@" --baseline="$BASELINE"
        words=$(xargs -n 1 printf '%s\n' <<< "$ARGS")
        while IFS= read -r word; do [ -z "$word" ] || set -- "$@" "$word"; done <<< "$words"
        set -- "$@" --
        while read -r start; do [ -z "$start" ] || set -- "$@" "$start"; done <<< "$START"
        "$RUNNER_TEMP/sitemapper/bin/sitemapper" check "$@"
