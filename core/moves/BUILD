load("//core:layers.bzl", "core_layer")

core_layer(
    name = "moves",
    deps = [
        "//core/posterior",
        "//core/summary",
    ],
)
