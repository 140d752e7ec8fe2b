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

# Compare translations: just mt-eval REFERENCE BASELINE [SYSTEM | NAME=FILE...] [SOURCE] [OPTIONS]
[no-cd]
mt-eval *files_and_options: installed
    #!/usr/bin/env bash
    options=()
    next=--reference
    # The files come before the first option. Each gets its option from its place.
    while [[ $# -gt 0 && ( $1 != -* || $1 == - ) ]]; do
        option=$next
        if [[ ( $next == --system || $next == --source ) && $1 == *=* && ! -e $1 ]]; then
            option=--candidate
        fi
        options+=("$option" "$1")
        shift
        case $option in
            --reference) next=--baseline ;;
            --baseline) next=--system ;;
            --system | --candidate) next=--source ;;
            --source) break ;;
        esac
    done
    exec factorize compare "${options[@]}" "$@"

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
