"""Whether what has been built is of Firefox's newest point release."""

from dataclasses import dataclass

from specmonkey.build import browser, library, products, shell, unpack
from specmonkey.build.source import offers

_RECIPES = (shell.RECIPE, library.RECIPE, browser.RECIPE)


@dataclass(frozen=True)
class Standing:
    versions: list[str]
    # By the command that mends it.
    lags: dict[str, str]
    # Why a newer release may have been missed.
    shortfall: str | None = None


def look() -> Standing:
    trees = [unpack.find_tree(name=recipe.tree) for recipe in _RECIPES]
    versions = sorted({tree.provenance().version for tree in trees if tree.is_ready()})
    if not versions:
        return Standing([], {})
    shortfall = offers.survey().shortfall()
    lags = {recipe.command: lag for recipe in _RECIPES if (lag := products.lag(recipe))}
    return Standing(versions, lags, shortfall)
