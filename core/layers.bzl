"""The core's layers. A folder may use only those before it, which visibility enforces."""

LAYERS = [
    "base",
    "math",
    "random",
    "tree",
    "alignment",
    "substitution",
    "kernels",
    "likelihood",
    "priors",
    "simulate",
    "summary",
    "io",
    "posterior",
    "theory",
    "moves",
    "mcmc",
    "analysis",
]

_FRONTS = [
    "//benchmarks:__subpackages__",
    "//core/cli:__pkg__",
    "//rpkg:__pkg__",
    "//tests:__subpackages__",
]

def core_layer(name, deps = []):
    """Declares a folder's library, and its sources for the R package."""
    later = LAYERS[LAYERS.index(name) + 1:]
    native.cc_library(
        name = name,
        srcs = native.glob(["*.cc"], allow_empty = True),
        hdrs = native.glob(["*.h"], allow_empty = True),
        visibility = _FRONTS + ["//core/%s:__pkg__" % layer for layer in later],
        deps = deps + ["@conda//:abseil"],
    )
    native.filegroup(
        name = "sources",
        srcs = native.glob(["*.cc", "*.h"], allow_empty = True),
        visibility = ["//core:__pkg__"],
    )
