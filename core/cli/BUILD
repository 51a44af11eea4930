cc_binary(
    name = "coppice",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//visibility:public"],
    deps = [
        "//core/analysis",
        "@conda//:cli11",
        "@conda//:static_runtime",
    ],
)
