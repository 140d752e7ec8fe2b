"""Measure the classifiers beside both papers' figures, and write the pages under docs/results/."""

import argparse
import importlib

from experiments.data import DATA, WORDNET
from factorize.errors import FactorizeError

PARTS = {
    "telicity": "experiments.papers.telicity",
    "boundedness": "experiments.papers.boundedness",
    "shipped": "experiments.measures.boundedness",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run just this part")
    parts = parser.parse_args().only or list(PARTS)
    if not DATA.is_dir():
        raise SystemExit(f"{DATA}: no such folder. Set FACTORIZE_DATA to the public corpora.")
    if "telicity" in parts and not WORDNET.is_dir():
        raise SystemExit(f"{WORDNET}: no such folder. Install WordNet 3.0, or set WNSEARCHDIR.")
    try:
        for module in [importlib.import_module(PARTS[part]) for part in parts]:
            print(f"# {module.__doc__}\n", flush=True)
            module.main()
    except ModuleNotFoundError as error:
        raise SystemExit(f'{error}. Run: pip install ".[recipes]"') from error
    except FactorizeError as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
