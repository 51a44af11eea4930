load("//core:layers.bzl", "core_layer")

core_layer(
    name = "analysis",
    deps = [
        "//core/io",
        "//core/mcmc",
        "//core/simulate",
        "//core/theory",
    ],
)
