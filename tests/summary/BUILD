load("//tests:unit_tests.bzl", "unit_tests")

cc_library(
    name = "samples",
    testonly = True,
    hdrs = ["samples.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//core/priors",
        "//core/summary",
    ],
)

unit_tests(
    name = "summary",
    deps = [":samples"],
)
