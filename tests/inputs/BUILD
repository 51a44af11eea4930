filegroup(
    name = "inputs",
    srcs = glob(["*"]),
    visibility = ["//tests:__subpackages__"],
)
