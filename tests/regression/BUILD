cc_library(
    name = "grid",
    testonly = True,
    srcs = ["grid.cc"],
    hdrs = ["grid.h"],
    deps = ["//core/analysis"],
)

cc_test(
    name = "grid_test",
    srcs = ["grid_test.cc"],
    data = glob(["*.csv"]),
    deps = [
        ":grid",
        "@conda//:gtest_main",
    ],
)

cc_binary(
    name = "repin",
    testonly = True,
    srcs = ["repin.cc"],
    deps = [":grid"],
)
