load(":layers.bzl", "LAYERS")

filegroup(
    name = "sources",
    srcs = ["//core/%s:sources" % layer for layer in LAYERS],
    visibility = ["//rpkg:__pkg__"],
)
