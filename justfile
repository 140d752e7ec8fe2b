set positional-arguments

# The checkout's own environment if `just setup` has made one, else whatever is on PATH.
export PATH := justfile_directory() / ".venv/bin:" + env_var("PATH")

# List the recipes
default:
    @just --list --unsorted

# Install factorize into .venv; for example `just setup tense` or `just setup dev`
setup extras="test":
    python3 -m venv .venv
    .venv/bin/pip install --editable ".[$1]"

[private]
installed:
    @command -v factorize >/dev/null || just setup >&2

# Label the sample, compare two translations of it, and export a sheet
demo *options: installed
    @factorize demo "$@"

# Compare two translations: just mt-eval REFERENCE BASELINE SYSTEM [SOURCE] [OPTIONS]
[no-cd]
mt-eval reference baseline system *source_and_options: installed
    #!/bin/sh
    reference=$1 baseline=$2 system=$3
    shift 3
    case "${1:--}" in -*) ;; *) set -- --source "$@" ;; esac
    exec factorize compare --reference "$reference" --baseline "$baseline" --system "$system" "$@"

# Run the tests
test *options: installed
    pytest "$@"

# Check style and types
lint:
    ruff check .
    ruff format --check .
    mypy

# Time labelling beside sacremoses and spaCy
bench *options:
    python -m experiments.benchmarks.label "$@"

# Measure the classifiers beside both papers' figures
reproduce *options:
    python -m experiments.reproduce "$@"

# Rewrite the command reference from --help
docs:
    python -m experiments.command_reference
