load("//core:layers.bzl", "core_layer")

core_layer(
    name = "random",
    deps = ["//core/math"],
)
