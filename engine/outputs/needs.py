"""What outputs need. Each function gives the reason why an analysis lacks it, or None."""

from ..analysis import Analysis
from ..analysis.refusals import NO_ROWS
from ..stats.rotation import OBLIQUE
from ..text import Text
from .shapes import wavelengths


def rows(analysis: Analysis) -> Text | None:
    return NO_ROWS if analysis.dataset.is_matrix else None


def scores(analysis: Analysis) -> Text | None:
    return rows(analysis) or (None if len(analysis.sample.rows) else Text("No row is complete, so none has scores."))


def plain_data(analysis: Analysis) -> Text | None:
    reason = Text("This needs Pearson's correlation or the covariance, of complete or filled rows.")
    return rows(analysis) or (None if analysis.sample.is_plain else reason)


def gaps(analysis: Analysis) -> Text | None:
    sample = analysis.sample
    whole = sample.values is sample.measured and len(sample.rows) == len(analysis.chosen.active)
    return rows(analysis) or (Text("The analysed variables have no gaps.") if whole else None)


def preparation(analysis: Analysis) -> Text | None:
    return None if analysis.settings.prepare else Text("No preparation step is chosen.")


def spectra(analysis: Analysis) -> Text | None:
    return Text("The variables are not named by wavelengths.") if wavelengths(analysis) is None else None


def rotation(analysis: Analysis) -> Text | None:
    return None if analysis.sample and analysis.rotation else Text("The components are not rotated.")


def oblique(analysis: Analysis) -> Text | None:
    reason = Text("Only an oblique rotation has this: promax or oblimin.")
    return rotation(analysis) or (None if analysis.settings.rotation in OBLIQUE else reason)


def supplementary_rows(analysis: Analysis) -> Text | None:
    return rows(analysis) or (None if len(analysis.chosen.supplementary) else Text("No row is supplementary."))


def quantities(analysis: Analysis) -> Text | None:
    return scores(analysis) or (None if analysis.roles.quantities else Text("No numeric variable is supplementary."))


def categories(analysis: Analysis) -> Text | None:
    found = analysis.roles.categories or analysis.roles.group
    return scores(analysis) or (None if found else Text("There is no group column and no supplementary category."))


def extras(analysis: Analysis) -> Text | None:
    return categories(analysis) and quantities(analysis)


def rows_set_aside(analysis: Analysis) -> Text | None:
    settings = analysis.settings
    return None if settings.leave_out or settings.supplementary_rows else Text("No row is left out or supplementary.")


def new_rows(analysis: Analysis) -> Text | None:
    return rows(analysis) or (None if analysis.new_dataset else Text("No file of new samples is given."))


def response(analysis: Analysis) -> Text | None:
    return None if analysis.settings.response else Text("No response is chosen.")
