"""The subcommands. A module is named after those that it holds, and is imported only when one is wanted."""

import pkgutil

MODULES = {name: module.name for module in pkgutil.iter_modules(__path__) for name in module.name.split("_")}
