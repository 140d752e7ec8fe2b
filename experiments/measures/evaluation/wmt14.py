"""The WMT14 English-French test set, and four systems' translations of it."""

from experiments.data import DATA

FOLDER = DATA / "system-outputs" / "wmt14-en-fr"
SOURCE = FOLDER / "src.en"
REFERENCE = FOLDER / "ref.fr"
SYSTEMS = {name: FOLDER / f"hyp.{name}.fr" for name in ("bloom", "bloom-7b1", "mt0-xxl", "t0")}
