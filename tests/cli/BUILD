load("//tests:unit_tests.bzl", "unit_tests")

cc_library(
    name = "program",
    testonly = True,
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    deps = ["@conda//:gtest_main"],
)

unit_tests(
    name = "cli",
    data = [
        "//core/cli:coppice",
        "//docs:examples",
        "//tests/inputs",
    ],
    deps = [":program"],
)
