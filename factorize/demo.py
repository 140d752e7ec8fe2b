"""The whole toolkit on a sample that ships in the package."""

from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.compare import compare
from factorize.evaluation.comparison import Comparison
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.labelling.label_strings import label
from factorize.labels import LabelledSentence
from factorize.sheets.export import export_sheet
from factorize.sheets.settings import ExportSettings

SAMPLE = Path(__file__).with_name("sample")
SHEET_VERBS = 10


@dataclass(frozen=True)
class Demo:
    folder: Path

    @property
    def factored(self) -> Path:
        return self.folder / "source.factored.en"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def sheet(self) -> Path:
        return self.folder / "sheet.xlsx"

    def label(self) -> list[LabelledSentence]:
        texts = {self.folder / path.name: list(read_lines(path)) for path in SAMPLE.iterdir()}
        for path, lines in texts.items():
            if path.exists() and list(read_lines(path)) != lines:
                raise FactorizeError(f"{path}: the demo would overwrite it. Choose another -o.")
        for path, lines in texts.items():
            write_lines(path, lines)
        sentences = list(label(texts[self.folder / "source.en"]))
        write_lines(self.factored, (sentence.factored for sentence in sentences))
        return sentences

    def compare(self) -> Comparison:
        return compare(
            reference=self.folder / "reference.fr",
            baseline=self.folder / "baseline.fr",
            system=self.folder / "aspect.fr",
            source=self.factored,
            report=self.report,
            tense=False,
        )

    def export_sheet(self) -> None:
        settings = ExportSettings(
            source=self.factored,
            reference=self.folder / "reference.fr",
            baseline=self.folder / "baseline.fr",
            system=self.folder / "aspect.fr",
            output=self.sheet,
            size=SHEET_VERBS,
        )
        export_sheet(settings, warn=lambda note: None)  # the sample is known to be sound
